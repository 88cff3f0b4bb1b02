// The exponentially weighted moving average.
#pragma once

#include <mullion/algorithms/frame_aggregate.hpp>
#include <mullion/evaluate/call.hpp>
#include <mullion/sweep/key_distance.hpp>

#include <array>
#include <cmath>
#include <optional>

namespace mullion {

namespace detail {

/// A running aggregate in which each row carries the decay since the value before it.
struct Decayed {
    struct State {
        double decay, sum, weight;
    };

    static State lift(double x, double decay) { return {decay, x, 1}; }
    static State combine(State a, State b) {
        return {a.decay * b.decay, a.sum * b.decay + b.sum, a.weight * b.decay + b.weight};
    }
    static double finish(State s) { return s.sum / s.weight; }
};

/// A column of doubles, as present where it is finite.
class IsFinite final : public Presence {
public:
    explicit IsFinite(const Source<double>& source) : source_(source) {}

    [[nodiscard]] std::size_t size() const override { return source_.size(); }
    [[nodiscard]] bool nullable() const override { return true; }

    void clear_nulls(Rows rows, std::uint8_t* mask) const override {
        clear_unless(source_, rows, mask, [](double x) { return std::isfinite(x); });
    }

private:
    const Source<double>& source_;
};

class EwmaFunction final : public FunctionOf<double> {
public:
    /// Each row weighs `1 - alpha` times the next.
    EwmaFunction(double alpha, const Source<double>& source) : EwmaFunction(source, 1 - alpha, 1, std::nullopt) {
        if (!(alpha > 0 && alpha <= 1))
            fail(ErrorCode::invalid_argument, "alpha of ewma must be above 0 and at most 1");
    }

    /// Weights halve every `half_life` ticks of the one order key.
    EwmaFunction(double half_life, Arithmetic arithmetic, const Source<double>& source)
        : EwmaFunction(source, 0.5, half_life, arithmetic) {
        if (!(half_life > 0)) fail(ErrorCode::invalid_argument, "half_life of ewma must be above 0");
    }

    void evaluate(Slab& slab) override {
        const IsFinite finite(source_);
        const Selection selection = slab.select({&finite, by_key_ ? &slab.order_key().presence : nullptr});
        const Loaded<double> values = slab.load(source_, selection);
        const KeyDistance distance(slab, by_key_);
        const Buffer<double> decays = find_decays(slab.context, selection, distance);
        const FrameFinder finder(slab, reach);
        const Decayed aggregate;
        // Emptying the frame of a row with no time makes its end step back.
        const Motion motion = by_key_ ? std::max(finder.motion(), Motion::wavering) : finder.motion();
        RangeFold<Decayed, double, double> fold(slab.context, aggregate, motion, selection.count(), values.cells,
                                                decays.data());
        output.fill(slab, [&](Context& worker, Interval block, double* out, std::uint8_t* valid) {
            Frames frames = finder.find(block, selection, worker.scratch());
            for (std::size_t i = 0; i < block.size(); ++i) {
                if (!distance.has_key(block.first + i)) frames.ends(0)[i] = frames.begins(0)[i];
            }
            aggregate_frames(aggregate, fold, frames, 0, out, valid, worker.scratch());
        });
    }

    [[nodiscard]] std::string_view algorithm() const override { return folding_algorithm(reach); }

private:
    EwmaFunction(const Source<double>& source, double factor, double period, std::optional<Arithmetic> by_key)
        : FunctionOf(FrameRule::rows({BoundKind::unbounded_preceding}, {BoundKind::current_row})),
          source_(source),
          factor_(factor),
          period_(period),
          by_key_(by_key) {}

    /// The decay of a partition's first value is never used.
    [[nodiscard]] Buffer<double> find_decays(Context& context, const Selection& selection,
                                             const KeyDistance& distance) const {
        const Buffer<Row> positions = selection.positions(context);
        Buffer<double> decays(selection.count(), context.scratch());
        context.for_each_part({0, decays.size()}, context.tuning.piece_rows, [&](Context&, Interval part) {
            for (std::size_t i = part.first; i < part.last; ++i) {
                const double periods = i > 0 ? distance.between(positions[i - 1], positions[i]) / period_ : 1;
                decays[i] = periods == 1 ? factor_ : std::pow(factor_, periods);
            }
        });
        return decays;
    }

    const Source<double>& source_;
    double factor_;
    double period_;
    std::optional<Arithmetic> by_key_;
};

/// `Rate` is `double` for alpha, or the half-life's duration type.
template <class Rate>
struct EwmaKind : Kind {
    using Result = double;
    static constexpr Family family = Family::series;
    static constexpr std::string_view name = "ewma";

    template <class Value>
    using Cell = double;

    Rate rate;

    template <class Key>
    [[nodiscard]] EwmaFunction make(const CallSettings& /*settings*/, const Source<double>& source) const {
        if constexpr (!Duration<Rate>) {
            return {rate, source};
        } else if constexpr (Time<Key>) {
            return {std::chrono::duration<double, typename Tick<Key>::Period>(rate).count(), arithmetic_of<Key>,
                    source};
        } else {
            static_assert(never<Key>, "ewma() by a half-life needs exactly one order key, and a time one");
        }
    }
};

template <class Rate, class C>
auto ewma_call(C&& column, Rate rate) {
    static_assert(std::is_arithmetic_v<ValueOf<C>>, "ewma() needs a numeric column");
    return make_call(EwmaKind<Rate>{{}, rate}, std::forward<C>(column));
}

}  // namespace detail

/// pandas' `ewm(alpha=alpha).mean()`, for `alpha` above 0 and at most 1. As there, a null, NaN or infinite value is
/// missing: its row repeats the last mean, and still ages the earlier values. Null before the first value. O(1) a row.
template <class C>
[[nodiscard]] auto ewma(C&& column, double alpha) {
    return detail::ewma_call(std::forward<C>(column), alpha);
}

/// The same with weights that halve every `half_life` of the window's one time key. Null where the time is.
template <class C, detail::Duration D>
[[nodiscard]] auto ewma(C&& column, D half_life) {
    return detail::ewma_call(std::forward<C>(column), half_life);
}

}  // namespace mullion
