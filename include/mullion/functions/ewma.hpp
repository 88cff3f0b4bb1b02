// The exponentially weighted mean, variance and standard deviation, as pandas' `ewm`. Each needs an order, and costs
// O(1) a row. A null, NaN or infinite value is missing: its row repeats the last result, and still ages the earlier
// values, unless the call has an `alpha` and `.ignore_nulls()`. The result is null before the first value, and with a
// half-life, where the time is.
#pragma once

#include <mullion/algorithms/recurrence.hpp>
#include <mullion/call/call.hpp>
#include <mullion/functions/ewm_state.hpp>
#include <mullion/sweep/function.hpp>
#include <mullion/sweep/key_distance.hpp>

#include <cmath>
#include <optional>

namespace mullion {

namespace detail {

template <class Statistic>
class EwmFunction final : public FunctionOf<double> {
    using Cell = typename Statistic::Cell;

public:
    /// It gives the square root of the statistic if `root`.
    EwmFunction(const CallSettings& settings, const Ageing& ageing, bool root, const Source<Cell>& source)
        : FunctionOf(FrameRule::whole_partition()),
          min_periods_(settings.min_periods),
          ageing_(ageing),
          root_(root),
          source_(source) {
        carry(source);
        payload.order_values = ageing.by_key.has_value();
        if (ageing.by_key.value_or(Arithmetic::exact) == Arithmetic::exact) state_bytes = sizeof(Stepped);
    }

    void evaluate(Slab& slab) override {
        const Selection valued = slab.select({&source_});
        const Loaded<Cell> values = slab.load(source_, valued);
        const KeyDistance distance(slab, ageing_.by_key);
        Ewm<Statistic> carried;
        std::size_t last = 0;
        detail::fill_in_order<double>(output, slab, [&](bool starts, Interval part, double* out, std::uint8_t* valid) {
            Ewm<Statistic> ewm = starts ? Ewm<Statistic>() : carried;  // A local stays in registers.
            const Cell* next = values.cells + valued.rank(part.first);
            for (std::size_t row = part.first; row < part.last; ++row) {
                const Cell* x = valued.has(row) ? next++ : nullptr;
                const bool timed = distance.has_key(row);
                const bool counts = x != nullptr && timed && ewm.counts(*x);
                if (counts) ewm.add(ageing_, *x, ewm.count > 0 ? distance.between(last, row) : 0);
                const std::optional<double> result = timed ? ewm.finish(min_periods_, root_) : std::nullopt;
                *out++ = result.value_or(0);
                *valid++ = result ? 1 : 0;
                if (!counts) continue;
                const std::size_t steady =
                    result && !ageing_.by_key ? run_on(ewm, valued, {row + 1, part.last}, next, out) : 0;
                last = row += steady;
                next += steady;
                out += steady;
                valid += steady;
            }
            carried = ewm;
        });
    }

    void step(const Steps& steps) override {
        const Selection valued = steps.slab.select({&source_});
        const Loaded<Cell> values = steps.slab.load(source_);
        const Selection keyed = ageing_.by_key ? steps.slab.select_keyed() : Selection(steps.slab.size());
        const Ordinal* times = ageing_.by_key ? steps.slab.order_values().ordinals.data() : nullptr;
        output.fill(steps.slab, [&](Context&, Interval block, double* out, std::uint8_t* valid) {
            const Selected is_valued(valued);
            const Cell* cells = values.cells;
            for (std::size_t i = 0; i < block.last; ++i) {
                if (!ageing_.by_key && ageing_.factor != 0) i = step_on(steps, is_valued, {i, block.last}, cells, out);
                if (i == block.last) break;
                out[i] = 0;
                valid[i] = keyed.has(i) && step_row(*steps.states<Stepped>().of(i), is_valued(i) ? cells + i : nullptr,
                                                    times != nullptr ? times[i] : 0, out[i]);
            }
            if (root_) take_square_roots(out, block.size());
        });
    }

    [[nodiscard]] std::string_view algorithm() const override { return "recurrence"; }

private:
    struct Stepped {
        Ewm<Statistic> ewm;  ///< Its count stops once it is enough.
        Ordinal last;        ///< The time of the last value. With no key, each row is at time 0 and pushes this back.
    };

    /// Returns whether the row has a result. `x` is null if it has no value.
    MULLION_NOINLINE bool step_row(Stepped& own, const Cell* x, Ordinal now, double& out) const {
        if (!ageing_.by_key) --own.last;
        if (x != nullptr && own.ewm.counts(*x))
            own.ewm.add(ageing_, *x, static_cast<double>(now - std::exchange(own.last, now)));
        const std::optional<double> result = own.ewm.finish(min_periods_, false);
        out = result.value_or(0);
        return result.has_value();
    }

    /// Steps `rows` for as long as each has a value that follows another, and a result. Returns where it stopped. Most
    /// partitions soon weigh the same, and then need no division.
    MULLION_NOINLINE std::size_t step_on(const Steps& steps, Selected is_valued, Interval rows, const Cell* cells,
                                         double* out) const {
        const StatesByRow<Stepped> states = steps.states<Stepped>();
        const Ageing ageing = ageing_;
        const std::size_t enough = std::max<std::size_t>(min_periods_, 1);
        double before = 0, after = 0;
        Weights weights{};
        for (std::size_t i = rows.first; i < rows.last; ++i) {
            detail::prefetch(states.of(i + Steps::ahead));
            detail::read_ahead(cells + i, out + i);
            auto& [ewm, last] = *states.of(i);
            const Cell x = cells[i];
            if (last != 0 || ewm.count < enough || !is_valued(i) || !ewm.counts(x)) [[unlikely]]
                return i;
            if (ewm.weight != before) {
                before = after = ewm.weight;
                weights = ageing.admit_after(after, ageing.factor);
            }
            ewm.weight = after;
            ewm.statistic.add(x, weights);
            out[i] = ewm.statistic.value();
        }
        return rows.last;
    }

    /// Goes on from a row that had a value and a result, for as many of `rows` as have values, and returns how many.
    /// Each is one period after the last, so the loop calls nothing and its numbers stay in registers.
    MULLION_NOINLINE std::size_t run_on(Ewm<Statistic>& ewm, const Selection& valued, Interval rows, const Cell* cells,
                                        double* out) const {
        const Ageing ageing = ageing_;
        if (ageing.factor == 0) return 0;
        Statistic statistic = ewm.statistic;
        double weight = ewm.weight;
        const std::uint8_t* flags = valued.all() ? nullptr : valued.flags() + rows.first;
        std::size_t i = 0;
        for (; i < rows.size() && (flags == nullptr || (flags[i] & 1) != 0) && ewm.counts(cells[i]); ++i) {
            statistic.add(cells[i], ageing.admit_after(weight, ageing.factor));
            out[i] = statistic.value();
        }
        if (root_) take_square_roots(out, i);
        ewm = {statistic, ewm.count + i, weight};
        return i;
    }

    std::size_t min_periods_;
    Ageing ageing_;
    bool root_;
    const Source<Cell>& source_;
};

/// `Rate` is `double` for alpha, or the half-life's duration type.
template <class Statistic, class Rate>
struct EwmKind : Kind {
    using Result = double;
    static constexpr Family family = Family::series;
    static constexpr bool takes_min_periods = true;

    template <class Value>
    using Cell = typename Statistic::Cell;

    std::string_view name;
    bool root;
    Rate rate;
    bool is_recursive = false;

    bool operator==(const EwmKind&) const = default;

    [[nodiscard]] EwmKind recursive() const { return {{}, name, root, rate, true}; }
    [[nodiscard]] EwmKind ignore_nulls() const { return *this; }

    template <class OrderValue>
    [[nodiscard]] Ageing ageing([[maybe_unused]] bool ignores_nulls) const {
        if constexpr (!Duration<Rate>) {
            return Ageing::by_alpha(name, rate, is_recursive, ignores_nulls);
        } else if constexpr (Time<OrderValue>) {
            const std::chrono::duration<double, typename Tick<OrderValue>::Period> ticks(rate);
            return Ageing::by_half_life(name, ticks.count(), arithmetic_of<OrderValue>, is_recursive);
        } else {
            static_assert(
                never<OrderValue>,
                "ewma(), ewm_var() or ewm_stddev() by a half-life needs exactly one order key, and a time one");
            return {};
        }
    }

    template <class OrderValue>
    [[nodiscard]] auto make(const CallSettings& settings, const Source<typename Statistic::Cell>& source) const {
        return EwmFunction<Statistic>(settings, ageing<OrderValue>(settings.ignore_nulls), root, source);
    }
};

template <class Statistic, class Rate, class C>
auto ewm_call(std::string_view name, bool root, C&& column, Rate rate) {
    if constexpr (std::is_arithmetic_v<ValueOf<C>>) {
        return detail::make_call(EwmKind<Statistic, Rate>{{}, name, root, rate}, std::forward<C>(column));
    } else {
        static_assert(never<C>, "ewma(), ewm_var() or ewm_stddev() needs a numeric column");
        return detail::ewm_call<Statistic>(name, root, input_order, rate);
    }
}

template <class C>
using WeightedVarianceOf = WeightedVariance<ExactCell<ValueOf<C>>>;

}  // namespace detail

/// pandas' `ewm(alpha=alpha).mean()`, for `alpha` above 0 and at most 1.
template <class C>
[[nodiscard]] auto ewma(C&& column, double alpha) {
    return detail::ewm_call<detail::WeightedMean>("ewma", false, std::forward<C>(column), alpha);
}

/// pandas' `ewm(alpha=alpha).var()`: null until two values have weight.
template <class C>
[[nodiscard]] auto ewm_var(C&& column, double alpha) {
    return detail::ewm_call<detail::WeightedVarianceOf<C>>("ewm_var", false, std::forward<C>(column), alpha);
}

/// The square root of `ewm_var`.
template <class C>
[[nodiscard]] auto ewm_stddev(C&& column, double alpha) {
    return detail::ewm_call<detail::WeightedVarianceOf<C>>("ewm_stddev", true, std::forward<C>(column), alpha);
}

/// The same three, with weights that halve every `half_life` of the window's one time key.
template <class C, detail::Duration D>
[[nodiscard]] auto ewma(C&& column, D half_life) {
    return detail::ewm_call<detail::WeightedMean>("ewma", false, std::forward<C>(column), half_life);
}

template <class C, detail::Duration D>
[[nodiscard]] auto ewm_var(C&& column, D half_life) {
    return detail::ewm_call<detail::WeightedVarianceOf<C>>("ewm_var", false, std::forward<C>(column), half_life);
}

template <class C, detail::Duration D>
[[nodiscard]] auto ewm_stddev(C&& column, D half_life) {
    return detail::ewm_call<detail::WeightedVarianceOf<C>>("ewm_stddev", true, std::forward<C>(column), half_life);
}

}  // namespace mullion
