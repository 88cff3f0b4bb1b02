// A ranking with a second order, which places each row among the rows of its frame. O(log w) a row.
#pragma once

#include <mullion/algorithms/narrow_ranks.hpp>
#include <mullion/algorithms/no_row.hpp>
#include <mullion/algorithms/ordered_frames.hpp>
#include <mullion/algorithms/second_order.hpp>
#include <mullion/call/call.hpp>
#include <mullion/sweep/function.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace mullion::detail {

/// Where a row stands in its frame.
struct Standing {
    Row ahead;
    Row among;  ///< How many rows could have been ahead.

    /// In a frame of `size` rows, which may or may not hold the row itself. For `half_of_ties`, `ahead` is the sum of
    /// what `untied` and `all_ties` count, and the standing is the average rank as a number of halves.
    static Standing of(Ahead counted, Row ahead, std::size_t size, bool holds_row) {
        const Row halves = counted == Ahead::half_of_ties ? ~Row{0} : 0;
        const Row own = holds_row ? Row{counted != Ahead::all_ties} : 0;
        return {ahead + (halves & (2 - own)), (halves & 2) | (~halves & (static_cast<Row>(size) - own))};
    }

    /// An integer result is a place from 1, and a `double` a fraction.
    template <class Result>
    [[nodiscard]] Result as() const {
        if constexpr (std::same_as<Result, double>) {
            // Vectors convert only signed integers.
            return (static_cast<std::int32_t>(ahead ^ 0x8000'0000U) + 0x1p31) /
                   std::max(static_cast<std::int32_t>(among), 1);
        } else {
            return Result{ahead} + 1;
        }
    }
};

/// The question, for `OrderedFrames`, of how many rows are ahead of each row of `selection`.
class HowManyAhead {
public:
    HowManyAhead(const RankedRows& rows, Memory* memory, Ahead counted, const Selection& selection)
        : first_(rows.first), selection_(selection), limits_(rows.ranked.row_of_item.size(), memory) {
        const Row* sorted = rows.ranked.row_of_item.data();
        const auto count = static_cast<Row>(limits_.size());
        if (counted == Ahead::half_of_ties) ends_of_ties_ = Buffer<Row>(count, memory);
        const bool backward = counted == Ahead::all_ties;
        Row limit = backward ? count : 0;
        Ordinal previous = 0;
        for (Row step = 0; step < count; ++step) {
            const Row item = backward ? count - 1 - step : step;
            const Ordinal ordinal = rows.ordinals[sorted[item]];
            if (ordinal != previous || counted == Ahead::earlier_ties) limit = backward ? item + 1 : item;
            previous = ordinal;
            limits_[sorted[item]] = limit;
            if (counted == Ahead::half_of_ties) ends_of_ties_[limit] = item + 1;
        }
    }

    void pose(Interval block, const Frames& /*frames*/, Row* operands) const {
        const Row* next = limits_.data() + (selection_.rank(block.first) - first_);
        if (selection_.all()) return static_cast<void>(std::copy_n(next, block.size(), operands));
        for (std::size_t row = block.first; row < block.last; ++row)
            *operands++ = selection_.has(row) ? *next++ : no_row;
    }

    [[nodiscard]] MULLION_INLINE Row answer(const auto& items, Row limit) const {
        const Row below = items.count_below(limit);
        return ends_of_ties_.size() == 0 ? below : below + items.count_below(ends_of_ties_[limit]);
    }

private:
    std::size_t first_;
    const Selection& selection_;
    Buffer<Row> limits_;        ///< For each row, the first item that is not ahead of it.
    Buffer<Row> ends_of_ties_;  ///< For `half_of_ties`: at each limit, the first item that does not tie with it.
};

template <class Result>
class RollingRankFunction final : public FunctionOf<Result> {
public:
    RollingRankFunction(const CallSettings& settings, Ahead counted, SecondOrder order)
        : FunctionOf<Result>(settings.frame), settings_(settings), counted_(counted), order_(std::move(order)) {
        order_.carry(this->payload);
    }

    void evaluate(Slab& slab) override {
        const Selection selection = settings_.ignore_nulls ? order_.select_keyed(slab) : Selection(slab.size());
        const FrameFinder finder(slab, this->reach);
        const Selection all(slab.size());
        const std::optional<FixedFrame> fixed = finder.fixed(all);
        if (fixed && fixed->width() <= NarrowRanks::widest) {
            const Buffer<Ordinal> ordinals = order_.ordinals(slab, all);
            const NarrowRanks ranks(slab, *fixed, selection, ordinals.data());
            return this->output.fill(slab, [&](Context& worker, Interval block, Result* out, std::uint8_t* valid) {
                Buffer<Row> aheads(block.size() + NarrowRanks::lanes, worker.scratch());
                ranks.count(counted_, block, aheads.data(), worker.scratch());
                const bool is_fraction = std::same_as<Result, double> && counted_ != Ahead::half_of_ties;
                if (is_fraction || !selection.all() || settings_.min_periods > 0)
                    return finish(finder, selection, block, aheads.data(), out, valid, worker.scratch());
                vectorised(block.size(), [out, ahead = aheads.data()](std::size_t i) {
                    constexpr Ahead counted = std::same_as<Result, double> ? Ahead::half_of_ties : Ahead::untied;
                    out[i] = Standing::of(counted, ahead[i], 1, true).template as<Result>();
                });
            });
        }
        const Buffer<Ordinal> ordinals = order_.ordinals(slab, selection);
        Buffer<Row> aheads(slab.output.size(), slab.context.scratch());
        OrderedFrames<HowManyAhead>(slab, this->reach, selection, ordinals.data(), aheads.data())
            .ask(counted_, selection);
        this->output.fill(slab, [&](Context& worker, Interval block, Result* out, std::uint8_t* valid) {
            finish(finder, selection, block, &aheads[block.first - slab.output.first], out, valid, worker.scratch());
        });
    }

    [[nodiscard]] std::string_view algorithm() const override {
        return this->reach.arbitrary() ? "wavelet matrix" : "sliding tally";
    }

private:
    /// Writes the results of `block`, given how many rows are `ahead` of each that is selected.
    MULLION_NOINLINE void finish(const FrameFinder& finder, const Selection& selection, Interval block,
                                 const Row* ahead, Result* out, std::uint8_t* valid, Memory* memory) const {
        const Frames frames = finder.find(block, selection, memory);
        Buffer<Row> ranks(block.size(), memory);
        vectorised(block.size(), [own = ranks.data(), first = static_cast<Row>(block.first)](std::size_t i) {
            own[i] = first + static_cast<Row>(i);
        });
        selection.to_ranks(ranks.data(), block.size());
        Buffer<Row> room(block.size(), memory);
        Row* sizes = room.data();
        const std::size_t own_range = frames.ranges() / 2;
        vectorised(block.size(), [=, begins = frames.begins(0), ends = frames.ends(0)](std::size_t i) {
            sizes[i] = ends[i] - begins[i];
        });
        for (std::size_t i = 0; own_range > 0 && i < block.size(); ++i) sizes[i] = static_cast<Row>(frames.size(i));
        vectorised(block.size(), [=, counted = counted_, own = ranks.data(), begins = frames.begins(own_range),
                                  ends = frames.ends(own_range)](std::size_t i) {
            out[i] = Standing::of(counted, ahead[i], sizes[i], own[i] - begins[i] < ends[i] - begins[i])
                         .template as<Result>();
        });
        for (std::size_t i = 0; (!selection.all() || settings_.min_periods > 0) && i < block.size(); ++i) {
            if (selection.has(block.first + i) && sizes[i] >= settings_.min_periods) continue;
            out[i] = 0;
            valid[i] = 0;
        }
    }

    CallSettings settings_;
    Ahead counted_;
    SecondOrder order_;
};

/// The ranking `R` by a second order on `Keys`, whose nulls it leaves out if `SkipsNulls`.
template <class R, bool SkipsNulls, class... Keys>
struct RollingRankKind : Kind {
    using Result = typename R::Result;
    static constexpr Family family = Family::value;
    static constexpr bool never_null = !SkipsNulls;
    static constexpr bool takes_min_periods = true;

    std::string_view name;
    std::array<Direction, sizeof...(Keys)> directions;

    bool operator==(const RollingRankKind&) const = default;

    template <class OrderValue>
    [[nodiscard]] auto make(const CallSettings& settings, const Source<CellOf<Keys>>&... keys) const {
        return RollingRankFunction<Result>(settings, R::ahead, SecondOrder::of(directions, keys...));
    }

    [[nodiscard]] RollingRankKind<R, true, Keys...> ignore_nulls() const { return {{}, name, directions}; }
};

}  // namespace mullion::detail
