// What types show that a stream cannot do, and then the twin of each, which compiles.
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include <mullion/stream.hpp>

namespace ml = mullion;

struct Trade {
    std::string symbol;
    int time;
    double price, average;
};

struct Quote {
    double bid;
};

template <class Text>
struct Last {
    Text symbol;

    void serialize(auto& archive) { archive(symbol); }
};

struct Lot {
    explicit Lot(double amount) : size(amount) {}

    double size;

    void serialize(auto& archive) { archive(size); }
};

constexpr auto last_lot = [](Lot /*before*/, double amount) { return Lot{amount}; };
constexpr auto trend = [](std::string_view before, double amount) { return amount > 0 ? "up" : before; };
constexpr auto latest = []<class State>(const State& /*before*/, const std::string& symbol) { return State{symbol}; };
constexpr const Quote* no_quote = nullptr;
const auto quote = ml::field([](const Trade& row) { return Quote{row.price}; });
constexpr auto price = &Trade::price;
const auto by_time = ml::partition_by(&Trade::symbol).order_by(&Trade::time);
const auto total = ml::sum(price).over(ml::running);
const Trade fixed{};
Trade trade;
std::vector<double> averages;

template <class Window, class Call>
auto stream(Window window, Call call) {
    return ml::Stream{ml::Query{window, call}};
}

void use() {
#if MISUSE == 1  // MISUSE 1: a Stream needs an ordered window
    stream(ml::partition_by(&Trade::symbol), total).push(trade);
#elif MISUSE == 2   // MISUSE 2: cannot use the default frame
    stream(by_time, ml::lag(ml::sum(price))).push(trade);
#elif MISUSE == 3   // MISUSE 3: a frame that reaches forward
    stream(by_time, ml::sum(price).over(ml::rows_between(ml::current_row, ml::following(1)))).push(trade);
#elif MISUSE == 4   // MISUSE 4: cannot take a frame's offset from a column
    stream(by_time, ml::sum(price).over(ml::trailing_range(&Trade::time))).push(trade);
#elif MISUSE == 5   // MISUSE 5: cannot take n from a column
    stream(by_time, ml::lag(price, &Trade::time)).push(trade);
#elif MISUSE == 6   // MISUSE 6: cannot interpolate()
    stream(by_time, ml::interpolate(price)).push(trade);
#elif MISUSE == 7   // MISUSE 7: count rows that have yet to arrive
    stream(by_time, ml::percent_rank()).push(trade);
#elif MISUSE == 8   // MISUSE 8: .into() takes a member of the row
    stream(by_time, total.into(averages, 0.0)).push(trade);
#elif MISUSE == 9   // MISUSE 9: so they cannot be const
    stream(by_time, total.into(&Trade::average, 0.0)).push(fixed);
#elif MISUSE == 10  // MISUSE 10: this row is not of the class
    stream(by_time, total).push(Quote{});
#elif MISUSE == 11  // MISUSE 11: one value for each partition key
    stream(by_time, total).forget("ACME", 1);
#elif MISUSE == 12  // MISUSE 12: a Stream is made from a Query
    ml::Stream{by_time, total}.push(trade);
#elif MISUSE == 13  // MISUSE 13: a value of the first order key's type
    stream(by_time, total).forget_before(2.5);
#elif MISUSE == 14  // MISUSE 14: of that key's type
    stream(ml::partition_by(&Trade::time).order_by(price), total).forget(2.5);
#elif MISUSE == 15  // MISUSE 15: cannot answer average_rank()
    stream(by_time, ml::average_rank()).push(trade);
#elif MISUSE == 16  // MISUSE 16: no key may hold a window function
    stream(by_time, ml::row_number().over(ml::order_by(total))).push(trade);
#elif MISUSE == 17  // MISUSE 17: of all windows to be of one type
    stream(by_time, ml::row_number().over(ml::order_by(price))).forget_before(2);
#elif MISUSE == 18  // MISUSE 18: a State that is given text must hold no view
    stream(by_time, ml::scan(std::string_view{}, latest, &Trade::symbol)).push(trade);
#elif MISUSE == 19  // MISUSE 19: nor hold it in a State that is given text
    stream(by_time, ml::scan(Last<std::string_view>{}, latest, &Trade::symbol)).push(trade);
#elif MISUSE == 20  // MISUSE 20: a Stream cannot save this type
    stream(by_time, ml::lag(quote)).save(std::cout, "quotes");
#elif MISUSE == 21  // MISUSE 21: a value with a view inside
    stream(by_time, ml::lag([](const Trade& row) { return std::pair(std::string_view{row.symbol}, 1); })).push(trade);
#elif MISUSE == 22  // MISUSE 22: must hold no view of its argument
    stream(by_time, ml::scan(no_quote, [](const Quote*, const Quote& now) { return &now; }, quote)).push(trade);
#elif MISUSE == 23  // MISUSE 23: needs a default window
    ml::Stream{ml::Query{total.over(by_time)}}.forget("ACME");
#elif MISUSE == 24  // MISUSE 24: give it a default constructor
    stream(by_time, ml::lag([](const Trade& row) { return Lot{row.price}; })).save(std::cout, "lots");
#elif MISUSE == 25  // MISUSE 25: a Stream cannot save this type
    stream(by_time, ml::scan(std::string_view{}, trend, price)).save(std::cout, "trends");
#else
    stream(by_time, ml::scan(Lot{0}, last_lot, price)).save(std::cout, "lots");
    stream(by_time, ml::scan(std::string_view{}, trend, price)).push(trade);
    stream(by_time, ml::row_number().over(ml::order_by(ml::col(&Trade::time)))).forget_before(2, 100);
    stream(by_time, ml::scan(Last<std::string>{}, latest, &Trade::symbol)).save(std::cout, "symbols");
    stream(by_time, ml::lag(quote)).push(trade);
    stream(by_time, ml::average_rank().order_by(price).over(ml::running)).push(trade);
    stream(by_time, ml::lag(total, 2)).push(fixed);
    stream(ml::order_by(ml::input_order), ml::sum(price)).push(trade);
    stream(by_time, ml::percent_rank().order_by(price).over(ml::trailing_range(5))).forget("ACME");
    stream(by_time, total.into(&Trade::average, 0.0)).push(trade);
    stream(by_time, total).forget_before(2);
    stream(ml::partition_by(&Trade::time).order_by(price), total).forget(2);
#endif
}
