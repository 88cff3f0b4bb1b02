// Moves a frame along a partition as its rows arrive, for any function that reads one.
#pragma once

#include <mullion/stream/frame_edge.hpp>
#include <mullion/stream/kept.hpp>
#include <mullion/stream/ring.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

namespace mullion::detail::online {

/// What a row in a frame carries to show when it leaves: a `Place`, its `Ordinal`, or one of these.
struct Forever {};      ///< No row ever leaves.
struct Consecutive {};  ///< The frame starts some rows back and skips none, so counting tells.

template <class Mark>
concept Leaves = !std::same_as<Mark, Forever>;

/// What a kind of call holds of its frame, a queue of items. `Readers` are its arguments, of which the members get one
/// row's `elements`. A specialisation has:
///
///     Contents(kind, modifiers)
///     Item, State                       what is kept of a row, and of a frame; it has `size()` and the `oldest()` mark
///     counts(elements...)               whether a row takes part
///     item(arrival, elements...)        for one that does
///     add(state, item, mark, memory), drop(state)
///     finish(state, own, arrival, elements...)
///
/// `finish` gives an `optional` result, also for an empty frame. `own` is an `Own`.
template <class K, class Mark, class... Readers>
class Contents;

/// A kind may have quicker `Contents<Mark>` that discard rows early. They serve a sliding frame whose rows need not be
/// counted.
template <class K>
struct Pruned : std::false_type {
    template <class Mark>
    using Contents = void;
};

/// The arriving row's part in its own frame.
template <class Item>
struct Own {
    bool inside;
    const Item* apart;  ///< Under `Exclude::ties` it is not in the queue, but counts as if it were the newest there.
};

[[noreturn]] MULLION_COLD inline void refuse_later_peers(std::string_view name, std::string_view when) {
    fail(ErrorCode::unsupported, "a stream cannot answer ", name, when,
         ": its frame takes in peers that have yet to arrive. End it at ml::this_row, use a ROWS frame, or exclude the "
         "group or the ties");
}

template <class Site, class K, class M, class F, class... Readers>
class Framed;

/// A frame that needs no later row is a run of rows, and under `Exclude::ties` the current one too. Rows join the run
/// at one end and leave it at the other. Usually each joins as it arrives; otherwise it waits in a backlog.
template <class Site, class K, class M, Unit U, class Start, class End, class... Readers>
class Framed<Site, K, M, Frame<U, Start, End>, Readers...> {
    using Key = typename Site::Key;
    using First = EdgeOf<U, Start, Key, false>;
    using Last = EdgeOf<U, End, Key, true>;

    static constexpr bool running = Start::kind == BoundKind::unbounded_preceding;
    static constexpr bool consecutive =
        First::measure == Measure::rows && std::same_as<decltype(M::filter), NoFilter> && !(Readers::nullable || ...);
    static constexpr bool counts_groups = First::measure == Measure::groups || Last::measure == Measure::groups;
    /// A calendar's edge may step back by up to a day or two: a month before 31 March 01:00 is earlier than a month
    /// before 30 March 23:00. The backlog then holds the frame's rows too, and the frame is made anew from them.
    static constexpr bool wavers = First::ticks_per_day > 1 || Last::ticks_per_day > 1;

    static constexpr bool prunes = Pruned<K>::value && !running && !wavers && !M::limited;

    using Placed = std::conditional_t<First::measure == Measure::key && Site::has_null_keys, Place, Ordinal>;
    using Mark = std::conditional_t<running, Forever,
                                    std::conditional_t<consecutive && !wavers && !prunes, Consecutive, Placed>>;
    using Held = std::conditional_t<prunes, typename Pruned<K>::template Contents<Mark>, Contents<K, Mark, Readers...>>;
    using Item = typename Held::Item;

    /// By the measures of the frame's start and of its end.
    struct Places {
        Place start, end;
    };

    struct Backlog {
        struct Waiting {
            Item item;
            Places places;
        };

        Ring<Waiting> rows;
        std::uint32_t left = 0;    ///< How many of the first have left the frame, or passed it by.
        std::uint32_t joined = 0;  ///< How many of the first no longer wait.
        std::uint64_t peers = 0;   ///< How many of the last are in the newest peer group.
    };

    struct NoGroups {};

public:
    struct State {
        typename Held::State held;
        Box<Backlog> backlog;
        [[no_unique_address]] std::conditional_t<counts_groups, std::uint64_t, NoGroups> groups{};
    };

    Framed(const Site& site, const K& kind, const M& modifiers, const FrameRule& rule)
        : held_(kind, modifiers),
          start_(rule.start, site.descending),
          end_(rule.end, site.descending),
          name_(kind.name),
          min_periods_(static_cast<std::uint64_t>(modifiers.min_periods)),
          exclude_(rule.exclude),
          sees_peers_(Site::has_peers && Last::measure != Measure::rows && exclude_ < Exclude::group) {
        const Distance& back = rule.end.offset;
        if (sees_peers_ && back.whole == 0 && back.real == 0 && !rule.end.exclusive) refuse_later_peers(name_, "");
    }

    template <class... Elements>
    MULLION_INLINE std::optional<Owned<typename K::Result>> step(State& state, const Arrival& row, bool passes_filter,
                                                                 const Elements&... elements) {
        if constexpr (counts_groups) state.groups += row.starts_group ? 1U : 0U;
        const bool counts = passes_filter && held_.counts(elements...);
        Own<Item> own{false, nullptr};
        if (End::has_offset || wavers || exclude_ != Exclude::no_others) [[unlikely]] {
            own = move_by_backlog(state, row, counts ? std::optional(held_.item(row, elements...)) : std::nullopt);
        } else {
            const Place place = place_of<First::measure>(state, row);
            const Place start = start_.at(place);
            drop_before(state, start, row.position);
            own.inside = counts && (First::measure != Measure::key || !(place < start));
            if (own.inside) held_.add(state.held, held_.item(row, elements...), mark_of(place), row.memory);
        }
        if (M::limited && state.held.size() + (own.apart != nullptr ? 1U : 0U) < min_periods_) return std::nullopt;
        return held_.finish(state.held, own, row, elements...);
    }

private:
    template <Measure By>
    static Place place_of([[maybe_unused]] const State& state, [[maybe_unused]] const Arrival& row) {
        if constexpr (By == Measure::groups) {
            return state.groups - 1;
        } else {
            return By == Measure::rows ? Place(row.position) : row.key;
        }
    }

    static Mark mark_of([[maybe_unused]] Place place) {
        if constexpr (std::is_empty_v<Mark>) {
            return {};
        } else if constexpr (std::same_as<Mark, Place>) {
            return place;
        } else {
            return place.ordinal;
        }
    }

    /// `next` is the position of the next row to join. Returns how many left.
    MULLION_INLINE std::uint32_t drop_before([[maybe_unused]] State& state, [[maybe_unused]] Place start,
                                             [[maybe_unused]] std::uint64_t next) {
        std::uint32_t count = 0;
        if constexpr (std::same_as<Mark, Consecutive>) {
            for (; state.held.size() > 0 && next - state.held.size() < start.ordinal; ++count) held_.drop(state.held);
        } else if constexpr (!running) {
            for (; state.held.size() > 0 && Place(state.held.oldest()) < start; ++count) held_.drop(state.held);
        }
        return count;
    }

    /// `item` is the arriving row's, if it counts.
    MULLION_NOINLINE Own<Item> move_by_backlog(State& state, Arrival row, std::optional<Item> item) {
        const Places own{place_of<First::measure>(state, row), place_of<Last::measure>(state, row)};
        const Places edges{start_.at(own.start), end_.at(own.end)};
        if (sees_peers_ && own.end < edges.end)
            refuse_later_peers(name_, " for a row whose key is null, NaN or too large for the offset to move");
        Backlog& backlog = state.backlog.get(row.memory);
        backlog.peers = (row.starts_group ? 0 : backlog.peers) + (item ? 1 : 0);
        if (item) backlog.rows.push({std::move(*item), own}, row.memory);
        const bool excludes_row = item && exclude_ == Exclude::current_row;
        catch_up(state, backlog, edges, exclude_ >= Exclude::group ? backlog.peers : excludes_row ? 1 : 0, row);

        if (!item || own.start < edges.start || !(own.end < edges.end)) return {false, nullptr};
        if (exclude_ == Exclude::ties) return {true, &backlog.rows[backlog.rows.size() - 1].item};
        return {exclude_ == Exclude::no_others, nullptr};
    }

    /// Makes the queue the rows between `edges`, but for the newest `excluded`.
    void catch_up(State& state, Backlog& backlog, Places edges, std::uint64_t excluded, const Arrival& row) {
        auto& [rows, left, joined, peers] = backlog;
        if (wavers && ((left > 0 && !(rows[left - 1].places.start < edges.start)) ||
                       (joined > left && !(rows[joined - 1].places.end < edges.end)))) {
            drop_before(state, {Place::beyond, 0}, 0);
            if (running) state.held = {};
            left = joined = 0;
        }
        left += drop_before(state, edges.start, row.position + 1 - rows.size());
        for (; joined < rows.size(); ++joined) {
            const auto& [item, places] = rows[joined];
            if (places.start < edges.start) {
                ++left;
            } else if (joined + excluded < rows.size() && places.end < edges.end) {
                held_.add(state.held, item, mark_of(places.start), row.memory);
            } else {
                break;
            }
        }
        if constexpr (wavers) {
            const Ordinal slack = std::min(edges.start.ordinal, 3 * First::ticks_per_day);
            const Place out_of_reach(edges.start.band, edges.start.ordinal - slack);
            for (; left > 0 && rows[0].places.start < out_of_reach; --left, --joined) rows.pop();
        } else {
            for (left = 0; joined > 0; --joined) rows.pop();
        }
    }

    Held held_;
    typename First::Type start_;
    typename Last::Type end_;
    std::string_view name_;
    std::uint64_t min_periods_;
    Exclude exclude_;
    bool sees_peers_;  ///< Whether a frame that holds its own row would hold later ones too.
};

}  // namespace mullion::detail::online
