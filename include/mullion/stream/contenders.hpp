// The least or the greatest number of a sliding frame, from only the rows that may yet be it.
#pragma once

#include <mullion/stream/folds.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

namespace mullion::detail::online {

/// A row that a later one matches can never be the greatest again, so the rows that are left descend, and the first is
/// the answer. On most data they are few, which makes this several times as quick as a `Fold`. A new row finds how many
/// it outdoes by bisection, and drops them in one step.
template <class Cell, bool Greatest, class Mark>
class Contenders : public SkipsNulls {
public:
    using Item = Cell;
    using State = MarkedRing<Cell, Mark>;

    Contenders(const auto& /*kind*/, const Settings& /*modifiers*/) {}

    static Item item(const Arrival& /*row*/, const auto& element) { return value_in(element); }
    static void drop(State& state) { state.pop(); }

    static MULLION_INLINE void add(State& state, Cell value, Mark mark, Memory* memory) {
        state.truncate(state.empty() ? 0 : survivors(state, value));
        state.push({value, mark}, memory);
    }

    static MULLION_INLINE std::optional<Cell> finish(const State& state, Own<Item> own, const auto&... /*row*/) {
        if (own.apart != nullptr && (state.empty() || matches(*own.apart, state[0].item))) return *own.apart;
        return state.empty() ? std::nullopt : std::optional(state[0].item);
    }

    static void transfer_item(auto& archive, Item& item) { archive(item); }
    static void transfer(auto& archive, State& state, const auto& ruler) {
        state.transfer(archive, ruler, [&](Item& item) { archive(item); });
    }

private:
    /// NaN is above every number.
    static MULLION_INLINE bool matches(Cell later, Cell earlier) {
        const auto high = number_in(Greatest ? later : earlier);
        const auto low = number_in(Greatest ? earlier : later);
        if constexpr (!can_test_nan<Cell>) {
            return !comes_before(high, low);
        } else if constexpr (std::floating_point<NumberIn<Cell>>) {
            return (int{low <= high} | int{std::isnan(high)}) != 0;
        } else {
            return low <= high;
        }
    }

    /// Seldom are more than the last three outdone, and counting among those takes no branch.
    static MULLION_INLINE std::uint32_t survivors(const State& state, Cell value) {
        const std::uint32_t size = state.size();
        std::uint32_t count = size;
        MULLION_UNROLL
        for (std::uint32_t back = 1; back <= 3; ++back)
            count -=
                std::uint32_t{back <= size} & std::uint32_t{matches(value, state[size - std::min(back, size)].item)};
        if (count + 3 > size) [[likely]]
            return count;
        std::uint32_t sure = 0;
        while (sure < count) {
            const std::uint32_t middle = sure + (count - sure) / 2;
            matches(value, state[middle].item) ? count = middle : sure = middle + 1;
        }
        return count;
    }
};

template <class Cell, bool Greatest, class T, template <class> class CellFor, class Value>
    requires OneNumber<Cell> || Date<Cell>
struct Pruned<AggregateKind<Extreme<Cell, Greatest>, T, CellFor, Value>> : std::true_type {
    template <class Mark>
    using Contents = Contenders<Cell, Greatest, Mark>;
};

}  // namespace mullion::detail::online
