// A set of small integers that counts the members below any one, and finds the nth.
#pragma once

#include <mullion/column/source.hpp>
#include <mullion/core/context.hpp>

#include <array>
#include <bit>
#include <cstdint>

namespace mullion::detail {

/// A bit for each item, under a tree of counts. A node has 16 children, and holds for each how many members the ones
/// before it have. So a count reads one number a level, and a change is one vector addition a level: adding an item of
/// child 2 adds 0 0 0 1 1 ... 1.
class RankSet {
public:
    RankSet(std::size_t items, Memory* memory)
        : words_(items / 64 + 1, 0, memory), counts_((words_.size() / (fan - 1) + most_levels + 1) * fan, 0, memory) {
        // Each node is one cache line.
        Row* level = counts_.data() + (0 - reinterpret_cast<std::uintptr_t>(counts_.data())) / sizeof(Row) % fan;
        for (std::size_t count = words_.size(); depth_ < 2 || count > 1; level += count * fan) {
            count = divide_up(count, fan);
            levels_[depth_++] = level;
        }
    }

    MULLION_INLINE void add(Row item) { change<true>(item); }
    MULLION_INLINE void remove(Row item) { change<false>(item); }

    /// How many members are below `limit`, which is at most the number of items.
    [[nodiscard]] MULLION_INLINE Row count_below(Row limit) const {
        auto count = static_cast<Row>(std::popcount(words_[limit / 64] & (bit(limit) - 1)));
        for_each_level(limit, [&](const Row* level, Row at) { count += level[at]; });
        return count;
    }

    /// Member number `k`, from 0.
    [[nodiscard]] MULLION_INLINE Row nth(std::size_t k) const {
        auto rest = static_cast<std::int32_t>(k);
        Row at = 0;
        for (std::size_t level = depth_; level-- > 0;) {
            const Row* node = levels_[level] + std::size_t{at} * fan;
            Row reached = 0;
            for (Row child = 0; child < fan; ++child)
                reached += static_cast<std::int32_t>(node[child]) <= rest ? 1U : 0U;
            rest -= static_cast<std::int32_t>(node[reached - 1]);
            at = at * fan + reached - 1;
        }
        return at * 64 + nth_bit(words_[at], static_cast<Row>(rest));
    }

private:
    static constexpr Row fan = 16;
    static constexpr std::size_t most_levels = 7;

    static std::uint64_t bit(Row item) { return std::uint64_t{1} << item % 64; }

    /// The place of set bit number `k`: first its byte, from the running counts of all eight, and then likewise its
    /// bit.
    static MULLION_INLINE Row nth_bit(std::uint64_t word, Row k) {
        constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101;
        const auto passed = [](std::uint64_t running, std::uint64_t limit) {
            return static_cast<Row>((((limit | 0x80) * each_byte - running) >> 7 & each_byte) * each_byte >> 56);
        };
        std::uint64_t counts = word - (word >> 1 & 0x55 * each_byte);
        counts = (counts & 0x33 * each_byte) + (counts >> 2 & 0x33 * each_byte);
        const std::uint64_t running = ((counts + (counts >> 4)) & 0x0f * each_byte) * each_byte;
        const Row skipped = 8 * passed(running, k);
        const std::uint64_t spread = (word >> skipped & 0xff) * each_byte & 0x8040'2010'0804'0201;
        const std::uint64_t bits = (spread + 0x7f * each_byte) >> 7 & each_byte;
        return skipped + passed(bits * each_byte, k - (running << 8 >> skipped & 0xff));
    }

    /// Calls `visit(level, at)` with the place of `item`'s count in each level. There are always two, and seldom more.
    template <class Visit>
    MULLION_INLINE void for_each_level(Row item, Visit visit) const {
        Row at = item / 64;
        visit(levels_[0], at);
        visit(levels_[1], at /= fan);
        for (std::size_t level = 2; level < depth_; ++level) visit(levels_[level], at /= fan);
    }

    template <bool adding>
    MULLION_INLINE void change(Row item) {
        static constexpr std::array<Row, std::size_t{2} * fan> step{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
                                                                    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
        words_[item / 64] ^= bit(item);
        for_each_level(item, [](Row* level, Row at) {
            Row* node = level + (at - at % fan);
            const Row* later = step.data() + (fan - 1 - at % fan);
            in_whole_lanes<fan>(fan,
                                [&](std::size_t i) { node[i] = adding ? node[i] + later[i] : node[i] - later[i]; });
        });
    }

    Buffer<std::uint64_t> words_;
    Buffer<Row> counts_;
    std::array<Row*, most_levels> levels_{};
    std::size_t depth_ = 0;
};

}  // namespace mullion::detail
