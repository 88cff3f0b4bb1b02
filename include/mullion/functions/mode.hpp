// The most frequent value.
#pragma once

#include <mullion/functions/distinct.hpp>

#include <algorithm>
#include <cstdint>

namespace mullion {

namespace detail {

/// A knockout tournament between the items, each scored by its count and then by being low.
class Tournament {
public:
    Tournament(std::size_t items, Memory* memory) : scores_(2 * items, 0, memory) {}

    void add(Row item) { rescore(item, count(item) + 1); }
    void remove(Row item) { rescore(item, count(item) - 1); }
    [[nodiscard]] Row winner() const { return ~static_cast<Row>(scores_[1]); }

private:
    [[nodiscard]] std::uint64_t count(Row item) const { return scores_[scores_.size() / 2 + item] >> 32; }

    void rescore(Row item, std::uint64_t new_count) {
        std::uint64_t score = new_count << 32 | Row{~item};
        for (std::size_t node = scores_.size() / 2 + item; node > 0 && scores_[node] != score; node /= 2) {
            scores_[node] = score;
            score = std::max(score, scores_[node ^ 1]);
        }
    }

    Buffer<std::uint64_t> scores_;
};

template <class C>
struct Mode {
    using Cell = C;
    using Result = C;
    static constexpr bool counts = false;
    static constexpr bool merges_ties = true;

    static Tournament tally(const ItemValues<Cell>& values, Memory* memory) { return {values.count, memory}; }

    static bool finish(const Tournament& tournament, std::size_t /*size*/, const ItemValues<Cell>& values,
                       Result& out) {
        out = values[tournament.winner()];
        return true;
    }
};

}  // namespace detail

/// The most frequent value that is not null, and of tied ones the lowest. Null for an empty frame. O(log w) a row.
template <class C>
[[nodiscard]] auto mode(C&& column) {
    using T = detail::ValueOf<C>;
    if constexpr (detail::Ordered<T>) {
        return detail::make_call(detail::TallyKind<detail::Mode<detail::CellOf<T>>, T>{{}, "mode", {}},
                                 std::forward<C>(column));
    } else {
        static_assert(detail::never<C>, "mode() needs an ordered type: give it an operator<=>");
        return detail::refused_call();
    }
}

}  // namespace mullion
