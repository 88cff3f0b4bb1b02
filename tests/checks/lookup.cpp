// Takes a caller's own types through every part of the typed API, for lookup.cmake. It is compiled, and never run.
#include <mullion/show.hpp>
#include <mullion/stream.hpp>

#include <optional>
#include <vector>

namespace ml = mullion;

namespace own {

template <class... Call>
struct Considered {
    static_assert(sizeof...(Call) == 0, "an unqualified call considers a function in a caller's namespace");
};

#if __has_include("namesakes.hpp")
#include "namesakes.hpp"
#endif

enum class Grade { low, high };

struct Small {
    int number;
    auto operator<=>(const Small&) const = default;
    Small operator+(Small other) const { return {number + other.number}; }
};

struct Large {
    std::vector<int> numbers;
    auto operator<=>(const Large&) const = default;
};

struct Row {
    Grade grade;
    Small small, out;
    std::optional<Large> large;
    double price;
    int day;
    bool keep;
};

struct First {
    using State = Small;
    State lift(Small value) const { return value; }
    State combine(State earlier, State /*later*/) const { return earlier; }
    Small finish(State state) const { return state; }
};

struct Same {
    Small operator()(Small value, auto... /*more*/) const { return value; }
};

}  // namespace own

void use(std::vector<own::Row>& rows, std::vector<own::Small>& smalls, std::vector<std::optional<own::Large>>& larges) {
    using own::Row;
    const auto small = &Row::small;
    const auto large = &Row::large;
    const auto price = &Row::price;
    const ml::Query query{ml::partition_by(&Row::grade, small).order_by(&Row::day).frame(ml::trailing_range(3)),
                          ml::max(large),
                          ml::lag(small, 1, own::Small{}).into(&Row::out, own::Small{}),
                          ml::mode(small),
                          ml::aggregate(own::First{}, small).distinct().filter(&Row::keep),
                          ml::sum(ml::map(own::Same{}, ml::coalesce(ml::lag(small), small))),
                          ml::min_by(large, &Row::grade),
                          ml::first_value(large).order_by(ml::desc(small)),
                          ml::rank().order_by(&Row::grade),
                          ml::quantile_disc(&Row::grade, 0.5),
                          ml::collect_set(small),
                          ml::scan(own::Small{}, own::Same{}, small),
                          ml::corr(ml::nan_as_null(price), ml::ewma(price, 0.5))};
    static_cast<void>(ml::evaluate(query, rows));
    ml::Stream live{query};
    live.push_all(rows);
    live.push(rows[0]);
    static_cast<void>(live.peek(rows[0]));
    live.forget(own::Grade::low, own::Small{});

    const auto day = ml::field(rows, &Row::day);
    const auto window = ml::partition_by(smalls).order_by(ml::desc(larges));
    const auto moving = ml::rows_between(ml::preceding(day), ml::current_row);
    ml::evaluate(ml::sort_in_place(window, rows), ml::lead(larges, day, larges).into(larges));
    static_cast<void>(ml::evaluate(window.frame(moving), ml::median(day), ml::count(larges).distinct()));
    static_cast<void>(ml::evaluate(ml::partition_by(smalls), ml::aggregate(own::First{}, smalls)));
    static_cast<void>(ml::take(larges, ml::top_n(window, 1)));
    static_cast<void>(ml::coalesce({.threads = 2}, ml::map(own::Same{}, smalls, 1), own::Small{}));
    static_cast<void>(ml::show(ml::named("grade", ml::field(rows, &Row::grade))));
}
