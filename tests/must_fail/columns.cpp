// Things that are not columns, or not columns that can be used that way, and then the twin of each, which compiles.
#include <cstdint>
#include <list>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <mullion/mullion.hpp>

namespace ml = mullion;

struct Point {
    int x, y;
};

std::vector<int> day;
std::vector<Point> points;
std::vector<std::uint8_t> bits;
std::list<int> linked;
std::string word;

#if MISUSE == 1  // MISUSE 1: a temporary container would die
auto misuse = ml::order_by(std::vector<int>{1, 2});
#elif MISUSE == 2   // MISUSE 2: a temporary container would die
auto misuse = ml::sum(std::vector<int>{1, 2});
#elif MISUSE == 3   // MISUSE 3: a temporary container would die
auto misuse = ml::field(std::vector<Point>(2), &Point::x);
#elif MISUSE == 4   // MISUSE 4: a temporary container would die
auto misuse = ml::order_by(std::vector<int>{1, 2} | std::views::reverse);
#elif MISUSE == 5   // MISUSE 5: a column must be a sized random-access range
auto misuse = ml::order_by(linked);
#elif MISUSE == 6   // MISUSE 6: text is a scalar
auto misuse = ml::order_by(word);
#elif MISUSE == 7   // MISUSE 7: must be ordered
auto misuse = ml::order_by(points);
#elif MISUSE == 8   // MISUSE 8: cannot move a read-only column
auto misuse = ml::sort_in_place(ml::order_by(std::as_const(day)));
#elif MISUSE == 9   // MISUSE 9: cannot move a read-only column
auto misuse = ml::sort_in_place(ml::order_by(day), std::span<const Point>{points});
#elif MISUSE == 10  // MISUSE 10: cannot move a read-only validity bitmap
auto misuse = ml::sort_in_place(ml::order_by(ml::nullable(day, std::as_const(bits).data())));
#elif MISUSE == 11  // MISUSE 11: a single value stands where a column is needed
auto misuse = ml::sum(1.5);
#elif MISUSE == 12  // MISUSE 12: a pointer has no length
auto misuse = ml::sum(day.data());
#elif MISUSE == 13  // MISUSE 13: this is not a column
auto misuse = ml::sum([](const auto& point) { return point.x; });
#elif MISUSE == 14  // MISUSE 14: cannot call f
auto misuse = ml::map([](int x) { return x; }, day, day);
#elif MISUSE == 15  // MISUSE 15: needs at least one column
auto misuse = ml::map(std::plus(), 1, 2);
#elif MISUSE == 16  // MISUSE 16: must return a value
auto misuse = ml::map([](int) {}, day);
#else
auto twin_1 = ml::order_by(std::span{day});
auto twin_2 = ml::sum(ml::coalesce(day, 0));
auto twin_3 = ml::field(points, &Point::x);
auto twin_4 = ml::order_by(day | std::views::reverse);
auto twin_5 = ml::order_by(day);
auto twin_6 = ml::order_by(std::span{&word, 1});
auto twin_7 = ml::lag(points);
auto twin_8 = ml::Partitioner{ml::order_by(std::as_const(day))};
auto twin_9 = ml::sort_in_place(ml::order_by(day), std::span<Point>{points});
auto twin_10 = ml::sort_in_place(ml::order_by(ml::nullable(day, bits.data())));
auto twin_11 = ml::map(std::plus(), day, 1.5);
auto twin_12 = ml::sum(std::span{day.data(), day.size()});
auto twin_13 = ml::sum(ml::field([](const Point& point) { return point.x; }));
auto twin_14 = ml::map([](int x, int y) { return x + y; }, day, day);
auto twin_15 = ml::map(std::plus(), 1, day);
auto twin_16 = ml::map([](int x) { return x; }, day);
#endif
