// Frames and their bounds: which rows around the current one a function sees.
#pragma once

#include <mullion/column/row_field.hpp>
#include <mullion/core/time_zone.hpp>

#include <chrono>
#include <cstdint>
#include <cstring>
#include <ratio>
#include <type_traits>
#include <utility>

namespace mullion {

/// Rows to leave out of a frame.
enum class Exclude {
    no_others,    ///< None: the default.
    current_row,  ///< The current row.
    group,        ///< The current row and its peers.
    ties,         ///< The peers, but not the current row itself.
};

namespace detail {

enum class Unit { rows, range, groups };
enum class BoundKind { unbounded_preceding, preceding, current_row, following, unbounded_following };

template <BoundKind Kind>
struct FixedBound {
    static constexpr BoundKind kind = Kind;
    static constexpr bool has_offset = false;
    static constexpr bool from_column = false;
    static constexpr bool zoned = false;

    static bool same_as(FixedBound /*other*/) { return true; }
};

/// `current_row` without its peers.
struct ThisRow : FixedBound<BoundKind::current_row> {};

template <class T>
concept InMonths = Time<T> && (std::ratio_equal_v<typename Tick<T>::Period, std::chrono::months::period> ||
                               std::ratio_equal_v<typename Tick<T>::Period, std::chrono::years::period>);

template <class T>
concept InDays = Duration<T> && std::ratio_divide<typename T::period, std::chrono::days::period>::den == 1;

template <class Bound>
struct ExclusiveBound : Bound {};

template <BoundKind Kind, class R, bool Zoned = false>
struct OffsetBound {
    using Offset = typename R::Value;
    static constexpr BoundKind kind = Kind;
    static constexpr bool has_offset = true;
    static constexpr bool from_column = !is_instance<R, ConstantReader>;
    static constexpr bool zoned = Zoned;

    R reader;
    bool is_exclusive = false;
    TimeZone zone = {};

    [[nodiscard]] bool same_as(const OffsetBound& other) const {
        static_assert(std::has_unique_object_representations_v<TimeZone>);
        const auto& [own_reader, own_exclusive, own_zone] = *this;  // No member can be forgotten.
        return own_reader.same_as(other.reader) && own_exclusive == other.is_exclusive &&
               std::memcmp(&own_zone, &other.zone, sizeof(TimeZone)) == 0;
    }

    /// Leaves out the rows exactly at this RANGE offset, as pandas' `(t - 5min, t]` does.
    [[nodiscard]] constexpr ExclusiveBound<OffsetBound> exclusive() const { return {{reader, true, zone}}; }

    /// Counts this RANGE offset, in days, weeks, months or years, on the clocks of `clocks`: a day may then have 23
    /// or 25 hours. The order key must be a `sys_time`.
    [[nodiscard]] constexpr OffsetBound<Kind, R, true> in(TimeZone clocks) const {
        static_assert((InDays<Offset> || InMonths<Offset>) && Integer<NumberIn<Offset>>,
                      ".in(zone) takes an offset in whole days, weeks, months or years: hours are the same everywhere");
        return {reader, is_exclusive, clocks};
    }
};

template <BoundKind Kind, class X>
constexpr auto make_bound(X&& offset) {
    if constexpr (requires { requires std::remove_cvref_t<X>::is_call && ReaderOf<X>::is_call; }) {
        static_assert(never<X>, "a call cannot be a frame's offset: evaluate it first and pass the column");
        using Value = typename std::remove_cvref_t<X>::Value;
        return OffsetBound<Kind, ConstantReader<Value>>{ConstantReader(Value())};
    } else if constexpr (ColumnLike<X>) {
        return OffsetBound<Kind, ReaderOf<X>>{make_reader(std::forward<X>(offset))};
    } else {
        return OffsetBound<Kind, ConstantReader<std::decay_t<X>>>{ConstantReader<std::decay_t<X>>(offset)};
    }
}

template <class T>
concept Bound = std::same_as<decltype(T::kind), const BoundKind>;

template <class B>
struct PlainBound {
    using Type = B;
};
template <class B>
struct PlainBound<ExclusiveBound<B>> : PlainBound<B> {};

}  // namespace detail

inline constexpr detail::FixedBound<detail::BoundKind::unbounded_preceding> unbounded_preceding{};
inline constexpr detail::FixedBound<detail::BoundKind::current_row> current_row{};
inline constexpr detail::FixedBound<detail::BoundKind::unbounded_following> unbounded_following{};

/// A bound at this very row. As the end of a RANGE or GROUPS frame it leaves out later peers, and as the start, earlier
/// ones.
inline constexpr detail::ThisRow this_row{};

/// A bound `offset` before the current row, in the order's direction. The offset is a scalar or a column; a negative,
/// NaN or null one is an error.
template <class X>
[[nodiscard]] constexpr auto preceding(X&& offset) {
    return detail::make_bound<detail::BoundKind::preceding>(std::forward<X>(offset));
}

/// A bound `offset` after the current row, by the same rules as `preceding`.
template <class X>
[[nodiscard]] constexpr auto following(X&& offset) {
    return detail::make_bound<detail::BoundKind::following>(std::forward<X>(offset));
}

/// Made by `rows_between`, `range_between` and `groups_between`. A start after the end makes an empty frame.
template <detail::Unit U, class Start, class End>
class Frame {
public:
    [[nodiscard]] constexpr Frame exclude(Exclude rows) const { return {inside_.start, inside_.end, rows}; }

private:
    friend detail::Access;

    constexpr Frame(Start start, End end, Exclude rows) : inside_{std::move(start), std::move(end), rows} {}

    struct {
        Start start;
        End end;
        Exclude exclude;
    } inside_;
};

namespace detail {

template <class T>
inline constexpr bool is_frame = false;
template <Unit U, class Start, class End>
inline constexpr bool is_frame<Frame<U, Start, End>> = true;

template <class T>
concept CountOrDistance = Number<T> || Duration<T>;

/// Whether `B` is a bound with no offset, or with one that a frame of this unit can count or measure.
template <Unit U, class B>
concept OffsetSuits =
    !B::has_offset || (U == Unit::range ? CountOrDistance<typename B::Offset> : Integer<typename B::Offset>);

/// A frame that is refused comes back as the whole partition, so that one error is all that is seen.
template <Unit U, class Start, class End>
constexpr auto make_frame([[maybe_unused]] Start start, [[maybe_unused]] End end) {
    constexpr auto refused = [] {
        using First = FixedBound<BoundKind::unbounded_preceding>;
        using Last = FixedBound<BoundKind::unbounded_following>;
        return Access::make<Frame<Unit::rows, First, Last>>(First(), Last(), Exclude::no_others);
    };
    if constexpr (!Bound<Start> || !Bound<End>) {
        static_assert(never<Start>,
                      "a frame's bound is not a number: write preceding(19) for -19, current_row for 0, following(x), "
                      "unbounded_preceding or unbounded_following; or for the last 20 rows, trailing_rows(20)");
        return refused();
    } else if constexpr (!OffsetSuits<U, Start> || !OffsetSuits<U, End>) {
        static_assert(U == Unit::range, "a ROWS or GROUPS offset must be an integer: use range_between for a distance");
        static_assert(U != Unit::range, "a RANGE offset must be a number or a duration");
        return refused();
    } else {
        static_assert(U == Unit::range || !(is_instance<Start, ExclusiveBound> || is_instance<End, ExclusiveBound>),
                      "only a RANGE offset can be .exclusive(): count one row or group less");
        static_assert(Start::kind != BoundKind::unbounded_following, "a frame cannot start at unbounded_following");
        static_assert(End::kind != BoundKind::unbounded_preceding, "a frame cannot end at unbounded_preceding");
        using Result = Frame<U, typename PlainBound<Start>::Type, typename PlainBound<End>::Type>;
        return Access::make<Result>(std::move(start), std::move(end), Exclude::no_others);
    }
}

/// Stands where no frame was given.
struct NoFrame {};

/// Calls `visit` with the reader of each offset of `frame` that is a column.
template <class F>
void for_each_offset_column([[maybe_unused]] const F& frame, [[maybe_unused]] auto&& visit) {
    if constexpr (is_frame<F>) {
        const auto visit_bound = [&]<class B>([[maybe_unused]] const B& bound) {
            if constexpr (B::from_column) visit(bound.reader);
        };
        visit_bound(Access::inside(frame).start);
        visit_bound(Access::inside(frame).end);
    }
}

inline bool same_frame(NoFrame /*a*/, NoFrame /*b*/) { return true; }

template <Unit U, class Start, class End>
bool same_frame(const Frame<U, Start, End>& a, const Frame<U, Start, End>& b) {
    const auto& [start, end, exclude] = Access::inside(a);
    const auto& other = Access::inside(b);
    return start.same_as(other.start) && end.same_as(other.end) && exclude == other.exclude;
}

}  // namespace detail

/// A frame counted in rows. Both ends are included.
template <class Start, class End>
[[nodiscard]] constexpr auto rows_between(Start start, End end) {
    return detail::make_frame<detail::Unit::rows>(std::move(start), std::move(end));
}

/// A frame measured on the order key; `current_row` takes in its peers. An offset needs exactly one order key: an
/// integer for an integer key, a number for a float, a duration for a time. Months and years follow the calendar.
template <class Start, class End>
[[nodiscard]] constexpr auto range_between(Start start, End end) {
    return detail::make_frame<detail::Unit::range>(std::move(start), std::move(end));
}

/// A frame counted in groups of peers.
template <class Start, class End>
[[nodiscard]] constexpr auto groups_between(Start start, End end) {
    return detail::make_frame<detail::Unit::groups>(std::move(start), std::move(end));
}

/// The last `n` rows, this one included: pandas' `rolling(n, min_periods=1)`. An `n` below 1 is an error.
template <class N>
[[nodiscard]] constexpr auto trailing_rows(const N& n) {
    std::uint64_t before = 0;
    if constexpr (detail::Integer<N>) {
        if (n < 1) detail::fail(ErrorCode::invalid_argument, "n of trailing_rows is ", n, ", but must be 1 or more");
        before = static_cast<std::uint64_t>(n) - 1;
    } else {
        static_assert(detail::never<N>, "trailing_rows() takes one integer: use trailing_range() for a distance");
    }
    return rows_between(preceding(before), current_row);
}

/// The rows less than `distance` before this one on the order key, up to this very row: pandas' `rolling("5min")`.
template <class X>
[[nodiscard]] constexpr auto trailing_range(X&& distance) {
    return range_between(preceding(std::forward<X>(distance)).exclusive(), this_row);
}

/// ROWS from the start of the partition to the current row: tied rows do not share a total.
inline constexpr auto running = rows_between(unbounded_preceding, current_row);

}  // namespace mullion
