// The value in one row of the frame. Each is null if there is no such row, and costs O(1) a row, or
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

/// With an `n` from a column of `Count`, unless that is void, and a second order on `Keys`, if there are any.
template <class T, class Count = void, class... Keys>
struct ValueKind : Kind {
    using Result = T;
    static constexpr Family family = Family::value;
    static constexpr bool takes_second_order = sizeof...(Keys) == 0;

    std::string_view name;
    std::optional<std::int64_t> n;
    std::array<Direction, sizeof...(Keys)> directions = {};

    bool operator==(const ValueKind&) const = default;

    template <class... NewKeys>
    [[nodiscard]] auto order_by(const std::array<Direction, sizeof...(NewKeys)>& given) const {
        return ValueKind<T, Count, NewKeys...>{{}, name, n, given};
    }

    template <class OrderValue>
    [[nodiscard]] auto make(const CallSettings& settings, const Source<CellOf<T>>& source, const auto&... rest) const {
        return PickFunction(settings, chooser(settings.frame, rest...), source);
    }

private:
    [[nodiscard]] auto chooser(const FrameRule& frame, const Source<CellOf<Keys>>&... keys) const {
        const std::size_t checked = n ? checked_positive(*n, name) : 0;
        if constexpr (sizeof...(Keys) == 0) {
            return ChooseNth{{}, frame, checked};
        } else {
            return ChooseInFrame{frame, checked, std::nullopt, SecondOrder::of(directions, keys...)};
        }
    }

    [[nodiscard]] ChooseInFrame chooser(const FrameRule& frame, RowCounts counts,
                                        const Source<CellOf<Keys>>&... keys) const {
        return {frame, 0, counts, SecondOrder::of(directions, keys...)};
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
        using Made = detail::ValueKind<detail::ValueOf<C>, detail::ValueOf<N>>;
        return detail::make_call(Made{{}, "nth_value", std::nullopt}, std::forward<C>(column), std::forward<N>(n));
    } else {
        return mullion::nth_value(std::forward<C>(column), 1);
    }
}

}  // namespace mullion
