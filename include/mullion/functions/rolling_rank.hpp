// A ranking with a second order, which places each row among the rows of its frame. O(log w) a row.
#pragma once

#include <mullion/algorithms/ordered_frames.hpp>
#include <mullion/algorithms/picker.hpp>
#include <mullion/algorithms/second_order.hpp>
#include <mullion/evaluate/call.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace mullion::detail {

/// Which rows of its frame a ranking counts as ahead of a row: those that sort before it, and of those that tie with
/// it, none, the earlier ones in window order, or all.
enum class Ahead : std::uint8_t { untied, earlier_ties, all_ties };

/// Where a row stands in its frame.
struct Standing {
    Row ahead;
    Row among;  ///< How many rows could have been ahead.

    /// In a frame of `size` rows, which may or may not hold the row itself.
    static Standing of(Ahead counted, Row ahead, std::size_t size, bool holds_row) {
        return {ahead, static_cast<Row>(size) - (holds_row && counted != Ahead::all_ties ? 1U : 0U)};
    }

    /// An integer result is a place from 1, and a `double` a share.
    template <class Result>
    [[nodiscard]] Result as() const {
        if constexpr (std::same_as<Result, double>) {
            // Vectors convert only signed integers.
            return static_cast<double>(static_cast<std::int32_t>(ahead)) / std::max(static_cast<std::int32_t>(among), 1);
        } else {
            return Result{ahead} + 1;
        }
    }
};

/// The question, for `OrderedFrames`, of each row's `Standing`. For a null, `ahead` is `no_row`.
struct WhereItStands {
    Ahead counted;
    std::size_t min_periods;
    const Selection& selection;
    std::size_t first_output;
    Standing* out;

    [[nodiscard]] auto about(const RankedRows& rows, Memory* memory) const {
        return [*this, first = rows.first, limits = limits_in(rows, memory)](std::size_t position, const Frames& frames,
                                                                             std::size_t i, const auto& items) {
            Standing& standing = out[position - first_output];
            const std::size_t size = frames.size(i);
            standing = {no_row, 0};
            if (size < min_periods || !selection.has(position)) return;
            const Row own = selection.rank(position);
            const auto holds = [&](std::size_t range) { return own - frames.begins(range)[i] < frames.range(range, i).size(); };
            const bool holds_row = frames.ranges() == 1 ? holds(0) : holds(1);
            standing = Standing::of(counted, items.count_below(limits[own - first]), size, holds_row);
        };
    }

private:
    /// For each row, the first item that is not ahead of it.
    [[nodiscard]] Buffer<Row> limits_in(const RankedRows& rows, Memory* memory) const {
        const Row* sorted = rows.ranked.row_of_item.data();
        const auto count = static_cast<Row>(rows.ranked.row_of_item.size());
        const bool backward = counted == Ahead::all_ties;
        Buffer<Row> limits(count, memory);
        Row limit = backward ? count : 0;
        Ordinal previous = 0;
        for (Row step = 0; step < count; ++step) {
            const Row item = backward ? count - 1 - step : step;
            const Ordinal ordinal = rows.ordinals[sorted[item]];
            if (ordinal != previous || counted == Ahead::earlier_ties) limit = backward ? item + 1 : item;
            previous = ordinal;
            limits[sorted[item]] = limit;
        }
        return limits;
    }
};

template <class Result>
class RollingRankFunction final : public FunctionOf<Result> {
public:
    RollingRankFunction(const CallSettings& settings, Ahead counted, SecondOrder order)
        : FunctionOf<Result>(settings.frame), settings_(settings), counted_(counted), order_(std::move(order)) {}

    void evaluate(Slab& slab) override {
        const Selection selection = settings_.ignore_nulls ? order_.select_keyed(slab) : Selection(slab.size());
        const Buffer<Ordinal> ordinals = order_.ordinals(slab, selection);
        Buffer<Standing> standings(slab.output.size(), slab.context.scratch());
        OrderedFrames<WhereItStands>(slab, this->reach, selection, ordinals.data())
            .ask({counted_, settings_.min_periods, selection, slab.output.first, standings.data()});
        this->output.fill(slab, [&](Context&, Interval block, Result* out, std::uint8_t* valid) {
            vectorised(block.size(), [=, own = &standings[block.first - slab.output.first]](std::size_t i) {
                const Row ahead = own[i].ahead;
                out[i] = Standing{ahead != no_row ? ahead : 0, own[i].among}.template as<Result>();
                valid[i] = ahead != no_row ? 1 : 0;
            });
        });
    }

    [[nodiscard]] std::string_view algorithm() const override {
        return this->reach.arbitrary() ? "wavelet matrix" : "sliding tally";
    }

private:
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

    template <class Key>
    [[nodiscard]] auto make(const CallSettings& settings, const Source<CellOf<Keys>>&... keys) const {
        return RollingRankFunction<Result>(settings, R::ahead, SecondOrder::of(directions, keys...));
    }

    [[nodiscard]] RollingRankKind<R, true, Keys...> ignore_nulls() const { return {{}, name, directions}; }
};

}  // namespace mullion::detail
