// Puts rows in window order, sorting as little as it can.
#pragma once

#include <mullion/keys/key_encoder.hpp>
#include <mullion/partition/segment.hpp>
#include <mullion/sort/sort.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <memory>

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

/// The words that put a window's rows in order.
class WindowWords {
public:
    /// Rows that arrive in time order only need to be told apart by partition. If their peers are needed too, the order
    /// keys still go in the words, unless the partitions are so few that no word is kept.
    MULLION_COLD WindowWords(Context& context, WindowKeys keys, std::size_t size, bool needs_peers,
                             Ranges ranges = Ranges::exact)
        : presorted_(context.tuning.shortcuts && !keys.partition.empty() && !keys.order.empty() &&
                     in_order(context, {{}, keys.order}, size)),
          encoder_(context, {keys.partition, presorted_ ? KeyList() : keys.order}, size,
                   presorted_ && needs_peers ? Ranges::exact : ranges),
          has_order_keys_(!presorted_) {
        encoder_.presorted = presorted_;
        const auto has_ordinals = [](const Key* key) { return key->has_ordinals; };
        if (!presorted_ || !needs_peers || !std::all_of(keys.order.begin(), keys.order.end(), has_ordinals)) return;
        if (keys.order.size() == 1 && !fits_cache(context, size) && Splitter::is_few(context, encoder_.highest(), size))
            return;
        encoder_.add_keys(context, {{}, keys.order}, size, Rows::run(0, size));
        has_order_keys_ = true;
    }

    [[nodiscard]] const KeyEncoder& encoder() const { return encoder_; }
    [[nodiscard]] KeyEncoder& encoder() { return encoder_; }
    [[nodiscard]] bool has_order_keys() const { return has_order_keys_; }

private:
    bool presorted_;
    KeyEncoder encoder_;
    bool has_order_keys_;
};

MULLION_ENTRY Layout arrange(Context& context, WindowKeys keys, std::size_t size, bool needs_peers, Memory* memory) {
    if (!needs_sorting(context, keys, size)) return {size, {}, false};
    const WindowWords words(context, keys, size, needs_peers);
    return {size, sort_places(context, words.encoder(), size, memory), words.has_order_keys()};
}

MULLION_ENTRY std::shared_ptr<Arrangement> make_arrangement(Context& context, WindowKeys keys, std::size_t size) {
    auto made = std::allocate_shared<Arrangement>(std::pmr::polymorphic_allocator<>(context.results()));
    made->layout = arrange(context, keys, size, false, context.results());
    made->edges = Buffer<Row>(context.results());
    const Segment all = Segment::of(made->layout, keys);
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
