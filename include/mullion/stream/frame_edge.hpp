// One end of a frame that looks only backward, as a point that the rows before it fall short of.
#pragma once

#include <mullion/stream/arrival.hpp>
#include <mullion/sweep/erased_frame.hpp>
#include <mullion/sweep/range_rule.hpp>

#include <algorithm>
#include <cstdint>

namespace mullion::detail::online {

/// Saves and loads points as what they measure: a value of the order key, whose type is `OrderValue`, or if that is
/// void a number of rows or groups.
template <class OrderValue>
struct Ruler {
    Direction direction;

    /// A mark that says nothing is not saved.
    template <class A, class Mark>
    void transfer([[maybe_unused]] A& archive, [[maybe_unused]] Mark& mark) const {
        if constexpr (!std::is_empty_v<Mark>) {
            Point point = mark;
            if constexpr (std::is_void_v<OrderValue>) {
                archive.counts(point.ordinal);
            } else {
                auto key = key_at(point);
                archive(key);
                point = Point::of_key(key, direction);
            }
            if constexpr (A::loads && std::same_as<Mark, Point>) {
                mark = point;
            } else if constexpr (A::loads) {
                mark = point.ordinal;
            }
        }
    }

private:
    [[nodiscard]] auto key_at(Point point) const {
        const Ordinal ordinal = direction.descending ? ~point.ordinal : point.ordinal;
        const auto unless_null = [&](auto key) {
            return point.band == Point::values ? std::optional(key) : std::nullopt;
        };
        if constexpr (std::floating_point<NumberIn<OrderValue>>) {
            return unless_null(to_double(ordinal));
        } else if constexpr (std::is_signed_v<NumberIn<OrderValue>>) {
            return unless_null(static_cast<std::int64_t>(ordinal ^ top_bit));
        } else {
            return unless_null(ordinal);
        }
    }
};

enum class Measure { rows, groups, key };

/// An edge that is a RANGE offset back along the order key, or along its calendar if `TicksPerDay` is not 0.
template <class OrderValue, std::uint64_t TicksPerDay, bool IsEnd>
class KeyEdge : public Ruler<OrderValue> {
public:
    static constexpr Measure measure = Measure::key;
    static constexpr std::uint64_t ticks_per_day = TicksPerDay;

    KeyEdge(const BoundRule& bound, Direction order)
        : Ruler<OrderValue>{order},
          offset_(bound.offset),
          rule_(bound, arithmetic_of<OrderValue>, order.descending, IsEnd) {}

    /// For a null key it is the edge of the row's peers.
    MULLION_INLINE Point at(Point key) {
        if (key.band != Point::values) return IsEnd ? key.past_band() : key;
        constexpr bool plain = arithmetic_of<OrderValue> == Arithmetic::exact && TicksPerDay == 0;
        const Threshold edge = plain ? rule_.plain(key.ordinal, offset_) : rule_.at(key.ordinal, offset_);
        return edge.past_all ? key.past_band() : Point(edge.ordinal);
    }

private:
    Distance offset_;
    RangeRule rule_;
};

/// An edge that is some rows or some peer groups back.
template <Measure By, bool IsEnd>
class CountedEdge : public Ruler<void> {
public:
    static constexpr Measure measure = By;
    static constexpr std::uint64_t ticks_per_day = 0;

    CountedEdge(const BoundRule& bound, Direction order)
        : Ruler{order}, back_(bound.kind == BoundKind::unbounded_preceding ? highest_ordinal : bound.offset.whole) {}

    [[nodiscard]] Point at(Point own) const {
        const Ordinal from = own.ordinal + (IsEnd ? 1 : 0);
        return from - std::min(from, back_);
    }

    [[nodiscard]] std::uint64_t back() const { return back_; }

private:
    std::uint64_t back_;
};

/// The edge of the bound `B` of a frame in `U`.
template <Unit U, class B, class OrderValue, bool IsEnd>
struct EdgeOf {
    static constexpr bool by_rows =
        U == Unit::rows || std::same_as<B, ThisRow> || B::kind == BoundKind::unbounded_preceding;
    using Type = CountedEdge<by_rows ? Measure::rows : Measure::groups, IsEnd>;
};

template <class B, class OrderValue, bool IsEnd>
    requires B::has_offset
struct EdgeOf<Unit::range, B, OrderValue, IsEnd> {
    using Type = KeyEdge<OrderValue, OffsetScale<typename B::Offset, OrderValue, B::zoned>::ticks_per_day, IsEnd>;
};

}  // namespace mullion::detail::online
