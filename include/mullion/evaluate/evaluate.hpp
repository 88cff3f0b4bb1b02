// The entry point: any number of calls on any number of windows, each distinct call and each sort made once.
#pragma once

#include <mullion/call/query.hpp>
#include <mullion/evaluate/results.hpp>

#include <memory>
#include <ranges>
#include <tuple>
#include <utility>

namespace mullion {

namespace detail {

/// Adds the calls to `draft`, schedules them, and gives their results to be. `rows` may be null.
template <class Range, class Default, class... Calls>
auto plan_calls(Draft& draft, Range* rows, const Default& window, const Calls&... calls) {
    Planner<Range, (is_instance<Calls, Into> || ...)> planner{draft, rows};
    Walk walk(draft.terms, planner, window);
    if constexpr (Window<Default>) walk.default_window();
    Pack<decltype(detail::result_of_call(walk, planner, calls))...> results{
        {detail::result_of_call(walk, planner, calls)}...};
    plan::schedule(draft.graph);
    return results;
}

template <class... Results>
auto run_calls(Draft& draft, Results&... results) {
    (results.aim(draft), ...);
    plan::run(draft.context, draft.graph, draft.rows.rows());
    Memory* memory = draft.context.results();
    if constexpr ((is_instance<Results, Written> || ...)) {
        Pack<decltype(results.take(memory))...> taken{{results.take(memory)}...};
        return taken.give([&](auto&... each) { return detail::unwrapped(std::tuple_cat(results.deliver(each)...)); });
    } else if constexpr (sizeof...(Results) == 1) {
        return (results.take(memory), ...);
    } else {
        return std::tuple<decltype(results.take(memory))...>{results.take(memory)...};
    }
}

/// `size` is `any_size` if there are no `rows`.
template <class Range, class Default, class... Calls>
auto evaluate_calls(Context& context, Range* rows, std::size_t size, const Default& window, const Calls&... calls) {
    Draft draft(context, size);
    return detail::plan_calls(draft, rows, window, calls...).give([&](auto&... results) {
        return detail::run_calls(draft, results...);
    });
}

template <class Default, class... Calls>
constexpr bool check_columns() {
    if constexpr (detail::check_calls<Default, Calls...>()) return detail::check_containers<Default, Calls...>();
    return false;
}

template <class First, class... Calls>
auto evaluate_columns([[maybe_unused]] Context& context, [[maybe_unused]] const First& first,
                      [[maybe_unused]] const Calls&... calls) {
    if constexpr (CallLike<First>) {
        return detail::evaluate_columns(context, NoWindow(), first, calls...);
    } else if constexpr (detail::check_columns<First, Calls...>()) {
        return detail::evaluate_calls<void>(context, nullptr, any_size, first, calls...);
    } else {
        return detail::refused_results<Calls...>();
    }
}

template <class Default, class... Calls, class Range>
auto evaluate_query([[maybe_unused]] Context& context, [[maybe_unused]] const QueryParts<Default, Calls...>& query,
                    [[maybe_unused]] Range& rows) {
    if constexpr (QueryParts<Default, Calls...>::template check_on<Range>()) {
        const auto size = static_cast<std::size_t>(std::ranges::size(rows));
        return query.calls.give([&](const Calls&... calls) {
            return detail::evaluate_calls(context, std::addressof(rows), size, query.window, calls...);
        });
    } else {
        return detail::refused_results<Calls...>();
    }
}

template <class T>
concept WindowOrCall = Window<T> || CallLike<T>;

}  // namespace detail

/// Computes the calls, which may follow a default window: a `WindowSpec` or a `Partitioner`. Gives a column for one
/// call, and a `std::tuple` of columns for several; those with `.into()` have no place there. Result `i` belongs to row
/// `i` of the columns as they stand.
template <detail::WindowOrCall First, class... Calls>
[[nodiscard]] auto evaluate(const Options& options, const First& first, const Calls&... calls) {
    detail::Context context(options);
    return detail::evaluate_columns(context, first, calls...);
}

template <detail::WindowOrCall First, class... Calls>
[[nodiscard]] auto evaluate(const First& first, const Calls&... calls) {
    detail::Context context;
    return detail::evaluate_columns(context, first, calls...);
}

/// The same for a query's calls on those fields of `rows`, a sized random-access range.
template <class... Parts, class Range>
[[nodiscard]] auto evaluate(const Options& options, const Query<Parts...>& query, Range&& rows) {
    detail::Context context(options);
    return detail::evaluate_query(context, detail::Access::inside(query), rows);
}

template <class... Parts, class Range>
[[nodiscard]] auto evaluate(const Query<Parts...>& query, Range&& rows) {
    detail::Context context;
    return detail::evaluate_query(context, detail::Access::inside(query), rows);
}

template <class First, class... Parts>
    requires(!detail::WindowOrCall<First>)
auto evaluate(const First& /*rows*/, const Query<Parts...>& query) {
    static_assert(detail::never<First>, "evaluate() takes a Query and then its rows: evaluate(query, rows)");
    return detail::Access::inside(query).calls.give(
        []<class... Calls>(const Calls&...) { return detail::refused_results<Calls...>(); });
}

}  // namespace mullion
