// sort_in_place: every column moves exactly once, and none moves if anything fails.
#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "oracle/counting_resource.hpp"
#include "oracle/harness.hpp"

using namespace harness;

namespace {

struct Trade {
    std::string symbol;
    int time;
    double price;
    std::unique_ptr<int> ticket;
};

std::vector<Trade> some_trades() {
    std::vector<Trade> trades;
    for (const int time : {3, 1, 4, 2}) trades.push_back({"ABC", time, time * 1.5, std::make_unique<int>(10 * time)});
    return trades;
}

/// Columns of several kinds, each row of which can be recognised.
struct Table {
    explicit Table(const Shape& shape) : group(shape.group), key(shape.key), id(row_ids(shape.rows)) {
        for (const std::int64_t row : id) {
            note.push_back("a note too long to stay inline, on row " + std::to_string(row));
            odd.push_back(row % 2 == 1);
        }
    }

    auto sort(const ml::Options& options, const Shape& shape) {
        const auto spec = ml::partition_by(group).order_by(directed(key, shape.descending, shape.nulls_first));
        return ml::sort_in_place(options, spec, id, note, odd);
    }

    bool has_whole_rows_of(const Table& original) const {
        for (std::size_t row = 0; row < id.size(); ++row) {
            const auto from = static_cast<std::size_t>(id[row]);
            if (group[row] != original.group[from] || key[row] != original.key[from]) return false;
            if (note[row] != original.note[from] || odd[row] != original.odd[from]) return false;
        }
        return true;
    }

    std::vector<std::int64_t> group;
    Optionals<std::int64_t> key;
    std::vector<std::int64_t> id;
    std::deque<std::string> note;
    std::vector<bool> odd;
};

}  // namespace

TEST_CASE("sort_in_place puts whole rows in window order, and results follow the rows as they now stand") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        const Table original{shape};
        const auto near = between<oracle::Unit::range>(preceding(3), current_row());
        const Values ranks = oracle::rank(shape.window);
        const Values prints = fingerprints(frames_of(shape.window, near.oracle), values_of(original.id));
        CHECK_SILENT(under_each_setup([&](const ml::Options& options) -> std::string {
            Table table = original;
            const auto parts = table.sort(options, shape);
            const Rows from(table.id.begin(), table.id.end());
            if (!is_concatenation(from, shape.window.partitions)) return "the wrong order";
            if (!table.has_whole_rows_of(original)) return "rows are torn";
            if (rows_of(parts.order()) != Rows(original.id.begin(), original.id.end())) return "order() is no identity";
            std::size_t count = 0;
            for (const auto part : parts.partitions()) {
                if (part.size() != shape.window.partition_of(from.at(part.offset())).size()) return "a wrong partition";
                ++count;
            }
            if (count != shape.window.partitions.size()) return "partitions are missing";

            const auto moved = [&](const Values& values) {
                return oracle::for_each_row(from.size(), [&](std::size_t row) { return values[from[row]]; });
            };
            const auto [rank, print] =
                ml::evaluate(options, parts, ml::rank(), ml::aggregate(Fingerprint{}, table.id).over(near.library));
            return difference(values_of(rank), moved(ranks)) + difference(values_of(print), moved(prints));
        }));
    }
}

TEST_CASE("A column moves once however often, and by whatever name, it is given") {
    std::vector<int> key{3, 1, 4, 2};
    std::vector<double> x{0.3, not_a_number, 0.4, 0.2};
    ml::sort_in_place(ml::order_by(key, ml::desc(key)), key, std::span{key}, x, ml::nan_as_null(x), x);
    CHECK_COLUMN(key, {1, 2, 3, 4});
    CHECK_COLUMN(x, {not_a_number, 0.2, 0.3, 0.4});

    std::vector<bool> flag{true, false, true, false};
    std::deque<int> queue{1, 2, 3, 4};
    ml::sort_in_place(ml::order_by(flag, ml::desc(queue)), flag, queue);
    CHECK_COLUMN(flag, {0, 0, 1, 1});
    CHECK_COLUMN(queue, {4, 2, 3, 1});
}

TEST_CASE("Spans of one buffer are different columns, and may not overlap") {
    std::vector<int> buffer{-1, 3, 1, 2, 30, 10, 20, -2};
    ml::sort_in_place(ml::order_by(std::span{buffer}.subspan(1, 3)), std::span{buffer}.subspan(4, 3));
    CHECK_COLUMN(buffer, {-1, 1, 2, 3, 10, 20, 30, -2});
    const std::span all{buffer};
    CHECK_ERROR(ml::sort_in_place(ml::order_by(ml::desc(all.first(4))), all.subspan(2, 4)), invalid_argument,
                "overlap");
    CHECK_COLUMN(buffer, {-1, 1, 2, 3, 10, 20, 30, -2});
}

TEST_CASE("A field moves its whole structs, once") {
    auto trades = some_trades();
    const auto price = ml::field(trades, &Trade::price);
    const auto symbol = ml::field(trades, [](const Trade& trade) { return trade.symbol + "!"; });
    const auto parts =
        ml::sort_in_place(ml::partition_by(symbol).order_by(ml::field(trades, &Trade::time)), price, trades);
    CHECK_COLUMN(ml::map([](const Trade& trade) { return *trade.ticket; }, trades), {10, 20, 30, 40});
    CHECK_COLUMN(ml::evaluate(parts, ml::sum(price)), {1.5, 4.5, 9.0, 15.0});
}

TEST_CASE("A bitmap moves with its values, and the bits around it stay") {
    for (const std::size_t offset : {0U, 3U, 8U, 13U}) {
        INFO("offset " << offset);
        constexpr std::size_t rows = 70;
        Random random{offset};
        const auto before = generate(12, [&](std::int64_t) { return static_cast<std::uint8_t>(random.bits()); });
        const auto bit = [](const std::vector<std::uint8_t>& bits, std::size_t i) { return bits[i / 8] >> i % 8 & 1; };
        CHECK_SILENT(under_each_setup([&](const ml::Options& options) -> std::string {
            auto bits = before;
            auto key = random.integers(rows, 20), id = row_ids(rows), twin = id;
            ml::sort_in_place(options, ml::order_by(key), ml::nullable(id, bits.data(), offset),
                              ml::nullable(twin, bits.data(), offset));
            if (!std::is_sorted(key.begin(), key.end()) || id != twin) return "the values are out of order";
            for (std::size_t i = 0; i < 8 * bits.size(); ++i) {
                const bool inside = i >= offset && i < offset + rows;
                const std::size_t from = inside ? offset + static_cast<std::size_t>(id[i - offset]) : i;
                if (bit(bits, i) != bit(before, from)) return "bit " + std::to_string(i) + " is wrong";
            }
            return "";
        }));
    }
}

TEST_CASE("The offsets of the window's frame move too") {
    std::vector<int> key{3, 1, 2}, reach{2, 0, 0};
    const auto parts =
        ml::sort_in_place(ml::order_by(key).frame(ml::rows_between(ml::preceding(reach), ml::current_row)));
    CHECK_COLUMN(reach, {0, 0, 2});
    CHECK_COLUMN(ml::evaluate(parts, ml::count()), {1, 1, 3});
}

TEST_CASE("Earlier results can be sorted in place") {
    std::vector<int> key{3, 1, 2};
    const std::vector<std::string> name{"c", "a", "b"};
    auto [rank, before] = ml::evaluate(ml::order_by(key), ml::rank(), ml::lag(name));
    CHECK(before.values()[0] == "b");
    ml::sort_in_place(ml::order_by(key), rank, before);
    CHECK_COLUMN(rank, {1, 2, 3});
    CHECK_COLUMN(before, {null, "a", "b"});
    CHECK(before.values()[2] == "b");
}

TEST_CASE("After sorting by descending input_order, the rows stand in window order") {
    std::vector<int> x{1, 2, 3};
    const auto parts = ml::sort_in_place(ml::order_by(ml::desc(ml::input_order)), x);
    CHECK_COLUMN(x, {3, 2, 1});
    CHECK_COLUMN(ml::evaluate(parts, ml::lag(x)), {null, 3, 2});
}

TEST_CASE("Running out of memory at any allocation leaves the columns as they were") {
    const Shape& shape = shapes().front();
    const Table original{shape};
    CHECK_SILENT(under_each_setup([&](ml::Options options) -> std::string {
        for (std::size_t refused = 0;; ++refused) {
            oracle::CountingResource memory;
            memory.refuse = refused;
            options.memory = &memory;
            Table table = original;
            try {
                table.sort(options, shape);
                return refused > 0 && memory.requests == refused ? "" : "no allocation failed";
            } catch (const std::bad_alloc&) {
                if (table.id != original.id || !table.has_whole_rows_of(original)) return "rows have moved";
                if (memory.live != 0) return "memory is still held";
            }
        }
    }));
}

TEST_CASE("Any other error comes before anything has moved") {
    auto trades = some_trades();
    std::vector<int> key{3, 1, 4, 2}, x{1, 2, 3, 4}, too_short{1, 2, 3};
    CHECK_ERROR(ml::sort_in_place(ml::order_by(key), x, too_short), length_mismatch, "3", "4");
    const auto unreadable = ml::field(trades, [](const Trade& trade) {
        return trade.time == 2 ? throw std::domain_error{"unreadable"} : trade.time;
    });
    CHECK_THROWS_AS(ml::sort_in_place(ml::order_by(key, unreadable), x), std::domain_error);
    CHECK_COLUMN(key, {3, 1, 4, 2});
    CHECK_COLUMN(x, {1, 2, 3, 4});
    CHECK_COLUMN(ml::map(&Trade::time, trades), {3, 1, 4, 2});
}
