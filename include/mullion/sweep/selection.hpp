// Some of a slab's positions, with the count of them before any position in constant time.
#pragma once

#include <mullion/column/source.hpp>
#include <mullion/core/context.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

namespace mullion::detail {

/// One structure serves two needs. Selecting the rows that count lets every algorithm work on a dense array with no
/// nulls, whatever the filter. Selecting the first row of each peer group numbers the groups.
class Selection {
public:
    /// All of `size` positions.
    explicit Selection(std::size_t size) : size_(size), count_(size) {}

    /// The positions that `mark(part, flags)` sets to 1, where `flags[0]` belongs to `part.first`.
    MULLION_NOINLINE Selection(Context& context, std::size_t size, FunctionRef<void(Interval, std::uint8_t*)> mark)
        : size_(size), within_(size + 1, context.scratch()), before_(size / chunk + 1, context.scratch()) {
        within_[size] = 0;
        context.for_each_part(
            {0, size + 1}, divide_up(context.tuning.piece_rows, chunk) * chunk, [&](Context&, Interval part) {
                if (part.first < size) mark({part.first, std::min(part.last, size)}, &within_[part.first]);
                for (std::size_t first = part.first; first < part.last; first += chunk) {
                    before_[first / chunk] = count_within(&within_[first], std::min(chunk, part.last - first));
                }
            });
        for (Row& before : before_) count_ += std::exchange(before, static_cast<Row>(count_));
    }

    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] bool all() const { return count_ == size_; }
    [[nodiscard]] bool has(std::size_t position) const { return all() || (within_[position] & 1) != 0; }

    /// A byte for each position, odd where it is selected. Only for one made by marking.
    [[nodiscard]] const std::uint8_t* flags() const { return within_.data(); }

    /// How many selected positions lie before `position`, which may be the slab's size.
    [[nodiscard]] Row rank(std::size_t position) const {
        return all() ? static_cast<Row>(position) : before_[position / chunk] + within_[position] / 2U;
    }

    /// Replaces each of `count` positions with its rank.
    MULLION_NOINLINE void to_ranks(Row* positions, std::size_t count) const {
        if (all()) return;
        const Row* before = before_.data();
        const std::uint8_t* within = within_.data();
        with_wide_vectors([=] {
            const auto one_by_one = [=](std::size_t first, std::size_t last) {
                for (std::size_t i = first; i < last; ++i)
                    positions[i] = before[positions[i] / chunk] + within[positions[i]] / 2U;
            };
            // The edges of a ROWS frame mostly count up, and a run of them within a chunk takes one step.
            constexpr std::size_t run = 16;
            for (std::size_t at = 0; at + run <= count; at += run) {
                const Row first = positions[at];
                Row strays = first % chunk + run <= chunk ? 0 : 1;
                in_whole_lanes<run>(
                    run, [&](std::size_t i) { strays |= positions[at + i] ^ (first + static_cast<Row>(i)); });
                if (strays != 0) {
                    one_by_one(at, at + run);
                    continue;
                }
                in_whole_lanes<run>(run, [=, base = before[first / chunk], own = within + first](std::size_t i) {
                    positions[at + i] = base + own[i] / 2U;
                });
            }
            one_by_one(count / run * run, count);
        });
    }

    /// Writes `rows[p]` for each selected position `p` of `part`, and returns how many. Only for one made by marking.
    std::size_t pick(Rows rows, Interval part, Row* out) const {
        const std::size_t wanted = rank(part.last) - rank(part.first);
        const std::uint8_t* within = within_.data();
        for (std::size_t at = part.first, count = 0; count < wanted; count += within[at++] & 1U)
            out[count] = static_cast<Row>(rows[at]);
        return wanted;
    }

    /// The selected positions in order, then the slab's size.
    [[nodiscard]] Buffer<Row> positions(Context& context) const {
        Buffer<Row> list(count_ + 1, context.scratch());
        context.for_each_part({0, size_}, context.tuning.piece_rows, [&](Context&, Interval part) {
            Row* out = &list[rank(part.first)];
            if (all()) return in_lanes(part.size(), [=](std::size_t i) { out[i] = static_cast<Row>(part.first + i); });
            pick(Rows::run(0, size_), part, out);
        });
        list[count_] = static_cast<Row>(size_);
        return list;
    }

private:
    static constexpr std::size_t chunk = 128;

    /// Turns the flags of one chunk into what `within_` holds, and returns how many were set.
    static Row count_within(std::uint8_t* flags, std::size_t size) {
        constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101;
        Row count = 0;
        std::size_t i = 0;
        // A product sums the earlier of eight flags into each byte at once.
        for (std::uint64_t eight = 0; std::endian::native == std::endian::little && i + 8 <= size; i += 8) {
            std::memcpy(&eight, flags + i, 8);
            const std::uint64_t counted = 2 * each_byte * (count + (eight << 8)) + eight;
            std::memcpy(flags + i, &counted, 8);
            count += static_cast<Row>(eight * each_byte >> 56);
        }
        for (; i < size; ++i) count += std::exchange(flags[i], static_cast<std::uint8_t>(2 * count + flags[i]));
        return count;
    }

    std::size_t size_;
    std::size_t count_ = 0;
    Buffer<std::uint8_t> within_;  ///< Twice the count earlier in the chunk, plus 1 if selected.
    Buffer<Row> before_;           ///< The count in earlier chunks.
};

}  // namespace mullion::detail
