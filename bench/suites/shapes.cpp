// Ordinary data that could break a fast path, each shape beside a counterpart that differs only in being easy.
#include <mullion/mullion.hpp>

#include "support/data.hpp"
#include "support/suite.hpp"

#include <array>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace {

using namespace bench;

class Shapes {
public:
    explicit Shapes(Suite& suite)
        : suite_(suite),
          table_(suite.table("Awkward shapes on " + with_commas(suite.rows()) + " rows, in ns a row",
                             {"Shape, against its counterpart", "Awkward", "Ordinary", "Times the cost"})) {}

    /// Starts a group, which is the first part of its cases' names. `compute` returns a result column.
    void ordinary(const std::string& group, const std::string& description, auto compute) {
        group_ = group;
        counterpart_ = description;
        ordinary_ = add("ordinary", compute);
    }

    void awkward(const std::string& name, const std::string& description, auto compute,
                 std::optional<Target> target = at_most(3)) {
        const Figure cost = add(name, compute);
        table_.row(description + ", against " + counterpart_, {cost, ordinary_, cost / ordinary_}, target);
    }

private:
    Figure add(const std::string& name, auto compute) {
        const auto job = [=](const ml::Options&) { return answer(compute()); };
        return suite_.add({.name = group_ + '/' + name, .job = job, .group = group_}).ns_per_row;
    }

    Suite& suite_;
    Table& table_;
    std::string group_;
    std::string counterpart_;
    Figure ordinary_;
};

auto last_rows(int count) { return ml::rows_between(ml::preceding(count - 1), ml::current_row); }

auto rank_by(const auto& order) { return ml::evaluate(ml::order_by(order), ml::rank()); }

auto running_sum(Events e, const auto& partition, const auto& order) {
    return ml::evaluate(ml::partition_by(partition).order_by(order), ml::sum(e.amount()).over(ml::running));
}

auto group_sum(Events e, const auto& partition) {
    return ml::evaluate(ml::partition_by(partition), ml::sum(e.amount()));
}

auto in_time_order(Events e, const auto& function) { return ml::evaluate(ml::order_by(e.ts()), function); }

/// Each number below the row count once, far from its neighbours: the multiplier is a prime above any row count.
const std::vector<std::int32_t>& unique_ids(Events e) {
    return e.column("unique_ids", [rows = e.rows()](Random&, std::uint64_t row) {
        return static_cast<std::int32_t>(row * 2'654'435'761 % rows);
    });
}

const auto& nanoseconds(Events e) {
    return e.column("ns",
                    [](Random& random, std::size_t) { return random.time_within<std::chrono::nanoseconds>(year); });
}

using Uuid = std::array<std::uint64_t, 2>;

const std::vector<Uuid>& uuids(Events e, std::size_t rows_each) {
    const Events groups(e.groups_of(rows_each));
    const auto& distinct = groups.column("uuids", [](Random& random, std::size_t) { return Uuid{random(), random()}; });
    return e.column("uuid", [&](Random& random, std::size_t) { return distinct[random() % distinct.size()]; });
}

std::string to_text(Uuid uuid) {
    std::string text;
    for (std::size_t digit = 0; digit < 32; ++digit) {
        if (digit == 8 || digit == 12 || digit == 16 || digit == 20) text += '-';
        text += "0123456789abcdef"[(uuid[digit / 16] >> (4 * (digit % 16))) % 16];
    }
    return text;
}

const std::vector<std::string>& urls(Events e) {
    const std::string shared = "https://example.org/" + std::string(79, 'p') + '/';
    return e.column("urls",
                    [&, &ids = unique_ids(e)](Random&, std::size_t row) { return shared + std::to_string(ids[row]); });
}

void uneven_order_keys(Shapes& shapes, Events e) {
    shapes.ordinary("order", "a year's timestamps", [e] { return rank_by(e.ts()); });
    shapes.awkward("outlier", "One day's timestamps and one at 1970", [e] {
        return rank_by(e.column("outlier", [middle = e.rows() / 2](Random& random, std::size_t row) {
            return row == middle ? Timestamp{} : random.time_within(std::chrono::days{1});
        }));
    });
    shapes.awkward("normal", "Normal doubles", [e] { return rank_by(e.rating()); });
    shapes.awkward("reversed", "Reverse-sorted keys with ties", [e] {
        return rank_by(e.column("reversed", [rows = e.rows()](Random&, std::size_t row) {
            return first_day + std::chrono::microseconds{(rows - row) / 10};
        }));
    });
    shapes.awkward("equal", "All keys equal",
                   [e] { return rank_by(e.column("equal", [](Random&, std::size_t) { return first_day; })); });
}

void uneven_and_wide_keys(Shapes& shapes, Events e) {
    shapes.ordinary("keys", "`running`", [e] { return running_sum(e, e.usr(), e.ts()); });
    shapes.awkward("zipf", "Zipf partition keys", [e] {
        const auto& key = e.column("zipf", [groups = e.groups_of(100)](Random& random, std::size_t) {
            return static_cast<std::int32_t>(std::pow(groups, random.uniform()));
        });
        return running_sum(e, key, e.ts());
    });
    shapes.awkward("singletons", "Every row its own partition", [e] { return running_sum(e, unique_ids(e), e.ts()); });
    shapes.awkward("uuid", "128-bit UUID partition and nanosecond order",
                   [e] { return running_sum(e, uuids(e, 100), nanoseconds(e)); });
    shapes.awkward("all_of_int64", "A nullable order key spanning all of `int64`", [e] {
        const auto& key = e.column("int64", [](Random& random, std::size_t row) {
            return row < 2 ? std::array{INT64_MIN, INT64_MAX}[row] : static_cast<std::int64_t>(random());
        });
        return running_sum(e, e.usr(), ml::nullable(key, e.rated().data()));
    });
}

void text_keys(Shapes& shapes, Events e) {
    shapes.ordinary("text", "short text keys", [e] { return running_sum(e, e.sku(), e.ts()); });
    shapes.awkward("uuid", "UUID text partition and nanosecond order", [e] {
        const auto& key =
            e.column("uuid_text", [&ids = uuids(e, 1000)](Random&, std::size_t row) { return to_text(ids[row]); });
        return running_sum(e, key, nanoseconds(e));
    });
    // The target for unique long text is the faster peer, so the race judges it.
    shapes.awkward(
        "url_partition", "Unique URLs as the partition key", [e] { return running_sum(e, urls(e), e.ts()); },
        std::nullopt);
    shapes.awkward(
        "url_order", "Unique URLs as the order key", [e] { return running_sum(e, e.store(), urls(e)); }, std::nullopt);
}

void sparse_ids(Shapes& shapes, Events e) {
    const auto sum_by_multiples = [e](std::size_t groups, std::int64_t step) {
        return [=] {
            const auto id = [=](Random& random, std::size_t) { return step * random.below(groups); };
            return group_sum(e, e.column("step " + std::to_string(step), id));
        };
    };
    shapes.ordinary("two_ids", "`{0, 1}`", sum_by_multiples(2, 1));
    shapes.awkward("far_apart", "Ids `{0, 4e9}`", sum_by_multiples(2, 4'000'000'000));
    shapes.ordinary("ids", "ids `i`", sum_by_multiples(e.groups_of(100), 1));
    shapes.awkward("shifted", "Ids `i << 32`", sum_by_multiples(e.groups_of(100), std::int64_t{1} << 32));
}

void wide_frames(Shapes& shapes, Events e) {
    const auto sum_over = [e](auto frame) { return [=] { return in_time_order(e, ml::sum(e.amount()).over(frame)); }; };
    shapes.ordinary("frame", "100 rows", sum_over(last_rows(100)));
    shapes.awkward("wide", "One partition with a 500,000-row frame", sum_over(last_rows(500'000)));
    shapes.awkward("to_the_end", "`current_row .. unbounded_following`",
                   sum_over(ml::rows_between(ml::current_row, ml::unbounded_following)));

    const auto median_over = [e](auto frame) {
        return [=] { return in_time_order(e, ml::median(e.amount()).over(frame)); };
    };
    shapes.ordinary("median", "101 rows", median_over(last_rows(101)));
    shapes.awkward("running", "A running median", median_over(ml::running));
}

void huge_peer_groups(Shapes& shapes, Events e) {
    const auto flag = [e]() -> const auto& {
        return e.column("flag", [](Random& random, std::size_t) { return random.uniform() < 0.5; });
    };
    const auto cume_dist_by = [](const auto& key) { return ml::evaluate(ml::order_by(key), ml::cume_dist()); };
    shapes.ordinary("cume_dist", "an amount", [=] { return cume_dist_by(e.amount()); });
    shapes.awkward("bool", "`cume_dist` by a bool", [=] { return cume_dist_by(flag()); });

    const auto sum_without_ties_by = [e](const auto& key) {
        const auto frame = ml::range_between(ml::unbounded_preceding, ml::current_row).exclude(ml::Exclude::ties);
        return ml::evaluate(ml::order_by(key), ml::sum(e.amount()).over(frame));
    };
    shapes.ordinary("exclude_ties", "5,000 groups", [=] { return sum_without_ties_by(e.item()); });
    shapes.awkward("bool", "`Exclude::ties` with two huge peer groups", [=] { return sum_without_ties_by(flag()); });
}

void rescans(Shapes& shapes, Events e) {
    const auto last_valid = [e](const std::vector<std::uint8_t>& validity) {
        return in_time_order(e, ml::lag(ml::nullable(e.amount(), validity.data())).ignore_nulls());
    };
    shapes.ordinary("ignore_nulls", "10%", [=] { return last_valid(e.rated()); });
    shapes.awkward("sparse", "`lag(x).ignore_nulls()` with 99.99% nulls",
                   [=] { return last_valid(e.validity("sparse", 0.9999)); });

    const auto mode_of = [e](const auto& values) { return in_time_order(e, ml::mode(values).over(last_rows(1000))); };
    shapes.ordinary("mode", "100 values", [=] { return mode_of(e.store()); });
    shapes.awkward("all_distinct", "`mode` of all-distinct values", [=] { return mode_of(unique_ids(e)); });
}

void one_long_value(Shapes& shapes, Events e) {
    const auto running_max = [e](const std::vector<std::string>& text) {
        return ml::evaluate(ml::partition_by(e.store()).order_by(e.ts()), ml::max(text).over(ml::running));
    };
    shapes.ordinary("text_max", "short values alone", [=] { return running_max(e.sku()); });
    shapes.awkward("megabyte", "`max` of text holding one 1 MB value", [=] {
        return running_max(e.column("megabyte", [&sku = e.sku()](Random&, std::size_t row) {
            return row == 0 ? std::string(1'000'000, 'z') : sku[row];
        }));
    });
}

void describe(Suite& suite) {
    Shapes shapes(suite);
    for (const auto add : {uneven_order_keys, uneven_and_wide_keys, text_keys, sparse_ids, wide_frames,
                           huge_peer_groups, rescans, one_long_value}) {
        add(shapes, Events(suite.rows()));
    }
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
