// The value of a row that takes some work to find: by an `n` from a column, or in a second order.
#pragma once

#include <mullion/algorithms/picker.hpp>
#include <mullion/sweep/function.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace mullion::detail {

/// Stands for a row outside the partition, in whose place comes the default.
inline constexpr Row outside_row = no_row - 1;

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

/// A `Chooser` has `reach()`, `algorithm()`, `carry(payload)` and `choose(slab, candidates)`. That gives, for each row
/// of the output, a rank among the candidates, `no_row` or `outside_row`.
template <class Cell, class Chooser>
class PickFunction final : public FunctionOf<Cell> {
public:
    /// `fallback` may be null.
    PickFunction(const CallSettings& settings, Chooser chooser, const Source<Cell>& source,
                 const Source<Cell>* fallback)
        : FunctionOf<Cell>(chooser.reach()),
          chooser_(std::move(chooser)),
          ignore_nulls_(settings.ignore_nulls),
          source_(source),
          fallback_(fallback) {
        this->carry(source);
        chooser_.carry(this->payload);
    }

    void evaluate(Slab& slab) override {
        const Picker<Cell> values(slab, source_, ignore_nulls_);
        Buffer<Row> picks = chooser_.choose(slab, values.candidates());
        this->output.fill(slab, [&](Context& worker, Interval block, Cell* out, std::uint8_t* valid) {
            Row* own = &picks[block.first - slab.output.first];
            Buffer<Row> inside(block.size(), worker.scratch());
            for (std::size_t i = 0; i < block.size(); ++i) {
                inside[i] = own[i] != outside_row ? own[i] : no_row;
                own[i] = own[i] != outside_row ? 0 : no_row;
            }
            values.pick(inside.data(), block.size(), out, valid);
            if (fallback_ != nullptr) detail::fill_defaults(slab, *fallback_, block, own, out, valid, worker.scratch());
        });
    }

    [[nodiscard]] std::string_view algorithm() const override { return chooser_.algorithm(); }

private:
    Chooser chooser_;
    bool ignore_nulls_;
    const Source<Cell>& source_;
    const Source<Cell>* fallback_;
};

}  // namespace mullion::detail
