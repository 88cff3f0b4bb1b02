// Puts rows in window order, sorting as little as it can.
#pragma once

#include <mullion/keys/key_encoder.hpp>
#include <mullion/partition/sort_each_partition.hpp>
#include <mullion/partition/window_rows.hpp>
#include <mullion/sort/sort.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <memory>
#include <optional>

namespace mullion::detail {

/// The check for a plain series, in one pass.
MULLION_NOINLINE inline bool ordinals_rise(const Key& key, Rows batch) {
    std::array<Ordinal, batch_rows> room;
    WordsView ordinals = key.view(batch, room.data());
    ordinals.flip ^= key.direction.descending ? ~top_bit : top_bit;  // Vectors compare only signed integers.
    return with_wide_vectors([=] {
        std::int64_t falls = 0;
        in_lanes(batch.count - 1, [&](std::size_t i) {
            falls |= static_cast<std::int64_t>(ordinals[i]) > static_cast<std::int64_t>(ordinals[i + 1]) ? -1 : 0;
        });
        return falls == 0;
    });
}

/// Whether the first `size` rows stand in the order of `keys`. Shuffled rows are found out within a few.
inline bool in_order(Context& context, WindowKeys keys, std::size_t size) {
    for (std::size_t i = keys.order.size(); i-- > 0;) {
        if (keys.order[i]->presence.numbers_rows() && !keys.order[i]->direction.descending)
            keys.order = keys.order.first(i);
    }
    const Key* only = keys.partition.empty() && keys.order.size() == 1 ? keys.order[0] : nullptr;
    const auto batch_in_order = [&](Rows batch) {
        if (only != nullptr && only->has_ordinals && !only->presence.nullable()) return ordinals_rise(*only, batch);
        std::array<std::int8_t, batch_rows> steps;
        std::fill_n(steps.data(), batch.count, std::int8_t{0});
        compare_neighbours(keys.partition, batch, steps.data());
        compare_neighbours(keys.order, batch, steps.data());
        return std::memchr(steps.data(), -1, batch.count) == nullptr;
    };
    if (size < 2 || keys.partition.size() + keys.order.size() == 0) return true;
    if (!batch_in_order(Rows::run(0, size).part(0, 8))) return false;
    std::atomic<bool> ordered{true};
    context.for_each_part({0, size - 1}, context.tuning.piece_rows, [&](Context&, Interval part) {
        for (std::size_t row = part.first; row < part.last && ordered; row += compared_rows) {
            if (!batch_in_order(Rows::run(0, part.last + 1).part(row, compared_rows + 1))) ordered = false;
        }
    });
    return ordered;
}

inline bool needs_sorting(Context& context, WindowKeys keys, std::size_t size) {
    return size > 0 && !(context.tuning.shortcuts && in_order(context, keys, size));
}

inline bool have_ordinals(KeyList keys) {
    bool all = true;
    for (const Key* key : keys) all = all && key->has_ordinals;
    return all;
}

/// The layout of a large table that needs sorting only within each partition, if it is one.
MULLION_COLD inline std::optional<Layout> sort_in_partitions(Context& context, WindowKeys keys, std::size_t size,
                                                             Memory* memory) {
    if (!context.tuning.shortcuts || fits_cache(context, size) || keys.partition.empty()) return std::nullopt;
    if (!have_ordinals(keys.partition) || !have_ordinals(keys.order)) return std::nullopt;
    if (!in_order(context, {{}, keys.partition}, size)) return std::nullopt;
    return sort_each_partition(context, keys, size, memory);
}

/// The words that put a window's rows in order. What it finds of the keys it finds once, when first asked.
class WindowWords {
public:
    WindowWords(Context& context, WindowKeys keys, std::size_t size) : context_(context), keys_(keys), size_(size) {}

    /// Whether the rows arrive in the order of the order keys alone, and so need only be told apart by partition.
    MULLION_COLD bool presorted() {
        if (!presorted_) {
            presorted_ = context_.tuning.shortcuts && !keys_.partition.empty() && !keys_.order.empty() &&
                         in_order(context_, {{}, keys_.order}, size_);
        }
        return *presorted_;
    }

    struct ForSort {
        KeyEncoder& encoder;
        bool has_order_keys;
    };

    /// The partition keys alone, until `for_sort` is called.
    const KeyEncoder& of_partitions() { return encoder_ ? *encoder_ : encode({}, Ranges::exact); }

    /// Presorted rows have their order keys in the words only to mark peers, and not even then if the partitions are so
    /// few that no word is kept.
    MULLION_COLD ForSort for_sort(bool needs_peers, Ranges ranges) {
        if (!encoder_ && !presorted()) return {encode(keys_.order, ranges), true};
        KeyEncoder& encoder = encoder_ ? *encoder_ : encode({}, needs_peers ? Ranges::exact : ranges);
        encoder.presorted = presorted();
        if (presorted()) {
            if (!needs_peers || !have_ordinals(keys_.order) ||
                (keys_.order.size() == 1 && !fits_cache(context_, size_) &&
                 Splitter::is_few(context_, encoder.highest(), size_)))
                return {encoder, false};
        }
        encoder.add_keys(context_, {{}, keys_.order}, size_, Rows::run(0, size_));
        return {encoder, true};
    }

    /// Sorts all rows at once. The result lives in `memory`.
    MULLION_COLD Layout sort(bool needs_peers, Memory* memory) {
        if (auto layout = sort_in_partitions(context_, keys_, size_, memory)) return *std::move(layout);
        const auto [encoder, has_order_keys] = for_sort(needs_peers, Ranges::exact);
        return {size_, sort_places(context_, encoder, size_, memory), has_order_keys ? keys_.order.size() : 0};
    }

private:
    KeyEncoder& encode(KeyList order, Ranges ranges) {
        return encoder_.emplace(context_, WindowKeys{keys_.partition, order}, size_, ranges);
    }

    Context& context_;
    WindowKeys keys_;
    std::size_t size_;
    std::optional<bool> presorted_;
    std::optional<KeyEncoder> encoder_;
};

MULLION_ENTRY Layout arrange(Context& context, WindowKeys keys, std::size_t size, bool needs_peers, Memory* memory) {
    if (!needs_sorting(context, keys, size)) return {size};
    return WindowWords(context, keys, size).sort(needs_peers, memory);
}

MULLION_ENTRY std::shared_ptr<Layout> arrange_to_share(Context& context, WindowKeys keys, std::size_t size) {
    auto made = std::allocate_shared<Layout>(std::pmr::polymorphic_allocator<>(context.results()));
    *made = arrange(context, keys, size, false, context.results());
    made->edges = Buffer<Row>(context.results());
    const WindowRows all = WindowRows::of(*made, keys);
    const std::size_t step = std::min(size, context.tuning.slab_rows);
    Buffer<Row> found(step, context.scratch());
    for (std::size_t at = 0; at < size; at += step) {
        const std::size_t count = all.find_partitions({at, std::min(size, at + step)}, found.data(), context.scratch());
        for (std::size_t i = 0; i < count; ++i) made->edges.push_back(found[i]);
    }
    made->edges.push_back(static_cast<Row>(size));
    return made;
}

}  // namespace mullion::detail
