// How `chrono` values become the ticks of a run-time column, and come back.
#pragma once

#include <mullion/column/reader.hpp>
#include <mullion/table/type.hpp>

#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <ratio>
#include <utility>

namespace mullion::detail {

/// The length of one of `T`'s ticks, in nanoseconds.
template <Time T>
constexpr std::int64_t nanoseconds_in() {
    using Length = std::ratio_divide<typename Tick<T>::Period, std::nano>;
    static_assert(Length::den == 1, "a Table holds times whose tick is a whole number of nanoseconds");
    return Length::num;
}

/// The coarsest unit that holds every `T` exactly. Floating-point times are rounded to nanoseconds.
template <Time T>
constexpr TimeUnit unit_of() {
    if (std::floating_point<NumberIn<T>>) return TimeUnit::nanosecond;
    TimeUnit unit = Duration<T> ? TimeUnit::second : TimeUnit::day;
    while (nanoseconds_in<T>() % nanoseconds_in(unit) != 0) unit = static_cast<TimeUnit>(static_cast<int>(unit) + 1);
    return unit;
}

/// `ticks` of `from` nanoseconds each as ticks of `to`, or nothing if that is not a whole number within 64 bits.
constexpr std::optional<std::int64_t> convert_ticks(std::int64_t ticks, std::int64_t from, std::int64_t to) {
    using Limits = std::numeric_limits<std::int64_t>;
    const std::int64_t common = std::gcd(from, to);
    const std::int64_t whole = ticks / (to / common);
    const std::int64_t factor = from / common;
    if (ticks % (to / common) != 0 || whole > Limits::max() / factor || whole < Limits::min() / factor) {
        return std::nullopt;
    }
    return whole * factor;
}

/// A time as ticks of `unit_of`, or nothing if they do not fit 64 bits.
template <Time T>
std::optional<std::int64_t> ticks_of(const T& time) {
    constexpr std::int64_t factor = nanoseconds_in<T>() / nanoseconds_in(unit_of<T>());
    const auto count = number_in(time);
    if constexpr (std::floating_point<NumberIn<T>>) {
        const double ticks = static_cast<double>(count) * static_cast<double>(factor);
        if (std::abs(ticks) < 0x1p63) return std::llround(ticks);
    } else if (std::in_range<std::int64_t>(count)) {
        return convert_ticks(static_cast<std::int64_t>(count), factor, 1);
    }
    return std::nullopt;
}

/// Reads a column of `chrono` values as ticks of `unit_of`.
template <Reader Inner>
class TicksReader : public ReaderBase {
    using Chrono = typename Inner::Value;
    using Count = NumberIn<Chrono>;
    static constexpr std::int64_t factor = nanoseconds_in<Chrono>() / nanoseconds_in(unit_of<Chrono>());
    static constexpr bool same_ticks = factor == 1 && std::signed_integral<Count>;

public:
    using Value = std::conditional_t<same_ticks, Count, std::int64_t>;
    static constexpr bool nullable = Inner::nullable;

    explicit TicksReader(Inner inner) : inner_(std::move(inner)) {}

    [[nodiscard]] std::size_t size() const { return inner_.size(); }
    [[nodiscard]] bool valid(std::size_t row) const { return inner_.valid(row); }

    [[nodiscard]] Value value(std::size_t row) const {
        if constexpr (same_ticks) {
            return number_in(inner_.value(row));
        } else {
            if (const auto ticks = detail::ticks_of<Chrono>(inner_.value(row))) return *ticks;
            fail(ErrorCode::overflow, "the time in row ", row, " does not fit 64 bits");
        }
    }

    /// A duration or a time point is its count and nothing more.
    [[nodiscard]] const Value* data() const
        requires same_ticks && (!Date<Chrono>) && requires(const Inner& inner) { inner.data(); }
    {
        static_assert(sizeof(Chrono) == sizeof(Value));
        return reinterpret_cast<const Value*>(inner_.data());
    }

private:
    Inner inner_;
};

}  // namespace mullion::detail
