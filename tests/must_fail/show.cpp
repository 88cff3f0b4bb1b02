// What show cannot print, and then the twin of each, which compiles.
#include <string>
#include <vector>

#include <mullion/show.hpp>

namespace ml = mullion;

struct Sale {
    std::string store;
    double amount;
};

std::vector<Sale> sales;
std::vector<double> amount;

#if MISUSE == 1  // MISUSE 1: needs a heading for each column
auto misuse = ml::show(amount, amount);
#elif MISUSE == 2  // MISUSE 2: needs a heading for each column
auto misuse = ml::show({.max_rows = 3}, ml::named("amount", amount), amount);
#elif MISUSE == 3  // MISUSE 3: cannot see the members of a struct
auto misuse = ml::show(sales);
#elif MISUSE == 4  // MISUSE 4: show its members by ml::field
auto misuse = ml::show(ml::named("sales", sales));
#else
auto twin_1 = ml::show(ml::named("a", amount), ml::named("b", amount));
auto twin_2 = ml::show({.max_rows = 3}, ml::named("a", amount), ml::named("b", amount));
auto twin_3 = ml::show(ml::named("store", ml::field(sales, &Sale::store)));
#endif
