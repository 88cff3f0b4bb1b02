// Numbers the runs of rows that follow each other closely.
#pragma once

#include <mullion/call/call.hpp>
#include <mullion/sweep/erased_frame.hpp>
#include <mullion/sweep/frame_finder.hpp>
#include <mullion/sweep/function.hpp>

#include <cstdint>

namespace mullion {

namespace detail {

/// A session starts at each row that is first in its own frame of `gap` PRECEDING.
class SessionFunction final : public FunctionOf<std::int64_t> {
public:
    /// `gap` is a RANGE bound that precedes.
    SessionFunction(const BoundRule& gap, Arithmetic arithmetic)
        : FunctionOf(FrameRule::whole_partition()),
          within_gap_{Unit::range,        gap,        {BoundKind::unbounded_following},
                      Exclude::no_others, arithmetic, &search_range} {
        payload.order_values = true;
    }

    void evaluate(Slab& slab) override {
        const FrameFinder finder(slab, within_gap_);
        const Selection starts(slab.context, slab.size(), [&](Interval part, std::uint8_t* flags) {
            const Frames frames = finder.find(part, Selection(slab.size()), slab.context.shared_scratch());
            for (std::size_t i = 0; i < part.size(); ++i) flags[i] = frames.begins(0)[i] == part.first + i ? 1 : 0;
        });
        output.fill(slab, [&](Context&, Interval block, std::int64_t* out, std::uint8_t*) {
            slab.for_each_partition(block, [&](Interval partition, Interval part) {
                for (std::size_t row = part.first; row < part.last; ++row)
                    *out++ = starts.rank(row + 1) - starts.rank(partition.first);
            });
        });
    }

    [[nodiscard]] std::string_view algorithm() const override { return "key gaps"; }

private:
    FrameRule within_gap_;
};

template <class Gap>
struct SessionKind : Kind {
    using Result = std::int64_t;
    static constexpr Family family = Family::series;
    static constexpr bool never_null = true;
    static constexpr std::string_view name = "session_number";

    Gap gap;

    bool operator==(const SessionKind&) const = default;

    template <class OrderKeys>
    static constexpr void check_order() {
        check_range_offset<Gap, OrderKeys>();
    }

    template <class OrderValue>
    [[nodiscard]] BoundRule bound() const {
        const Distance distance =
            checked_distance<OrderValue>(gap, ErrorCode::invalid_argument, "gap of session_number");
        return {BoundKind::preceding, distance, nullptr, false, OffsetScale<Gap, OrderValue>::ticks_per_day};
    }

    template <class OrderValue>
    [[nodiscard]] SessionFunction make(const CallSettings& /*settings*/) const {
        return {bound<OrderValue>(), arithmetic_of<std::conditional_t<Measurable<OrderValue>, OrderValue, int>>};
    }
};

}  // namespace detail

/// Counts from 1 in each partition, and steps where the one order key is more than `gap` from the row before. `gap` has
/// the type of a RANGE offset. Rows with a null key are a session of their own. O(1) a row.
template <class Gap>
[[nodiscard]] auto session_number(Gap gap) {
    if constexpr (detail::Number<Gap> || detail::Duration<Gap>) {
        return detail::make_call(detail::SessionKind<Gap>{{}, gap});
    } else {
        static_assert(detail::never<Gap>, "the gap of session_number() is a number or a duration");
        return detail::refused_call();
    }
}

}  // namespace mullion
