// Functions of a row's own values, computed in window order so that other functions may take them as arguments.
#pragma once

#include <mullion/sweep/function.hpp>

#include <functional>
#include <optional>
#include <tuple>
#include <utility>

namespace mullion::detail {

inline FrameRule own_row() { return FrameRule::rows({BoundKind::current_row}, {BoundKind::current_row}); }

/// `F` of each row's cells, as a `Cell`; null where one of them is null, or where `F` gives a null. A `Cell` that is a
/// view or a `Ref` must point to something that lasts, and one that is an `optional` owns its value.
template <class F, class Cell, class... Cells>
class MapFunction final : public FunctionOf<Cell> {
public:
    /// `f` must outlive the function.
    explicit MapFunction(const F& f, const Source<Cells>&... sources)
        : FunctionOf<Cell>(own_row()), f_(f), sources_(sources...) {
        (this->carry(sources), ...);
    }

    void evaluate(Slab& slab) override { evaluate(slab, std::index_sequence_for<Cells...>()); }

    [[nodiscard]] std::string_view algorithm() const override { return "each row alone"; }

private:
    template <std::size_t... Index>
    void evaluate(Slab& slab, std::index_sequence<Index...> /*indices*/) {
        const Selection complete = slab.select({&std::get<Index>(sources_)...});
        const std::tuple loaded{slab.load(std::get<Index>(sources_))...};
        this->output.fill(slab, [&](Context&, Interval block, Cell* out, std::uint8_t* valid) {
            const std::uint8_t* flags = complete.all() ? nullptr : complete.flags() + block.first;
            compute(block.size(), flags, out, valid, (std::get<Index>(loaded).cells + block.first)...);
        });
    }

    void compute(std::size_t count, const std::uint8_t* flags, Cell* out, std::uint8_t* valid,
                 const Cells*... cells) const {
        for (std::size_t i = 0; i < count; ++i) {
            if (flags == nullptr || (flags[i] & 1U) != 0) {
                auto&& result = std::invoke(f_, from_cell(cells[i])...);
                if (has_value(result)) {
                    store(std::forward<decltype(result)>(result), out[i]);
                    continue;
                }
            }
            out[i] = Cell();
            valid[i] = 0;
        }
    }

    template <class Result>
    static void store(Result&& result, Cell& cell) {
        if constexpr (!Optional<Cell>) {
            cell = to_cell<Cell>(value_in(result));
        } else if constexpr (may_be_null<std::remove_cvref_t<Result>>) {
            cell.emplace(value_in(result));
        } else {
            cell.emplace(std::forward<Result>(result));
        }
    }

    const F& f_;
    std::tuple<const Source<Cells>&...> sources_;
};

/// The first column, or where it is null the second. `Convert` makes a `Cell` of a value of either.
template <class Convert, class Cell, class First, class Second>
class CoalesceFunction final : public FunctionOf<Cell> {
public:
    CoalesceFunction(const Source<First>& first, const Source<Second>& second)
        : FunctionOf<Cell>(own_row()), first_(first), second_(second) {
        this->carry(first);
        this->carry(second);
    }

    void evaluate(Slab& slab) override {
        const Selection has_first = slab.select({&first_});
        const Selection has_second = slab.select({&second_});
        const Loaded<First> first = slab.load(first_);
        const Loaded<Second> second = slab.load(second_);
        this->output.fill(slab, [&](Context&, Interval block, Cell* out, std::uint8_t* valid) {
            for (std::size_t row = block.first; row < block.last; ++row, ++out, ++valid) {
                if (has_first.has(row)) {
                    *out = Convert()(from_cell(first.cells[row]));
                } else if (has_second.has(row)) {
                    *out = Convert()(from_cell(second.cells[row]));
                } else {
                    *out = Cell();
                    *valid = 0;
                }
            }
        });
    }

    [[nodiscard]] std::string_view algorithm() const override { return "each row alone"; }

private:
    const Source<First>& first_;
    const Source<Second>& second_;
};

}  // namespace mullion::detail
