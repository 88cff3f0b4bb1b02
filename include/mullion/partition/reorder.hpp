// Moves the caller's own containers into window order, each once, in a way that cannot fail halfway.
#pragma once

#include <mullion/column/bitmap.hpp>
#include <mullion/column/source.hpp>
#include <mullion/core/context.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <ranges>

namespace mullion::detail {

/// Where a store's first and last elements lie, in bits, to tell when two columns are the same memory.
struct Footprint {
    std::uint64_t first;
    std::uint64_t last;
    std::uint64_t element;  ///< The size of one.
    bool contiguous;

    static std::uint64_t bit_address(const void* address) {
        return std::uint64_t{reinterpret_cast<std::uintptr_t>(address)} * 8;
    }

    /// Whether moving this store's elements moves `other`'s too: it is the same, or a member of each struct.
    [[nodiscard]] bool carries(const Footprint& other) const {
        return other.element > 0 && other.element <= element && other.first - first < element &&
               other.last - last == other.first - first;
    }

    [[nodiscard]] bool overlaps(const Footprint& other) const {
        return contiguous &&
               (other.first - first < last + element - first || other.last - first < last + element - first);
    }
};

/// Collects the stores to move, then moves them all through one buffer.
class Reordering {
public:
    Reordering(Context& context, std::size_t size) : context_(context), size_(size), stores_(context.scratch()) {}

    template <class Byte>
    void add(Bitmap<Byte> store) {
        if constexpr (std::is_const_v<Byte>) {
            static_assert(
                never<Byte>,
                "sort_in_place() cannot move a read-only validity bitmap: pass a non-const one, or use a Partitioner");
        } else if (store.bits != nullptr && size_ > 0) {
            const std::uint64_t first = Footprint::bit_address(store.bits) + store.offset;
            stores_.push_back({{first, first + size_ - 1, 1, true}, &move_bits, store.bits, 1, 1, store.offset});
        }
    }

    template <std::ranges::random_access_range Range>
    void add(Range&& range) {
        using T = std::ranges::range_value_t<Range>;
        using Reference = std::ranges::range_reference_t<Range>;
        constexpr bool flag_proxy = std::same_as<T, bool> && std::is_class_v<Reference>;
        if constexpr (!(std::is_lvalue_reference_v<Reference> || flag_proxy) || !std::is_assignable_v<Reference, T>) {
            static_assert(never<Range>,
                          "sort_in_place() cannot move a read-only column: pass a non-const one, or use a Partitioner");
        } else {
            static_assert(
                std::is_nothrow_move_constructible_v<T> && std::is_nothrow_move_assignable_v<T>,
                "sort_in_place() needs elements that move without throwing, so that an error leaves them whole");
            if (std::ranges::empty(range)) return;
            using Target = std::remove_reference_t<Range>;
            const auto first = std::ranges::begin(range);
            const auto last = first + static_cast<std::ranges::range_difference_t<Range>>(size_ - 1);
            if constexpr (std::ranges::contiguous_range<Range>) {
                stores_.push_back({footprint(*first, *last, true), &move_elements<T, T>, std::ranges::data(range),
                                   sizeof(T), alignof(T)});
            } else if constexpr (!flag_proxy) {
                stores_.push_back({footprint(*first, *last, false), &move_elements<T, Target>,
                                   const_cast<std::remove_const_t<Target>*>(&range), sizeof(T), alignof(T)});
            } else {
                // The flags of a `vector<bool>` have no address to compare. Written from a copy, they may move twice.
                Buffer<bool> flags(size_, context_.scratch());
                std::copy(first, last + 1, flags.begin());
                stores_.push_back({{0, 0, 0, false}, &write_flags<Target>, &range, 0, 1, 0, std::move(flags)});
            }
        }
    }

    /// Drops each store that another one carries, and refuses stores that share memory in any other way.
    void settle() {
        for (Store& store : stores_) {
            for (const Store& other : stores_) {
                if (&other == &store || other.move == nullptr) continue;
                if (other.footprint.carries(store.footprint)) {
                    store.move = nullptr;
                } else if (!store.footprint.carries(other.footprint) && other.footprint.overlaps(store.footprint)) {
                    fail(ErrorCode::invalid_argument,
                         "two columns of sort_in_place overlap in memory without being the same rows");
                }
            }
        }
    }

    /// Gives row `i` of every store what row `order[i]` had. Only the allocation can fail, and it comes first.
    void move(const Row* order) {
        std::size_t bytes = 0;
        for (const Store& store : stores_) bytes = std::max(bytes, size_ * store.bytes + store.alignment);
        Buffer<std::byte> room(bytes, context_.scratch());
        for (const Store& store : stores_) {
            void* start = room.data();
            std::size_t space = bytes;
            if (store.move != nullptr)
                store.move(context_, store, Rows::listed(order, size_), std::align(store.alignment, 1, start, space));
        }
    }

private:
    struct Store {
        Footprint footprint;
        void (*move)(Context&, const Store&, Rows order, void* room);
        void* target;
        std::size_t bytes;  ///< Of room for each row.
        std::size_t alignment;
        std::size_t bit_offset = 0;
        Buffer<bool> flags = {};
    };

    template <class T>
    static Footprint footprint(const T& first, const T& last, bool contiguous) {
        return {Footprint::bit_address(std::addressof(first)), Footprint::bit_address(std::addressof(last)),
                8 * sizeof(T), contiguous};
    }

    template <class Range>
    static void write_flags(Context& /*context*/, const Store& store, Rows order, void* /*room*/) {
        auto flag = std::ranges::begin(*static_cast<Range*>(store.target));
        for (std::size_t i = 0; i < order.count; ++i) *flag++ = store.flags[order.list[i]];
    }

    static void move_bits(Context& /*context*/, const Store& store, Rows order, void* room) {
        auto* bits = static_cast<std::uint8_t*>(store.target);
        auto* moved = static_cast<bool*>(room);
        for (std::size_t i = 0; i < order.count; ++i) moved[i] = test_bit(bits, store.bit_offset + order.list[i]);
        for (std::size_t i = 0; i < order.count; ++i) set_bit(bits, store.bit_offset + i, moved[i]);
    }

    /// `Target` is `T` for an array, and otherwise the range.
    template <class T, class Target>
    static void move_elements(Context& context, const Store& store, Rows order, void* room) {
        auto* target = static_cast<Target*>(store.target);
        T* moved = static_cast<T*>(room);
        if constexpr (std::same_as<T, Target>) {
            context.for_each_part({0, order.count}, context.tuning.piece_rows, [&](Context&, Interval part) {
                visit_prefetched(
                    order.part(part.first, part.size()), [=](Row row) { return target + row; },
                    [=](std::size_t i, Row row) { std::construct_at(moved + part.first + i, std::move(target[row])); });
            });
            context.for_each_part({0, order.count}, context.tuning.piece_rows, [&](Context&, Interval part) {
                std::move(moved + part.first, moved + part.last, target + part.first);
            });
        } else {
            const auto rows = std::ranges::begin(*target);
            for (std::size_t i = 0; i < order.count; ++i) {
                std::construct_at(
                    moved + i,
                    std::ranges::iter_move(rows + static_cast<std::ranges::range_difference_t<Target>>(order.list[i])));
            }
            std::move(moved, moved + order.count, rows);
        }
        std::destroy_n(moved, order.count);
    }

    Context& context_;
    std::size_t size_;
    Buffer<Store> stores_;
};

}  // namespace mullion::detail
