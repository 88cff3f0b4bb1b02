// Helpers that take a column by value. Given a container, clang warns that the call outlives it; given anything that a
// call holds by value, it must not. Other compilers have no such warning.
#include <chrono>
#include <functional>
#include <span>
#include <vector>

#include <mullion/mullion.hpp>

#ifdef __clang__
#pragma clang diagnostic error "-Wreturn-stack-address"
#pragma clang diagnostic error "-Wdangling"
#elif defined(MISUSE)
#error "only clang finds the address of stack memory"
#endif

namespace ml = mullion;

std::vector<double> price;
const std::vector<double> volume;

auto before(auto x) { return ml::lag(x); }
auto total(auto x) { return ml::sum(x); }
auto smooth(auto x) { return ml::ewma(x, std::chrono::seconds{5}); }
auto against(auto x) { return ml::corr(volume, x); }
auto growth(auto x) { return ml::map(std::divides{}, x, ml::lag(x)); }
auto percent(auto x) { return 100 * (x / ml::lag(x) - 1); }
auto halved(auto x) { return ml::map(std::divides{}, x, 2); }
auto by_reference(const auto& x) { return ml::corr(x, x); }

#if MISUSE == 1  // MISUSE 1: address of stack memory
auto misuse = before(price);
#elif MISUSE == 2  // MISUSE 2: address of stack memory
auto misuse = total(volume);
#elif MISUSE == 3  // MISUSE 3: address of stack memory
auto misuse = smooth(price);
#elif MISUSE == 4  // MISUSE 4: address of stack memory
auto misuse = against(price);
#elif MISUSE == 5  // MISUSE 5: address of stack memory
auto misuse = growth(price);
#elif MISUSE == 6  // MISUSE 6: address of stack memory
auto misuse = percent(price);
#else
struct Bar {
    double close;
};

auto each(const auto& x) { return std::tuple(before(x), total(x), smooth(x), against(x), growth(x), percent(x)); }
auto twin_1 = each(std::span(price));
auto twin_2 = each(ml::lag(price));
auto twin_3 = each(&Bar::close);
auto twin_4 = each(ml::nan_as_null(price));
auto twin_5 = std::tuple(halved(price), by_reference(price));

auto moved_in(ml::Column<double> x) { return ml::lag(std::move(x)); }
auto evaluated(std::vector<double> x) { return ml::evaluate(ml::order_by(x), ml::lag(x)); }
#endif
