// Callables and types that have no place in SQL, and then the twin of each, which compiles.
#include <mullion/sql/dialect.hpp>
#include <mullion/table/table.hpp>

#include <optional>
#include <vector>

namespace ml = mullion;

ml::Dialect dialect;
ml::Table table;

#if MISUSE == 1  // MISUSE 1: names its parameters' types
auto& misuse = dialect.define("f", [](auto x) { return x; });
#elif MISUSE == 2  // MISUSE 2: no optional is needed
auto& misuse = dialect.define("f", [](std::optional<int> x) { return x; });
#elif MISUSE == 3  // MISUSE 3: needs a result that is bool, a number, text or a chrono value
auto& misuse = dialect.define("f", [](int x) { return std::vector{x}; });
#elif MISUSE == 4  // MISUSE 4: needs a callable that is const
auto& misuse = dialect.define("f", [total = 0](int x) mutable { return total += x; });
#elif MISUSE == 5  // MISUSE 5: a list leaves through export_arrow()
auto misuse = table.column<std::vector<int>>("pages");
#else
auto& twin_1 = dialect.define("f", [](int x) { return x; });
auto& twin_2 = dialect.define("f", [](int x) { return std::optional{x}; });
auto& twin_3 = dialect.define("f", [total = 0](int x) { return total + x; });
auto twin_5 = table.column<int>("pages");
#endif
