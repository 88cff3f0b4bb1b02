// Lets clang warn when a helper returns a call that borrows one of its own variables:
//
//     auto before(auto x) { return ml::lag(x); }   // given a vector, the call points to a copy that is gone
//
// The attribute that does this cannot depend on a type, and a view, a call or a temporary result is held by value. So
// each function has a twin here that takes only a container, which is borrowed, and does just what the function does.
#pragma once

#include <mullion/call/operators.hpp>
#include <mullion/column/adaptors.hpp>
#include <mullion/functions/bits.hpp>
#include <mullion/functions/collect.hpp>
#include <mullion/functions/count.hpp>
#include <mullion/functions/ewma.hpp>
#include <mullion/functions/extreme.hpp>
#include <mullion/functions/extreme_position.hpp>
#include <mullion/functions/interpolate.hpp>
#include <mullion/functions/mad.hpp>
#include <mullion/functions/map.hpp>
#include <mullion/functions/mode.hpp>
#include <mullion/functions/moments.hpp>
#include <mullion/functions/offset.hpp>
#include <mullion/functions/quantile.hpp>
#include <mullion/functions/regression.hpp>
#include <mullion/functions/sum.hpp>
#include <mullion/functions/value.hpp>

#if __has_cpp_attribute(clang::lifetimebound)

namespace mullion {

namespace detail {

/// What `hold` borrows.
template <class C>
concept Container =
    RowRange<C> && !(std::ranges::view<std::remove_const_t<C>> && std::copy_constructible<std::remove_const_t<C>>);

}  // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.
#define MULLION_OF_ONE(name)                                   \
    template <detail::Container C>                             \
    [[nodiscard]] auto name(C& column MULLION_LIFETIMEBOUND) { \
        return mullion::name(detail::make_reader(column));     \
    }

#define MULLION_WITH(name, Setting)                                             \
    template <detail::Container C>                                              \
    [[nodiscard]] auto name(C& column MULLION_LIFETIMEBOUND, Setting setting) { \
        return mullion::name(detail::make_reader(column), setting);             \
    }

#define MULLION_OF_TWO(name)                                                          \
    template <detail::Container A, class B>                                           \
    [[nodiscard]] auto name(A& a MULLION_LIFETIMEBOUND, B&& b) {                      \
        return mullion::name(detail::make_reader(a), std::forward<B>(b));             \
    }                                                                                 \
    template <class A, detail::Container B>                                           \
    [[nodiscard]] auto name(A&& a, B& b MULLION_LIFETIMEBOUND) {                      \
        return mullion::name(std::forward<A>(a), detail::make_reader(b));             \
    }                                                                                 \
    template <detail::Container A, detail::Container B>                               \
    [[nodiscard]] auto name(A& a MULLION_LIFETIMEBOUND, B& b MULLION_LIFETIMEBOUND) { \
        return mullion::name(detail::make_reader(a), detail::make_reader(b));         \
    }

#define MULLION_OFFSET(name)                                                                                          \
    template <detail::Container C, class Default = const std::nullopt_t&>                                             \
    [[nodiscard]] auto name(C& column MULLION_LIFETIMEBOUND, std::int64_t n = 1, Default&& fallback = std::nullopt) { \
        return mullion::name(detail::make_reader(column), n, std::forward<Default>(fallback));                        \
    }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
MULLION_OF_ONE(avg) MULLION_OF_ONE(bit_and) MULLION_OF_ONE(bit_or) MULLION_OF_ONE(bit_xor) MULLION_OF_ONE(bool_and)
MULLION_OF_ONE(bool_or) MULLION_OF_ONE(col) MULLION_OF_ONE(collect_list) MULLION_OF_ONE(collect_set)
MULLION_OF_ONE(count) MULLION_OF_ONE(count_if) MULLION_OF_ONE(first_value) MULLION_OF_ONE(interpolate)
MULLION_OF_ONE(kurtosis) MULLION_OF_ONE(last_value) MULLION_OF_ONE(mad) MULLION_OF_ONE(max) MULLION_OF_ONE(max_position)
MULLION_OF_ONE(median) MULLION_OF_ONE(min) MULLION_OF_ONE(min_position) MULLION_OF_ONE(mode) MULLION_OF_ONE(nan_as_null)
MULLION_OF_ONE(product) MULLION_OF_ONE(skewness) MULLION_OF_ONE(stddev_pop) MULLION_OF_ONE(stddev_samp)
MULLION_OF_ONE(sum) MULLION_OF_ONE(var_pop) MULLION_OF_ONE(var_samp) MULLION_OF_ONE(wma)

MULLION_OF_TWO(corr) MULLION_OF_TWO(covar_pop) MULLION_OF_TWO(covar_samp) MULLION_OF_TWO(max_by) MULLION_OF_TWO(min_by)
MULLION_OF_TWO(regr_avgx) MULLION_OF_TWO(regr_avgy) MULLION_OF_TWO(regr_count) MULLION_OF_TWO(regr_intercept)
MULLION_OF_TWO(regr_r2) MULLION_OF_TWO(regr_slope) MULLION_OF_TWO(regr_sxx) MULLION_OF_TWO(regr_sxy)
MULLION_OF_TWO(regr_syy) MULLION_OF_TWO(weighted_avg)

MULLION_WITH(nth_value, std::int64_t) MULLION_WITH(quantile_cont, double) MULLION_WITH(quantile_disc, double)
MULLION_WITH(string_agg, std::string_view) MULLION_WITH(ewma, double) MULLION_WITH(ewm_var, double)
MULLION_WITH(ewm_stddev, double) MULLION_WITH(ewma, detail::Duration auto) MULLION_WITH(ewm_var, detail::Duration auto)
MULLION_WITH(ewm_stddev, detail::Duration auto)

MULLION_OFFSET(lag) MULLION_OFFSET(lead)

#undef MULLION_OF_ONE
#undef MULLION_WITH
#undef MULLION_OF_TWO
#undef MULLION_OFFSET

template <detail::Container Rows, class Projection>
[[nodiscard]] auto field(Rows& rows MULLION_LIFETIMEBOUND, Projection projection) {
    return detail::RangeReader(detail::hold(rows), std::move(projection));
}
// clang-format on

/// `map` borrows only when it gives a call.
template <class F, detail::Container C, class... Rest>
    requires(!std::same_as<F, Options> && (detail::DeferredColumn<Rest> || ...))
[[nodiscard]] auto map(F f, C& column MULLION_LIFETIMEBOUND, Rest&&... rest) {
    return mullion::map(std::move(f), detail::make_reader(column), std::forward<Rest>(rest)...);
}

}  // namespace mullion

#endif
