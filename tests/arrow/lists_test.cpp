// The lists of collect_list and collect_set leave as Arrow lists, and can be shown.
#include <mullion/show.hpp>
#include <mullion/sql.hpp>

#include "arrow/support.hpp"

#include <cstdint>
#include <string>
#include <vector>

using namespace arrow_test;

TEST_CASE("Computed lists export as Arrow lists that own their values") {
    std::vector<std::optional<std::string>> page{std::nullopt, "a", "bc"};
    const ml::Table table = ml::Table{}.add("page", page);
    const ml::Table paths =
        ml::select(table, "lag(collect_list(page) over (order by input_order), -1) over () as path");
    page.assign(3, "gone");
    CHECK_THAT(ml::show(paths), ContainsSubstring("[a, bc]") && ContainsSubstring("NULL"));

    const Export exported(paths);
    const ArrowSchema& field = *exported.schema.children[0];
    CHECK(std::string(field.format) + field.children[0]->format == "+lu");
    const ArrowArray& array = *exported.rows.children[0];
    const auto* offsets = static_cast<const std::int32_t*>(array.buffers[1]);
    CHECK((std::vector(offsets, offsets + 4) == std::vector<std::int32_t>{0, 1, 3, 3}));
    CHECK(array.null_count == 1);
    CHECK(std::string(static_cast<const char*>(array.children[0]->buffers[2]), 4) == "aabc");
}

TEST_CASE("Lists with no values, and no lists, keep their type in Arrow") {
    const std::vector<double> x{1, 2};
    const ml::Table table = ml::Table{}.add("x", x);
    const ml::Table empty = ml::select(table, "collect_set(x) filter (where false) over () as none");
    CHECK(Export(empty).rows.children[0]->children[0]->length == 0);
    CHECK(ml::select(round_trip(empty), "size(none)").column<int>(0).back() == 0);
    CHECK(round_trip(ml::select(table, "collect_set(x) over () where false")).type_name(0) ==
          round_trip(empty).type_name(0));
}

TEST_CASE("Lists that rows share are refused where Arrow would need them spelled out past the limit") {
    const std::vector<int> x(30'000);
    const ml::Table shared = ml::select(ml::Table{}.add("x", x), "collect_list(x) over () as everything");
    CHECK_THROWS_WITH(round_trip(shared), ContainsSubstring("everything would pass the limit"));
}
