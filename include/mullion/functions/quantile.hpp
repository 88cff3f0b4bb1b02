// The median and other quantiles. Each skips nulls, is null for an empty frame, and costs O(log w) a row.
#pragma once

#include <mullion/algorithms/item_set.hpp>
#include <mullion/algorithms/order_statistic.hpp>
#include <mullion/functions/distinct.hpp>
#include <mullion/functions/sum.hpp>

#include <algorithm>
#include <cmath>

namespace mullion {

namespace detail {

/// Where a quantile of `size` values lies: `past` of the way from number `below` in order to the next.
struct QuantilePoint {
    std::size_t size = 0;
    Row below = 0;
    double past = 0;

    static QuantilePoint continuous(double q, std::size_t size) {
        const double point = q * static_cast<Row>(size - 1);
        const auto below = static_cast<Row>(point);
        return {size, below, point - below};
    }

    static QuantilePoint discrete(double q, std::size_t size) {
        // The product may round past a whole number, as 0.07 * 100 does, so the fractions themselves decide.
        const double count = static_cast<Row>(size);
        const Row needed = std::max(Row{1}, static_cast<Row>(q * count));
        return {size, needed / count < q ? needed : needed - 1};
    }

    /// The next value, if it has any part in the quantile.
    [[nodiscard]] Row above() const { return past == 0 ? below : below + 1; }
};

/// The number `fraction` of the way from `low` to `high`.
template <class Exact>
MULLION_INLINE double part_way(const Exact& low, const Exact& high, double fraction) {
    if (fraction == 0) return static_cast<double>(low);
    return settled_between(low, high, fraction,
                           (1 - fraction) * static_cast<double>(low) + fraction * static_cast<double>(high));
}

/// The same of any values that have a mean.
template <class T>
MULLION_INLINE auto quantile_between(const T& low, const T& high, double fraction) {
    if constexpr (Instant<T>) {
        return MeanTime<T>::between(low, high, fraction);
    } else {
        using Exact = ExactCell<NumberIn<T>>;
        return typename Fractional<T>::Type(
            detail::part_way(static_cast<Exact>(number_in(low)), static_cast<Exact>(number_in(high)), fraction));
    }
}

template <class C, bool Continuous>
using QuantileOf = std::conditional_t<Continuous, typename Fractional<C>::Type, C>;

/// The method of `quantile_cont` if `Continuous`, and of `quantile_disc` if not.
template <class C, bool Continuous>
class Quantile : public OrderStatistic<Quantile<C, Continuous>, C, QuantileOf<C, Continuous>, ItemSet, QuantilePoint> {
public:
    explicit Quantile(double q) : q_(q) {}

    bool operator==(const Quantile&) const = default;

    [[nodiscard]] double q() const { return q_; }

    void check() const {
        if (!(q_ >= 0 && q_ <= 1)) {
            fail(ErrorCode::invalid_argument, "q of ", Continuous ? "quantile_cont" : "quantile_disc",
                 " must be from 0 to 1");
        }
    }

    MULLION_INLINE auto among(std::size_t size, auto nth, QuantilePoint& point) const {
        if (size != point.size) point = point_among(size);
        return value_at(point, nth);
    }

    [[nodiscard]] QuantilePoint point_among(std::size_t size) const {
        return Continuous ? QuantilePoint::continuous(q_, size) : QuantilePoint::discrete(q_, size);
    }

    template <class Nth>
    static MULLION_INLINE QuantileOf<C, Continuous> value_at(QuantilePoint point, Nth nth) {
        const C low = nth(point.below);
        if constexpr (Continuous) {
            return detail::quantile_between(low, point.past == 0 ? low : nth(point.below + 1), point.past);
        } else {
            return low;
        }
    }

private:
    double q_;
};

template <class C>
auto continuous_call(std::string_view name, C&& column, double q) {
    using T = ValueOf<C>;
    if constexpr (Quantity<T> || Instant<T>) {
        using Method = Quantile<T, true>;
        return detail::make_call(TallyKind<Method, typename Method::Result>{{}, name, Method(q)},
                                 std::forward<C>(column));
    } else {
        static_assert(never<C>, "median() and quantile_cont() need a numeric column, or times: try quantile_disc()");
        return detail::refused_call();
    }
}

}  // namespace detail

/// The `q` quantile, linear between the two nearest values: of the type that `avg` gives. `q` is from 0 to 1.
template <class C>
[[nodiscard]] auto quantile_cont(C&& column, double q) {
    return detail::continuous_call("quantile_cont", std::forward<C>(column), q);
}

/// `quantile_cont(column, 0.5)`.
template <class C>
[[nodiscard]] auto median(C&& column) {
    return detail::continuous_call("median", std::forward<C>(column), 0.5);
}

/// The first value in order whose cumulative fraction of the frame reaches `q`, which is from 0 to 1.
template <class C>
[[nodiscard]] auto quantile_disc(C&& column, double q) {
    using T = detail::ValueOf<C>;
    if constexpr (detail::Ordered<T>) {
        using Method = detail::Quantile<detail::CellOf<T>, false>;
        return detail::make_call(detail::TallyKind<Method, T>{{}, "quantile_disc", Method(q)}, std::forward<C>(column));
    } else {
        static_assert(detail::never<C>, "quantile_disc() needs an ordered type: give it an operator<=>");
        return detail::refused_call();
    }
}

}  // namespace mullion
