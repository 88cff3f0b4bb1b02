// What `save` writes and what `load` refuses. That every call goes on with the same bits is checked by replay.hpp.
#include <array>
#include <chrono>
#include <cstdint>
#include <limits>
#include <new>
#include <sstream>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "oracle/counting_resource.hpp"
#include "stream/forge.hpp"
#include "stream/replay.hpp"

using namespace replay;
using namespace std::chrono_literals;

namespace {

struct Quote {
    std::string symbol;
    std::int64_t time;
    double bid;
};

const auto by_quote = ml::partition_by(&Quote::symbol).order_by(&Quote::time);

auto quote_features(int width = 3, double q = 0.5, double scale = 2) {
    return ml::Query{by_quote, ml::avg(ml::col(&Quote::bid) * scale).over(ml::trailing_rows(width)),
                     ml::quantile_cont(&Quote::bid, q).over(ml::trailing_range(9).exclude(ml::Exclude::ties))};
}

auto warmed_up(int rows, const ml::Options& options = {}) {
    ml::Stream live{options, quote_features()};
    for (int i = 0; i < rows; ++i)
        live.push({std::string(20, 's') + std::to_string(i % (rows / 4 + 1)), i / 2, i * 0.1});
    return live;
}

template <class T>
struct Holder {
    T value;
};

template <class T>
auto last_of() {
    return ml::Stream{ml::Query{ml::order_by(ml::input_order), ml::lag(&Holder<T>::value)}};
}

/// `value`, saved as a `From` and loaded as a `To`.
template <class To, class From>
To carried(const From& value) {
    auto from = last_of<From>();
    auto to = last_of<To>();
    from.push({value});
    restore(to, saved(from));
    return to.push({}).value();
}

struct Tree {
    std::pair<std::string, std::chrono::year_month_day> name;
    std::tuple<std::optional<std::vector<bool>>, std::array<ml::Exclude, 2>, std::chrono::weekday> rest;
    std::vector<Tree> branches;

    bool operator==(const Tree&) const = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(name, rest);
        archive(branches);
    }
};

}  // namespace

TEST_CASE("A checkpoint has the documented form, and other data may follow it") {
    ml::Stream live{ml::Query{by_quote, ml::sum(&Quote::bid).over(ml::running)}};
    live.push({"AB", 300, 1.5});
    const std::string description =
        "#1 partition_by(field text) order_by(field integer) asc nulls_first\n"
        "#2 sum(field real) over #1 rows unbounded_preceding to current_row\n"
        "#3 result #2\n";
    using namespace std::string_literals;
    const std::string contents = "\4test"s + static_cast<char>(description.size()) + description +
                                 "\1\1\2AB\xd1\x2c\1\1\1\xf0\0\0\0\0\0\0\xf8\x3f"s;
    CHECK(forge::opened(saved(live)) == contents);
    CHECK(saved(live) == forge::sealed(contents));

    std::istringstream in{forge::sealed(contents, 1, 3) + "more"};
    live.clear();
    live.load(in, "test");
    CHECK(live.push({"AB", 300, 1}) == 2.5);
    CHECK(in.get() == 'm');
}

TEST_CASE("A checkpoint of another query, label or version is refused") {
    const std::string file = saved(warmed_up(8));
    const auto load = [&](const auto& query) {
        ml::Stream other{query};
        restore(other, file);
    };
    CHECK_ERROR(load(quote_features(4)), bad_checkpoint, "another query", "preceding 2", "preceding 3");
    CHECK_ERROR(load(quote_features(3, 0.25)), bad_checkpoint, "another query", "q 0.25");
    CHECK_ERROR(load(quote_features(3, 0.5, 3)), bad_checkpoint, "another query", "constant real 3");

    const auto high = ml::max(&Quote::bid).over(ml::trailing_rows(3));
    ml::Stream counted{ml::Query{by_quote, high.min_periods(0)}};
    CHECK_ERROR(restore(counted, saved(ml::Stream{ml::Query{by_quote, high}})), bad_checkpoint, "min_periods 0");

    auto live = warmed_up(0);
    std::istringstream in{file};
    CHECK_ERROR(live.load(in, "other"), bad_checkpoint, "label \"test\"", "\"other\"");
    CHECK_ERROR(restore(live, forge::sealed(forge::opened(file), 2)), bad_checkpoint, "version 2");
    CHECK_ERROR(restore(live, "symbol,time,bid\n"), bad_checkpoint, "no checkpoint");
    CHECK_ERROR(restore(live, forge::sealed(forge::opened(file) + '\0')), bad_checkpoint, "damaged");
}

TEST_CASE("Every truncation and flipped byte of a checkpoint is refused, and changes nothing") {
    const std::string file = saved(warmed_up(8));
    auto live = warmed_up(5);
    const std::string before = saved(live);
    for (std::size_t at = 0; at < file.size(); ++at) {
        CHECK_ERROR(restore(live, file.substr(0, at)), bad_checkpoint, "cut short");
        for (const int bits : {0x01, 0x80, 0xff}) {
            std::string flipped = file;
            flipped[at] = static_cast<char>(flipped[at] ^ bits);
            CHECK_ERROR(restore(live, flipped), bad_checkpoint, "damaged");
        }
    }
    CHECK(saved(live) == before);
}

TEST_CASE("A load that runs out of memory changes nothing, and no length is trusted") {
    const std::string file = saved(warmed_up(12));
    oracle::CountingResource memory;
    auto live = warmed_up(5, {.memory = &memory});
    const std::string before = saved(live);
    const std::size_t held = memory.live;
    std::size_t refusals = 0;
    for (;; ++refusals) {
        memory.refuse = memory.requests + refusals;
        try {
            restore(live, file);
            break;
        } catch (const std::bad_alloc&) {
            if (saved(live) != before || memory.live != held) FAIL("a change after request " << refusals);
        }
    }
    memory.refuse = std::numeric_limits<std::size_t>::max();
    CHECK(refusals > 20);
    CHECK(saved(live) == file);

    CHECK_ERROR(restore(live, forge::with_state(file, 1, highest, highest)), bad_checkpoint, "damaged");
    CHECK_ERROR(restore(live, forge::with_state(file, 1, 1, 0, 0, 1, 2'000'000'000, 0)), bad_checkpoint, "damaged");
    CHECK(memory.peak < 20'000);
}

TEST_CASE("Saving takes no second copy of the state, and reports a failing ostream") {
    oracle::CountingResource memory;
    auto live = warmed_up(4000, {.memory = &memory});
    const std::size_t held = memory.peak = memory.live;
    const std::string file = saved(live);
    CHECK(memory.peak - held < 4000);
    CHECK(file.size() > std::size_t{3} * 16'384);
    restore(live, file);
    CHECK(saved(live) == file);

    std::stringbuf read_only{std::ios::in};
    for (const auto exceptions : {std::ios::goodbit, std::ios::badbit}) {
        std::ostream out{&read_only};
        out.exceptions(exceptions);
        CHECK_ERROR(live.save(out, "test"), bad_checkpoint, "could not be written");
    }
    std::istringstream in{file.substr(0, 20'000)};
    in.exceptions(std::ios::failbit);
    CHECK_ERROR(live.load(in, "test"), bad_checkpoint, "cut short");
}

TEST_CASE("A checkpoint records kinds and units but no widths, and refuses a value that does not fit") {
    CHECK(carried<std::int16_t>(std::int64_t{-32'768}) == -32'768);
    CHECK(carried<std::int64_t>(lowest) == lowest);
    CHECK_ERROR(carried<std::int16_t>(std::int64_t{32'768}), bad_checkpoint, "does not fit");
    CHECK_ERROR(carried<std::uint64_t>(std::int64_t{-1}), bad_checkpoint, "does not fit");
    CHECK(carried<float>(0.25) == 0.25F);
    CHECK_ERROR(carried<float>(0.1), bad_checkpoint, "does not fit");
    CHECK_ERROR(carried<double>(std::int64_t{1}), bad_checkpoint, "another query");
    for (const long double value :
         {0.1L, -std::numeric_limits<long double>::max(), std::numeric_limits<long double>::denorm_min()})
        CHECK(carried<long double>(value) == value);
    CHECK(carried<std::chrono::duration<std::int16_t>>(7s) == 7s);
    CHECK_ERROR(carried<std::chrono::milliseconds>(7s), bad_checkpoint, "another query", "1 1000");

    using namespace std::chrono;
    const Tree leaf{{"leaf", 2024y / 2 / 30}, {{{true, false}}, {ml::Exclude::ties}, Friday}, {}};
    const Tree tree{{std::string(40, '\0'), -5y / 1 / 1}, {}, {leaf, leaf}};
    CHECK(carried<Tree>(tree) == tree);
}

TEST_CASE("A statistic goes on from a column of another width") {
    const auto spread = []<class T>(T /*width*/) {
        return ml::Stream{ml::Query{ml::order_by(ml::input_order), ml::var_samp(&Holder<T>::value)}};
    };
    auto narrow = spread(std::int32_t{});
    auto wide = spread(std::int64_t{});
    for (int i = 0; i < 500; ++i) narrow.push({i == 0 ? 0 : 1000 + i % 3});  // Its pivot moves to a fraction.
    restore(wide, saved(narrow));
    CHECK_SILENT(difference({wide.push({7})}, {narrow.push({7})}));
    restore(narrow, saved(wide));
    CHECK_SILENT(difference({wide.push({9})}, {narrow.push({9})}));
}
