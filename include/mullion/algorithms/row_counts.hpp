// The `n` of `lag`, `lead` or `nth_value` when each row has its own.
#pragma once

#include <mullion/column/reader.hpp>
#include <mullion/sweep/slab.hpp>

#include <cstdint>

namespace mullion::detail {

/// The `n` of each row, from a column of integers with its type erased. The source must outlive it.
class RowCounts {
public:
    template <Integer Cell>
    RowCounts(const Source<Cell>& source) : cells_(Input::cells_of(source)), load_(&load<Cell>) {}

    void carry(Payload& payload) const { payload.add_column(cells_); }

    /// Calls `visit(position, n)` for each row of the slab's output whose `n` is not null.
    void for_each(Slab& slab, FunctionRef<void(std::size_t, std::int64_t)> visit) const {
        load_(*cells_.column, slab, visit);
    }

private:
    template <class Cell>
    static void load(const Presence& source, Slab& slab, FunctionRef<void(std::size_t, std::int64_t)> visit) {
        const Selection valued = slab.select({&source});
        const Loaded<Cell> loaded = slab.load(static_cast<const Source<Cell>&>(source), valued);
        for (std::size_t position = slab.output.first; position < slab.output.last; ++position) {
            if (!valued.has(position)) continue;
            const Cell n = loaded.cells[valued.rank(position)];
            const bool huge = n > Cell{} && static_cast<std::uint64_t>(n) > max_rows;
            visit(position, huge ? std::int64_t{max_rows} + 1 : static_cast<std::int64_t>(n));
        }
    }

    Input cells_;
    void (*load_)(const Presence&, Slab&, FunctionRef<void(std::size_t, std::int64_t)>);
};

/// Holds the `static_assert`, and is whether the column `N` can give each row's `n`.
template <class N>
constexpr bool counts_rows() {
    static_assert(Integer<ValueOf<N>>, "the n of lag(), lead() or nth_value() is an integer, or a column of integers");
    return Integer<ValueOf<N>>;
}

}  // namespace mullion::detail
