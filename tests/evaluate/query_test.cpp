// Columns with no container, `Query`, and `map` and `coalesce` with scalars and options.
#include <cmath>
#include <cstdint>
#include <deque>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "oracle/counting_resource.hpp"
#include "oracle/harness.hpp"

using namespace harness;

namespace {

struct Keyed {
    std::int64_t group = 0;
    std::optional<std::int64_t> key;
};

struct Measured {
    std::optional<double> x;
    std::int64_t back = 0;
    bool keep = false;
};

struct Record : Keyed, Measured {
    std::string label;

    double half() const { return x.value_or(not_a_number) / 2; }
};

std::vector<Record> records_of(const Shape& shape) {
    Random random{shape.rows};
    const auto x = random.with_nulls(random.quarters(shape.rows), shape.null_percent);
    return generate(shape.rows, [&](std::int64_t i) {
        const auto row = static_cast<std::size_t>(i);
        return Record{{shape.group[row], shape.key[row]},
                      {x[row], random.below(6), random.chance(70)},
                      std::string(20, static_cast<char>('a' + random.below(26)))};
    });
}

Values values_in(const std::vector<Record>& records, Value (*pick)(const Record&)) {
    Values values;
    for (const Record& record : records) values.push_back(pick(record));
    return values;
}

}  // namespace

TEST_CASE("A Query gives the oracle's answers from the fields of any rows") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        const auto key = shape.descending ? ml::desc(&Keyed::key) : ml::asc(&Keyed::key);
        const auto shout = ml::field([](const Record& record) { return record.label + "!"; });
        const ml::Query query{ml::partition_by(&Keyed::group)
                                  .order_by(shape.nulls_first ? key.nulls_first() : key.nulls_last())
                                  .frame(ml::trailing_range(&Measured::back)),
                              ml::sum(&Measured::x).filter(&Measured::keep), ml::lag(shout, 1, &Record::label),
                              ml::count(ml::nan_as_null(ml::field(&Record::half))).over(ml::trailing_rows(4))};

        const std::vector<Record> records = records_of(shape);
        const Values x = values_in(records, [](const Record& r) { return Value(r.x); });
        const Values keep = values_in(records, [](const Record& r) { return Value(r.keep); });
        const Values label = values_in(records, [](const Record& r) { return Value(r.label); });
        const Values loud = values_in(records, [](const Record& r) { return Value(r.label + "!"); });
        const oracle::Bound back{oracle::Bound::Kind::preceding,
                                 values_in(records, [](const Record& r) { return Value(r.back); }), true};
        const auto near = frames_of(shape.window, {oracle::Unit::range, back, this_row().oracle});
        const auto four = frames_of(shape.window, {oracle::Unit::rows, preceding(3).oracle, {}});
        CHECK_SILENT(under_each_setup([&](const ml::Options& options) {
            const auto [sums, labels, counts] = ml::evaluate(options, query, records);
            return difference(values_of(sums), oracle::sum(oracle::filter(near, keep), x)) +
                   difference(values_of(labels), oracle::shift(shape.window, loud, false, 1, false, label)) +
                   difference(values_of(counts), oracle::count(oracle::present(four, x)));
        }));
    }
}

TEST_CASE("One Query serves any container of its rows, or of rows derived from them") {
    const ml::Query query{ml::order_by(ml::input_order), ml::lag(&Keyed::group)};
    CHECK_COLUMN(ml::evaluate(query, std::vector<Keyed>{{4, {}}, {5, {}}}), {null, 4});
    CHECK_COLUMN(ml::evaluate(query, std::deque<Record>(3)), {null, 0, 0});
    const auto made = std::views::iota(1, 4) | std::views::transform([](int i) { return Keyed{i, {}}; });
    CHECK_COLUMN(ml::evaluate(query, made), {null, 1, 2});

    const ml::Query no_fields{ml::order_by(ml::input_order), ml::row_number()};
    CHECK_COLUMN(ml::evaluate(no_fields, std::vector<int>(2)), {1, 2});
}

TEST_CASE("map and coalesce of fields are calls, with the types of their eager twins") {
    std::vector<Record> records(3);
    records[0].x = 1.5;
    records[1].label = "b";
    records[2].back = 7;
    const auto scaled = [](double factor, double x, std::int64_t back) {
        return factor * x + static_cast<double>(back);
    };
    const auto tagged = [](const std::string& label, std::string_view tag) { return label + std::string(tag); };
    const ml::Query query{ml::whole_table(), ml::map(scaled, 2.0, &Record::x, &Record::back),
                          ml::map(tagged, &Record::label, "?"), ml::coalesce(&Record::x, &Record::back),
                          ml::coalesce(&Record::key, 9)};
    const auto results = ml::evaluate(query, records);
    static_assert(std::same_as<decltype(results), const std::tuple<ml::NullableColumn<double>, ml::Column<std::string>,
                                                                   ml::Column<double>, ml::Column<std::int64_t>>>);
    CHECK_COLUMN(std::get<0>(results), {3.0, null, null});
    CHECK_COLUMN(std::get<1>(results), {"?", "b?", "?"});
    CHECK_COLUMN(std::get<2>(results), {1.5, 0.0, 7.0});
    CHECK_COLUMN(std::get<3>(results), {9, 9, 9});
}

TEST_CASE("map takes scalars among its columns") {
    const Optionals<int> x{1, null, 3};
    int calls = 0;
    const auto line = [&calls, seen = 0](int slope, int value, double offset) mutable {
        calls = ++seen;
        return slope * value + offset;
    };
    CHECK_COLUMN(ml::map(line, 2, x, 0.5), {2.5, null, 6.5});
    CHECK(calls == 2);
    CHECK_COLUMN(ml::map(std::plus(), "#", std::vector<std::string>{"a", "b"}), {"#a", "#b"});
    CHECK_ERROR(ml::map(line, 2, x, std::vector{0.5}), length_mismatch, "map");
}

TEST_CASE("map, coalesce and take use the threads and memory of their options", "[threads]") {
    Random random{5};
    const auto x = random.with_nulls(random.integers(1001, 50), 20);
    const auto picks = random.integers(333, 1001);
    const auto text = [](std::int64_t value) { return std::to_string(value); };
    const ScopedTuning scope{scaled_tuning(5)};
    for (const int threads : {1, 3}) {
        oracle::CountingResource memory;
        const ml::Options options{.threads = threads, .memory = &memory};
        const auto doubled = ml::map(options, std::multiplies(), x, 2);
        CHECK(memory.live >= 1001 * sizeof(std::int64_t));
        CHECK_COLUMN(doubled, values_of(ml::map(std::multiplies(), x, 2)));
        CHECK_COLUMN(ml::map(options, text, x), values_of(ml::map(text, x)));
        CHECK_COLUMN(ml::coalesce(options, x, -1), values_of(ml::coalesce(x, -1)));
        CHECK_COLUMN(ml::take(options, x, picks), values_of(ml::take(x, picks)));
        CHECK_ERROR(ml::take(options, picks, picks), out_of_range, "take");
    }
}
