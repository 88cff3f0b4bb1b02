// Every frame that needs no later row holds, in a stream, the rows that the oracle says and in their order.
#include <chrono>
#include <cstdint>
#include <vector>

#include "stream/replay.hpp"

using namespace replay;
using oracle::Exclude;
using oracle::Unit;

namespace {

template <class Row, class Window, class Frame>
void check_frame(const std::vector<Row>& feed, const Window& window, const oracle::Window& twin, const Frame& frame) {
    INFO(describe(frame.oracle));
    const oracle::Frames frames = frames_of(twin, frame.oracle);
    const Values ids = field_of(feed, &Row::id);
    const auto all = ml::aggregate(Fingerprint{}, &Row::id);
    const Table want{fingerprints(frames, ids), fingerprints(oracle::filter(frames, field_of(feed, &Row::keep)), ids)};
    CHECK_SILENT(
        table_difference(pushed(ml::Query{window.frame(frame.library), all, all.filter(&Row::keep)}, feed), want, 0));
}

template <class Key>
struct Tick {
    std::int64_t id;
    Key key;
    bool keep;
};

/// Calls `visit(feed, window, twin)` for these keys ascending, and then descending.
template <class Key, class Visit>
void in_both_directions(std::vector<Key> keys, const Visit& visit) {
    for (const bool descending : {false, true}) {
        std::vector<Tick<Key>> feed;
        feed.reserve(keys.size());
        for (const Key& key : keys) feed.push_back({static_cast<std::int64_t>(feed.size()), key, feed.size() % 3 != 0});
        const auto member = &Tick<Key>::key;
        visit(feed, ml::order_by(directed(member, descending, true)),
              oracle::Window{feed.size(), {}, {{values_of(keys), descending}}});
        std::ranges::reverse(keys);
    }
}

}  // namespace

TEST_CASE("A stream's frames are the oracle's") {
    for (const Shape& shape : shapes()) {
        if (shape.is_long()) continue;
        INFO(shape.name);
        const std::vector<Event> feed = feed_of(shape);
        const oracle::Window twin{feed.size(),
                                  {{field_of(feed, &Event::group)}},
                                  {{field_of(feed, &Event::key), shape.descending, shape.nulls_first}}};
        const auto check = [&](const auto& frame) { check_frame(feed, window_of(shape), twin, frame); };
        const bool null_keys = std::ranges::any_of(feed, [](const Event& event) { return !event.key; });
        for (const Exclude exclude : exclusions) {
            const bool no_peers = exclude >= Exclude::group;
            for (const std::int64_t end : {0, 2}) {
                check(between<Unit::rows>(unbounded_preceding(), preceding(end), exclude));
                for (const std::int64_t start : {1, 9}) {
                    check(between<Unit::rows>(preceding(start), preceding(end), exclude));
                    if (no_peers || end > 0) check(between<Unit::groups>(preceding(start), preceding(end), exclude));
                    const bool open = start == 9;
                    if (no_peers || (!null_keys && (end > 0 || open)))
                        check(between<Unit::range>(preceding(start), exclusive_if(open, preceding(end)), exclude));
                }
            }
            for (const std::int64_t start : {std::int64_t{0}, std::int64_t{1}, std::int64_t{20}, highest}) {
                check(between<Unit::rows>(preceding(start), current_row(), exclude));
                check(between<Unit::range>(exclusive_if(start % 2 == 0, preceding(start)), this_row(), exclude));
            }
            check(between<Unit::range>(current_row(), this_row(), exclude));
            if (no_peers) check(between<Unit::range>(unbounded_preceding(), current_row(), exclude));
        }
    }
}

TEST_CASE("A stream's RANGE frames reach the ends of the key's type") {
    const auto check = [](const auto& offsets) {
        return [=](const auto& feed, const auto& window, const oracle::Window& twin) {
            for (const auto offset : offsets) {
                for (const bool open : {false, true})
                    check_frame(feed, window, twin,
                                between<Unit::range>(exclusive_if(open, preceding(offset)), this_row()));
            }
        };
    };
    in_both_directions<std::int64_t>({lowest, lowest, lowest + 1, -1, 0, highest - 1, highest, highest},
                                     check(std::vector<std::int64_t>{0, 1, highest}));
    in_both_directions<double>(
        {-inf, -1e300, -0.5, -0.0, 0, 0.25, 0.5, 1e20, 1e20, inf, inf, not_a_number, not_a_number},
        check(std::vector{0.0, 0.5, 1e301}));
}

TEST_CASE("A stream follows a calendar's edges when they step back") {
    using namespace std::chrono;
    Random random{3};
    std::vector<sys_seconds> times{sys_days{2023y / December / 20}};
    while (times.size() < 400) times.push_back(times.back() + minutes{60 * random.below(20)});
    const auto back = [](int count) {
        auto bound = preceding(months{count});
        bound.oracle.ticks_per_day = 86'400;
        return bound;
    };
    in_both_directions(times, [&](const auto& feed, const auto& window, const oracle::Window& twin) {
        for (const Exclude exclude : {Exclude::nothing, Exclude::ties}) {
            check_frame(feed, window, twin, between<Unit::range>(back(1), this_row(), exclude));
            check_frame(feed, window, twin, between<Unit::range>(back(2), back(1), exclude));
            check_frame(feed, window, twin, between<Unit::range>(unbounded_preceding(), back(1), exclude));
        }
    });
}

TEST_CASE("A stream counts days on a zone's clocks as evaluate does") {
    using namespace std::chrono;
    /// Its clocks go forward an hour for every other three days.
    struct Restless {
        struct Period {
            sys_seconds begin, end;
            seconds offset;
        };
        Period get_info(sys_seconds time) const {
            const auto turn = floor<duration<std::int64_t, std::ratio<std::intmax_t{3} * 86'400>>>(time);
            return {turn, turn + days{3}, hours{turn.time_since_epoch().count() % 2}};
        }
    };
    const Restless zone;
    Random random{6};
    std::vector<sys_seconds> times{sys_days{2024y / March / 1}};
    while (times.size() < 900) times.push_back(times.back() + minutes{10 * random.below(5)});
    in_both_directions(times, [&](const auto& feed, const auto& window, const oracle::Window& /*twin*/) {
        const auto day = ml::range_between(ml::preceding(days{1}).in(ml::TimeZone{&zone}), ml::this_row);
        const ml::Query query{window, ml::aggregate(Fingerprint{}, &Tick<sys_seconds>::id).over(day)};
        CHECK_SILENT(table_difference(pushed(query, feed), {values_of(ml::evaluate(query, feed))}, 0));
    });
}
