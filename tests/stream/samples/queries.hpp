// The queries and rows of the sample checkpoints, which cover every kind of call. A release has written the files
// beside this one, so neither they nor these definitions may change: a new kind of call gets a new sample.
#pragma once

#include <chrono>
#include <cstdint>
#include <mullion/stream.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace samples {

namespace ml = mullion;

enum class Tier : std::uint8_t { low, high };

struct Sale {
    std::string shop;
    Tier tier;
    std::chrono::sys_seconds time;
    std::optional<double> price;
    double weight;
    std::int64_t units;
    std::optional<std::string> note;
    long of_any_width;
    std::chrono::sys_days day;
};

/// Each file holds the state after this many rows.
inline constexpr int rows_saved = 90;

/// Row `i`, the same on every machine. Times tie, and run from late in December past the end of February.
inline Sale sale(int i) {
    using namespace std::chrono;
    const int draw = (i * i * 7 + i * 3) % 23;
    const sys_seconds time = sys_days{2023y / December / 28} + hours{i / 4 * 71};
    return {i % 3 == 0 ? "north" : "a shop with a long name",
            draw % 2 == 0 ? Tier::low : Tier::high,
            time,
            i % 7 == 3 ? std::nullopt : std::optional{draw * 0.25 - 1.125},
            1 + i % 5 * 0.5,
            (draw - 9) * std::int64_t{1000},
            i % 5 == 1 ? std::nullopt : std::optional{std::string(static_cast<std::size_t>(draw), 'n')},
            i == 0 ? -900 : draw,
            floor<days>(time)};
}

struct Notes {
    struct State {
        std::string first;
        std::vector<std::pair<std::int32_t, bool>> lengths;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(first, lengths);
        }
    };

    static State lift(const std::string& note) { return {note, {{static_cast<std::int32_t>(note.size()), true}}}; }
    static State combine(State a, const State& b) {
        a.lengths.insert(a.lengths.end(), b.lengths.begin(), b.lengths.end());
        return a;
    }
    static std::string finish(const State& all) {
        std::string text = all.first;
        for (const auto& [length, seen] : all.lengths) text += seen ? std::to_string(length) : "?";
        return text;
    }
};

/// Calls `visit(name, query)` for each sample.
void for_each(const auto& visit) {
    using namespace std::chrono;
    constexpr auto price = &Sale::price;
    constexpr auto weight = &Sale::weight;
    constexpr auto units = &Sale::units;
    constexpr auto note = &Sale::note;
    const auto by_shop = ml::partition_by(&Sale::shop).order_by(&Sale::time);
    const auto recent = by_shop.frame(ml::trailing_rows(7));
    const auto dear = ml::col(price) > 1.0;

    visit("aggregates", ml::Query{recent,
                                  ml::count(),
                                  ml::count(price),
                                  ml::count_if(dear),
                                  ml::bool_or(dear),
                                  ml::sum(units),
                                  ml::avg(price),
                                  ml::avg(&Sale::time),
                                  ml::weighted_avg(price, weight),
                                  ml::wma(weight),
                                  ml::product(weight),
                                  ml::bit_xor(units),
                                  ml::stddev_samp(units),
                                  ml::kurtosis(price),
                                  ml::corr(price, weight),
                                  ml::regr_count(price, weight),
                                  ml::regr_avgx(price, weight),
                                  ml::max(price),
                                  ml::min(weight).min_periods(2),
                                  ml::min(note),
                                  ml::max_by(note, units),
                                  ml::max_position(weight),
                                  ml::aggregate(Notes{}, note)});

    visit("orders",
          ml::Query{recent, ml::median(price), ml::quantile_disc(note, 0.3), ml::mad(weight),
                    ml::mode(units).over(ml::running), ml::count(note).distinct(), ml::sum(price).distinct(),
                    ml::first_value(note).ignore_nulls(), ml::last_value(note).over(ml::running),
                    ml::nth_value(price, 2).order_by(ml::desc(units)), ml::percent_rank().order_by(price),
                    ml::collect_list(units), ml::collect_set(units), ml::string_agg(note, ", ").order_by(weight)});

    const auto floored = [](double balance, double change) { return balance + change > 0 ? balance + change : 0; };
    visit("series", ml::Query{by_shop, ml::row_number(), ml::rank(), ml::dense_rank(), ml::lag(note, 3).ignore_nulls(),
                              ml::lag(price, 40, -1.5), ml::session_number(80h), ml::ewma(price, 0.25),
                              ml::ewm_stddev(weight, 100h).recursive(), ml::scan(0.5, floored, price)});

    const auto total = ml::sum(price);
    const auto by_tier = ml::partition_by(&Sale::tier, dear).order_by(ml::desc(-ml::col(ml::input_order) * 0.5));
    visit("frames",
          ml::Query{by_shop, total.over(ml::running).filter(dear),
                    total.over(ml::rows_between(ml::preceding(5), ml::preceding(2))),
                    total.over(ml::trailing_range(200h).exclude(ml::Exclude::ties)),
                    total.over(ml::groups_between(ml::preceding(3), ml::current_row).exclude(ml::Exclude::group)),
                    total.over(ml::range_between(ml::preceding(months{1}), ml::this_row)),
                    ml::if_else(dear, total.over(by_tier, ml::trailing_range(9.25)) / 2, 0.0),
                    ml::row_number().over(ml::order_by(ml::input_order))});

    // What lies differently in memory under each library, and on 32 bits.
    visit("widths",
          ml::Query{ml::order_by(&Sale::day).frame(ml::running), ml::var_pop(&Sale::of_any_width),
                    ml::mad(&Sale::of_any_width), ml::lag(&Sale::day), ml::count().over(ml::trailing_range(days{9}))});
}

}  // namespace samples
