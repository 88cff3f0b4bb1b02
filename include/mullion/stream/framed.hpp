// Moves a frame along a partition as its rows arrive, for any function that reads one.
#pragma once

#include <mullion/stream/backlog.hpp>
#include <mullion/stream/frame_edge.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

namespace mullion::detail::online {

[[noreturn]] MULLION_COLD inline void refuse_later_peers(std::string_view name, std::string_view when) {
    fail(ErrorCode::unsupported, "a stream cannot answer ", name, when,
         ": its frame takes in peers that have yet to arrive. End it at ml::this_row, use a ROWS frame, or exclude the "
         "group or the ties");
}

/// A frame that needs no later row is a queue: rows join it at one end and leave it at the other. The call's
/// results are of type `T`, `Queue` is its `Contents`, whose rows carry a `Mark`, and `First` and `Last` are the
/// frame's edges. Usually a row joins as it arrives. If the frame ends before it or excludes it, it waits in a
/// `Backlog`. `Limited` is whether the call has `min_periods`.
template <class T, class Queue, class Mark, class First, class Last, bool Limited>
class Framed {
    using Item = typename Queue::Item;
    using Waiting = Backlog<Item>;

    struct NoGroups {};
    using Groups = std::conditional_t<First::measure == Measure::groups || Last::measure == Measure::groups,
                                      std::uint64_t, NoGroups>;

    static constexpr bool by_calendar = First::ticks_per_day > 1 || Last::ticks_per_day > 1;

public:
    struct State {
        typename Queue::State queue;
        Box<Waiting> backlog;
        [[no_unique_address]] Groups groups{};  ///< How many peer groups there have been, if an edge counts them.
    };

    Framed(const auto& kind, const Settings& modifiers, const FrameRule& rule, Direction order, bool has_peers)
        : queue_(kind, modifiers),
          min_periods_(static_cast<std::uint64_t>(modifiers.min_periods)),
          exclude_(rule.exclude),
          waits_(rule.end.has_offset() || by_calendar || exclude_ != Exclude::no_others),
          sees_peers_(has_peers && Last::measure != Measure::rows && exclude_ < Exclude::group),
          start_(rule.start, order),
          end_(rule.end, order),
          name_(kind.name) {
        const Distance& back = rule.end.offset;
        if (sees_peers_ && back.whole == 0 && back.real == 0 && !rule.end.exclusive) refuse_later_peers(name_, "");
    }

    MULLION_INLINE std::optional<Owned<T>> step(State& state, const Arrival& row, bool passes_filter,
                                                const auto&... elements) {
        if constexpr (!std::is_empty_v<Groups>) state.groups += row.starts_group ? 1U : 0U;
        const bool counts = passes_filter && queue_.counts(elements...);
        Own<Item> own{false, nullptr};
        if (waits_) [[unlikely]] {
            own = step_by_backlog(state, row, counts ? std::optional(queue_.item(row, elements...)) : std::nullopt);
        } else if constexpr (std::same_as<Mark, Consecutive>) {
            if (state.queue.size() > start_.back()) queue_.drop(state.queue);
            own.inside = true;
            queue_.add(state.queue, queue_.item(row, elements...), {}, row.memory);
        } else {
            const Point point = point_of<First>(state, row);
            const Point start = start_.at(point);
            drop_before(state, start, row.position);
            own.inside = counts && (First::measure != Measure::key || !(point < start));
            if (own.inside) queue_.add(state.queue, queue_.item(row, elements...), mark_of(point), row.memory);
        }
        if (Limited && state.queue.size() + (own.apart != nullptr ? 1U : 0U) < min_periods_) return std::nullopt;
        return queue_.finish(state.queue, own, row, elements...);
    }

    static std::uint64_t rows_held(const State& state) {
        const Waiting* backlog = state.backlog.find();
        return (std::is_trivially_copyable_v<typename Queue::State> ? 0 : state.queue.size()) +
               (backlog != nullptr ? backlog->rows.size() : 0);
    }

    template <class A>
    void transfer(A& archive, State& state) const {
        if constexpr (!std::is_empty_v<Groups>) archive.counts(state.groups);
        queue_.transfer(archive, state.queue, start_);
        if constexpr (std::same_as<Mark, Consecutive>) archive.require(start_.at(state.queue.size()).ordinal <= 1);
        if (!waits_) return;
        if constexpr (A::loads) state.backlog.get(archive.memory());
        Waiting none;
        (state.backlog.find() != nullptr ? *state.backlog.find() : none)
            .transfer(archive, [&](typename Waiting::Entry& entry) {
                queue_.transfer_item(archive, entry.item);
                start_.transfer(archive, entry.points.start);
                end_.transfer(archive, entry.points.end);
            });
    }

private:
    template <class Edge>
    static Point point_of([[maybe_unused]] const State& state, [[maybe_unused]] const Arrival& row) {
        if constexpr (Edge::measure == Measure::groups) {
            return state.groups - 1;
        } else if constexpr (Edge::measure == Measure::rows) {
            return row.position;
        } else {
            return std::same_as<Mark, Ordinal> && std::same_as<Edge, First> ? Point(row.key.ordinal) : row.key;
        }
    }

    static Mark mark_of([[maybe_unused]] Point point) {
        if constexpr (std::is_empty_v<Mark>) {
            return {};
        } else if constexpr (std::same_as<Mark, Point>) {
            return point;
        } else {
            return point.ordinal;
        }
    }

    /// `next` is the position of the next row to join.
    MULLION_INLINE void drop_before([[maybe_unused]] State& state, [[maybe_unused]] Point start,
                                    [[maybe_unused]] std::uint64_t next) {
        if constexpr (std::same_as<Mark, Consecutive>) {
            while (state.queue.size() > 0 && next - state.queue.size() < start.ordinal) queue_.drop(state.queue);
        } else if constexpr (Leaves<Mark>) {
            while (state.queue.size() > 0 && Point(state.queue.oldest()) < start) queue_.drop(state.queue);
        }
    }

    /// `item` is the arriving row's, if it counts.
    MULLION_NOINLINE Own<Item> step_by_backlog(State& state, const Arrival& row, std::optional<Item> item) {
        const Points own{point_of<First>(state, row), point_of<Last>(state, row)};
        const Points edges{start_.at(own.start), end_.at(own.end)};
        if (sees_peers_ && own.end < edges.end)
            refuse_later_peers(name_, " for a row whose key is null, NaN or too large for the offset to move");
        Waiting& backlog = state.backlog.get(row.memory);
        backlog.peers = (row.starts_group ? 0 : backlog.peers) + (item ? 1 : 0);
        if (item) backlog.rows.push({std::move(*item), own}, row.memory);

        if (backlog.rewind(edges)) state.queue = {};
        drop_before(state, edges.start, row.position + 1 - backlog.waiting());
        const bool excludes_row = item && exclude_ == Exclude::current_row;
        backlog.release(
            edges,
            exclude_ >= Exclude::group ? backlog.peers
            : excludes_row             ? 1
                                       : 0,
            [&](const auto& entry) { queue_.add(state.queue, entry.item, mark_of(entry.points.start), row.memory); });
        const Ordinal furthest_step_back = std::min(edges.start.ordinal, 3 * First::ticks_per_day);
        by_calendar ? backlog.forget_before({edges.start.band, edges.start.ordinal - furthest_step_back})
                    : backlog.forget_joined();

        if (!item || own.start < edges.start || !(own.end < edges.end)) return {false, nullptr};
        if (exclude_ == Exclude::ties) return {true, &backlog.rows[backlog.rows.size() - 1].item};
        return {exclude_ == Exclude::no_others, nullptr};
    }

    Queue queue_;
    std::uint64_t min_periods_;
    Exclude exclude_;
    bool waits_;       ///< Whether rows go through the backlog.
    bool sees_peers_;  ///< Whether a frame that holds its own row would hold later ones too.
    First start_;
    Last end_;
    std::string_view name_;
};

/// Chooses the `Framed` of a call of kind `K`, in the frame `F` of a window with this `Order`: the least mark that
/// will do, and the quickest contents.
template <class Order, class K, bool Filtered, bool Limited, class F, class... Arguments>
struct FramedFor;

template <class Order, class K, bool Filtered, bool Limited, Unit U, class Start, class End, class... Arguments>
struct FramedFor<Order, K, Filtered, Limited, Frame<U, Start, End>, Arguments...> {
    using First = typename EdgeOf<U, Start, typename Order::OrderValue, false>::Type;
    using Last = typename EdgeOf<U, End, typename Order::OrderValue, true>::Type;
    using Explicit = std::conditional_t<First::measure == Measure::key && Order::has_null_keys, Point, Ordinal>;

    template <class Mark>
    using Whole =
        std::type_identity<Framed<typename K::Result, Contents<K, Mark, Arguments...>, Mark, First, Last, Limited>>;

    static auto choose() {
        if constexpr (Start::kind == BoundKind::unbounded_preceding) {
            return Whole<Forever>();
        } else if constexpr (Pruned<K>::value && !Limited) {
            return std::type_identity<Framed<typename K::Result, typename Pruned<K>::template Contents<Explicit>,
                                             Explicit, First, Last, Limited>>();
        } else if constexpr (First::measure == Measure::rows && !Filtered && !(Arguments::nullable || ...)) {
            return Whole<Consecutive>();
        } else {
            return Whole<Explicit>();
        }
    }

    using Type = typename decltype(choose())::type;
};

}  // namespace mullion::detail::online
