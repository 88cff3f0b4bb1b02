// The value at one place in the frame. Each is null if there is no such row, and costs O(1) a row, or
// O(log w) in a second order.
#pragma once

#include <mullion/algorithms/choosers.hpp>
#include <mullion/call/call.hpp>
#include <mullion/functions/ranking.hpp>
#include <mullion/sweep/frame_finder.hpp>
#include <mullion/sweep/function.hpp>

#include <cstdint>

namespace mullion {

namespace detail {

template <class Cell>
class ValueFunction final : public FunctionOf<Cell> {
public:
    /// The value of row `n` of the frame, from 1; with no `n`, of its last row.
    ValueFunction(const CallSettings& settings, std::optional<std::int64_t> n, const Source<Cell>& source)
        : FunctionOf<Cell>(settings.frame),
          n_(n ? checked_positive(*n, "nth_value") : 0),
          ignore_nulls_(settings.ignore_nulls),
          source_(source) {
        this->carry(source);
    }

    void evaluate(Slab& slab) override {
        const Picker<Cell> picker(slab, source_, ignore_nulls_);
        const FrameFinder finder(slab, this->reach);
        this->output.fill(slab, [&](Context& worker, Interval block, Cell* out, std::uint8_t* valid) {
            const Frames frames = finder.find(block, picker.candidates(), worker.scratch());
            Buffer<Row> picks(block.size(), worker.scratch());
            for (std::size_t i = 0; i < block.size(); ++i)
                picks[i] = nth_in_frame(frames, i, n_ > 0 ? n_ : frames.size(i));
            picker.pick(picks.data(), picks.size(), out, valid);
        });
    }

    [[nodiscard]] std::string_view algorithm() const override { return "row lookup"; }

private:
    std::size_t n_;
    bool ignore_nulls_;
    const Source<Cell>& source_;
};

/// With an `n` from a column of `Count`, unless that is void, and a second order on `Keys`, if there are any.
template <class T, class Count, class... Keys>
struct ChosenValueKind : Kind {
    using Result = T;
    static constexpr Family family = Family::value;
    static constexpr bool takes_second_order = sizeof...(Keys) == 0;

    std::string_view name;
    std::optional<std::int64_t> n;
    std::array<Direction, sizeof...(Keys)> directions = {};

    bool operator==(const ChosenValueKind&) const = default;

    template <class... NewKeys>
    [[nodiscard]] auto order_by(const std::array<Direction, sizeof...(NewKeys)>& given) const {
        return ChosenValueKind<T, Count, NewKeys...>{{}, name, n, given};
    }

    template <class Key>
    [[nodiscard]] auto make(const CallSettings& settings, const Source<CellOf<T>>& source, const auto&... rest) const {
        return PickFunction<CellOf<T>, ChooseInFrame>(settings, chooser(settings.frame, rest...), source, nullptr);
    }

private:
    [[nodiscard]] ChooseInFrame chooser(const FrameRule& frame, const Source<CellOf<Keys>>&... keys) const {
        return {frame, n ? checked_positive(*n, name) : 0, std::nullopt, SecondOrder::of(directions, keys...)};
    }

    [[nodiscard]] ChooseInFrame chooser(const FrameRule& frame, RowCounts counts,
                                        const Source<CellOf<Keys>>&... keys) const {
        return {frame, 0, counts, SecondOrder::of(directions, keys...)};
    }
};

template <class T>
struct ValueKind : Kind {
    using Result = T;
    static constexpr Family family = Family::value;
    static constexpr bool takes_second_order = true;

    std::string_view name;
    std::optional<std::int64_t> n;

    bool operator==(const ValueKind&) const = default;

    template <class Key>
    [[nodiscard]] auto make(const CallSettings& settings, const Source<CellOf<T>>& source) const {
        return ValueFunction<CellOf<T>>(settings, n, source);
    }

    template <class... Keys>
    [[nodiscard]] auto order_by(const std::array<Direction, sizeof...(Keys)>& directions) const {
        return ChosenValueKind<T, void, Keys...>{{}, name, n, directions};
    }
};

}  // namespace detail

/// The value in the frame's first row.
template <class C>
[[nodiscard]] auto first_value(C&& column) {
    return detail::make_call(detail::ValueKind<detail::ValueOf<C>>{{}, "first_value", 1}, std::forward<C>(column));
}

/// The value in the frame's last row: under the default frame, the current row's last peer.
template <class C>
[[nodiscard]] auto last_value(C&& column) {
    return detail::make_call(detail::ValueKind<detail::ValueOf<C>>{{}, "last_value", std::nullopt},
                             std::forward<C>(column));
}

/// The value in row `n` of the frame, from 1. `n <= 0` is an error.
template <class C>
[[nodiscard]] auto nth_value(C&& column, std::int64_t n) {
    return detail::make_call(detail::ValueKind<detail::ValueOf<C>>{{}, "nth_value", n}, std::forward<C>(column));
}

/// The same with each row's own `n`, from a column of integers. A null `n` gives null.
template <class C, detail::ColumnLike N>
[[nodiscard]] auto nth_value(C&& column, N&& n) {
    if constexpr (detail::counts_rows<N>()) {
        using Made = detail::ChosenValueKind<detail::ValueOf<C>, detail::ValueOf<N>>;
        return detail::make_call(Made{{}, "nth_value", std::nullopt}, std::forward<C>(column), std::forward<N>(n));
    } else {
        return mullion::nth_value(std::forward<C>(column), 1);
    }
}

}  // namespace mullion
