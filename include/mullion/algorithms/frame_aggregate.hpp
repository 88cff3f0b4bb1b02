// Runs any aggregate on any frame.
#pragma once

#include <mullion/algorithms/aggregate_concept.hpp>
#include <mullion/algorithms/full_frames.hpp>
#include <mullion/algorithms/range_fold.hpp>
#include <mullion/algorithms/stepped_aggregate.hpp>
#include <mullion/core/pack.hpp>
#include <mullion/sweep/frame_finder.hpp>
#include <mullion/sweep/function.hpp>

#include <algorithm>
#include <optional>

namespace mullion::detail {

/// An aggregate whose `finish` is slow may offer `finish_all(states, count, out)`, for frames of `rows_needed` or more.
template <class A>
concept FinishesInBulk = A::rows_needed > 0;

/// An aggregate of one column may offer `slide(cells, width, count, out, memory)`, which writes the results of the
/// `count` frames of `width` rows from `cells + i`, none of them null. It returns false to decline.
template <class A>
concept SlidesSteadily = requires { &A::slide; };

/// A variance or a regression may offer `pivot_frames(frame, selection, min_periods, memory)`, its `PivotFrames`.
template <class A>
concept SumsFromPivots = requires { &A::pivot_frames; };

inline std::size_t shortest(const Row* begins, const Row* ends, std::size_t count) {
    return with_wide_vectors([=] {
        Row least = ~Row{0};
        in_lanes(count, [&](std::size_t i) { least = std::min(least, ends[i] - begins[i]); });
        return least;
    });
}

/// Writes the aggregate of each of `frames`.
template <class A, class... Cells>
void aggregate_frames(const A& aggregate, RangeFold<A, Cells...>& fold, const Frames& frames, std::size_t min_periods,
                      ResultCell<A>* out, std::uint8_t* valid, Memory* memory) {
    const std::size_t count = frames.rows();
    Buffer<typename A::State> room(count, memory);
    auto* states = room.data();
    const Row* begins = frames.begins(0);
    const Row* ends = frames.ends(0);
    fold.fold_each(begins, ends, count, states, memory);

    Buffer<Row> joined_ends;  // As though a frame's ranges lay side by side.
    if (frames.ranges() > 1) {
        joined_ends = Buffer<Row>(count, memory);
        std::copy_n(ends, count, joined_ends.data());
        ends = joined_ends.data();
        Buffer<typename A::State> later(count, memory);
        for (std::size_t range = 1; range < frames.ranges(); ++range) {
            fold.fold_each(frames.begins(range), frames.ends(range), count, later.data(), memory);
            for (std::size_t i = 0; i < count; ++i) {
                if (frames.range(range, i).size() == 0) continue;
                states[i] = ends[i] > begins[i] ? aggregate.combine(states[i], later[i]) : later[i];
                joined_ends[i] += static_cast<Row>(frames.range(range, i).size());
            }
        }
    }
    if constexpr (FinishesInBulk<A>) {
        if (shortest(begins, ends, count) >= std::max(A::rows_needed, min_periods))
            return aggregate.finish_all(states, count, out);
    } else if constexpr (std::same_as<typename A::State, double> && std::same_as<Finished<A>, double>) {
        if (shortest(begins, ends, count) >= std::max<std::size_t>(1, min_periods))
            return vectorised(count, [=, &aggregate](std::size_t i) {
                out[i] = detail::result_of(aggregate, states[i], ends[i] - begins[i]);
            });
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (enough_rows<Counts<A>>(ends[i] - begins[i], min_periods, out[i], valid[i]) &&
            !finish_into(aggregate, states[i], ends[i] - begins[i], out[i]))
            valid[i] = 0;
    }
}

inline std::string_view folding_algorithm(const FrameRule& frame) {
    if (frame.arbitrary()) return "segment tree";
    if (frame.start.kind != BoundKind::unbounded_preceding || frame.exclude != Exclude::no_others) return "two stacks";
    return frame.end.kind == BoundKind::unbounded_following ? "one fold" : "running prefix";
}

/// The fixed frame of the slab's rows, if that is the quicker way; its blocks then hold several whole turns of it.
MULLION_NOINLINE inline std::optional<FixedFrame> plan_fixed_frames(Slab& slab, const FrameFinder& finder,
                                                                    std::size_t min_periods) {
    const std::optional<FixedFrame> fixed = finder.fixed(Selection(slab.size()));
    if (!fixed || fixed->width() < min_periods) return std::nullopt;
    // The last rows of each partition go by their edges, which is dear for a few rows at a time.
    if (fixed->after > 0 && slab.size() < slab.block_rows / 16 * slab.partitions()) return std::nullopt;
    if (fixed->width() < slab.size())
        slab.block_rows = fixed->width() * std::max<std::size_t>(8, slab.block_rows / fixed->width());
    return fixed;
}

/// `A` lifts cells, and its `State` has a default constructor: see `Adapted`.
template <class A, class... Cells>
// NOLINTNEXTLINE(cppcoreguidelines-virtual-class-destructor): a function is never deleted through a base.
class FrameAggregate : public FunctionOf<ResultCell<A>> {
public:
    FrameAggregate(const CallSettings& settings, A aggregate, const Source<Cells>&... sources)
        : FunctionOf<Cell>(settings.frame),
          filter_(settings.filter),
          min_periods_(settings.min_periods),
          aggregate_(std::move(aggregate)),
          sources_{{sources}...} {
        (this->carry(sources), ...);
        this->carry(filter_);
        this->state_bytes = SteppedAggregate<A>::state_bytes(settings.frame);
    }

    void evaluate(Slab& slab) final { evaluate(slab, std::index_sequence_for<Cells...>()); }

    void step([[maybe_unused]] const Steps& steps) final {
        if constexpr (Steppable<State>) step(steps, std::index_sequence_for<Cells...>());
    }

    [[nodiscard]] std::string_view algorithm() const final { return folding_algorithm(this->reach); }

protected:
    using Cell = ResultCell<A>;
    using State = typename A::State;

    template <std::size_t... Index>
    void evaluate(Slab& slab, std::index_sequence<Index...> /*indices*/) {
        const Selection selection = slab.select({filter_, &detail::item<Index>(sources_)...});
        const Pack<Loaded<Cells>...> loaded{{slab.load(detail::item<Index>(sources_), selection)}...};
        const FrameFinder finder(slab, this->reach);
        RangeFold<A, Cells...> fold(slab.context, aggregate_, finder.motion(), selection.count(),
                                    detail::item<Index>(loaded).cells...);
        const std::optional<FixedFrame> fixed = plan_fixed_frames(slab, finder, min_periods_);
        this->output.fill(slab, [&](Context& worker, Interval block, Cell* out, std::uint8_t* valid) {
            const auto from = [&](std::size_t row) {
                return Results{out + (row - block.first), valid + (row - block.first)};
            };
            const auto by_edges = [&](Interval rows) {
                if (rows.size() == 0) return;
                detail::aggregate_frames(aggregate_, fold, finder.find(rows, selection, worker.scratch()), min_periods_,
                                         from(rows.first).cells, from(rows.first).valid, worker.scratch());
            };
            if (!fixed) return by_edges(block);

            // The rows that no kernel takes go by their edges, as many at a time as can be.
            std::size_t done = block.first;
            const auto taken = [&](Interval rows) { by_edges({std::exchange(done, rows.last), rows.first}); };
            Buffer<State> room(fixed->before < slab.size() ? 2 * std::min(fixed->width(), block.size()) : 0,
                               worker.scratch());
            [[maybe_unused]] auto pivots = pivot_frames(*fixed, selection, worker.scratch());
            slab.for_each_partition(block, [&](Interval partition, Interval part) {
                if constexpr (SumsFromPivots<A>) {
                    if (pivots.slide(partition, part, from(part.first).cells, from(part.first).valid, by_edges,
                                     detail::item<Index>(loaded).cells...))
                        return taken(part);
                }
                const Interval whole = fixed->whole_within(partition, part);
                if (part.first < whole.first && selection.all()) {
                    const std::size_t end = part.first + fixed->after + 1;
                    grow(fold, {partition.first, end}, whole.first - part.first, from(part.first));
                    taken({part.first, whole.first});
                }
                detail::for_each_full_run(*fixed, selection, whole, [&](Interval run) {
                    slide(worker, fixed->width(), run.size(), room.data(), from(run.first),
                          detail::item<Index>(loaded).cells + selection.rank(run.first - fixed->before)...);
                    taken(run);
                });
            });
            by_edges({done, block.last});
        });
    }

    [[nodiscard]] auto pivot_frames([[maybe_unused]] FixedFrame frame, [[maybe_unused]] const Selection& selection,
                                    [[maybe_unused]] Memory* memory) const {
        if constexpr (SumsFromPivots<A>) {
            return aggregate_.pivot_frames(frame, selection, min_periods_, memory);
        } else {
            return nullptr;
        }
    }

    template <std::size_t... Index>
    void step(const Steps& steps, std::index_sequence<Index...> /*indices*/) {
        const Selection counted = steps.slab.select({filter_, &detail::item<Index>(sources_)...});
        const Pack<Loaded<Cells>...> loaded{{steps.slab.load(detail::item<Index>(sources_))}...};
        this->output.fill(steps.slab, [&](Context&, Interval, Cell* out, std::uint8_t* valid) {
            SteppedAggregate<A>::step(steps, aggregate_, this->reach, min_periods_, Selected(counted), out, valid,
                                      detail::item<Index>(loaded).cells...);
        });
    }

    struct Results {
        Cell* cells;
        std::uint8_t* valid;
    };

    /// The results of `count` frames: `first`, and then each a row longer.
    void grow(RangeFold<A, Cells...>& fold, Interval first, std::size_t count, Results out) const {
        std::size_t skipped = 0;
        for (; skipped < count && first.size() < min_periods_; ++skipped, ++first.last) {
            *out.cells++ = Cell();
            *out.valid++ = 0;
        }
        if (skipped == count) return;
        fold.fold_growing(first.first, first.last, count - skipped,
                          [&, out, size = first.size()](std::size_t i, const State& state) {
                              if (!finish_into(aggregate_, state, static_cast<Row>(size + i), out.cells[i]))
                                  out.valid[i] = 0;
                          });
    }

    /// The results of the `count` frames of `width` rows from `cells + i`.
    MULLION_NOINLINE void slide([[maybe_unused]] Context& worker, std::size_t width, std::size_t count, State* room,
                                Results out, const Cells*... cells) const {
        if constexpr (SlidesSteadily<A>) {
            if (aggregate_.slide(cells..., width, count, out.cells, worker.scratch())) return;
        }
        detail::slide_fixed_frames(
            aggregate_,
            [&aggregate = aggregate_, cells...](std::size_t i) -> State { return aggregate.lift(cells[i]...); }, width,
            count, room,
            [&aggregate = aggregate_, out, size = static_cast<Row>(width)](std::size_t i, const State& state) {
                if (!finish_into(aggregate, state, size, out.cells[i])) out.valid[i] = 0;
            });
    }

    const Presence* filter_;
    std::size_t min_periods_;
    A aggregate_;
    Pack<const Source<Cells>&...> sources_;
};

}  // namespace mullion::detail
