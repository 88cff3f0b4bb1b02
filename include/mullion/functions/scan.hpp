// Any recurrence of the caller's own.
#pragma once

#include <mullion/algorithms/recurrence.hpp>
#include <mullion/core/pack.hpp>
#include <mullion/functions/aggregate.hpp>

#include <functional>
#include <optional>
#include <utility>

namespace mullion {

namespace detail {

template <class State, class Step>
struct Scan {
    using Value = ValueIn<State>;
    using Cell = std::conditional_t<Plain<Value>, Value, std::optional<Value>>;

    State initial;
    Step step;

    /// `step` may move from the state, or return a reference to it.
    void advance(State& state, const auto&... cells) const {
        if constexpr (std::invocable<const Step&, State, decltype(from_cell(cells))...>) {
            state = State(std::invoke(step, std::move(state), from_cell(cells)...));
        } else {
            state = State(std::invoke(step, state, from_cell(cells)...));
        }
    }
};

template <class S, class... Cells>
class ScanFunction final : public FunctionOf<typename S::Cell> {
    using Cell = typename S::Cell;

public:
    explicit ScanFunction(const S& scan, const Source<Cells>&... sources)
        : FunctionOf<Cell>(FrameRule::whole_partition()), scan_(scan), sources_{{sources}...} {
        (this->carry(sources), ...);
        if constexpr (Steppable<State>) this->state_bytes = sizeof(Stepped);
    }

    void evaluate(Slab& slab) override { evaluate(slab, std::index_sequence_for<Cells...>()); }

    void step([[maybe_unused]] const Steps& steps) override {
        if constexpr (Steppable<State>) step(steps, std::index_sequence_for<Cells...>());
    }

    [[nodiscard]] std::string_view algorithm() const override { return "recurrence"; }

private:
    using State = decltype(S::initial);

    struct Stepped {
        State state;
        bool started;
    };

    static MULLION_INLINE void give(const State& state, Cell& out, std::uint8_t& valid) {
        valid = has_value(state) ? 1 : 0;
        out = has_value(state) ? Cell(value_in(state)) : Cell();
    }

    template <std::size_t... Index>
    void step(const Steps& steps, std::index_sequence<Index...> /*indices*/) {
        const Selection complete = steps.slab.select({&detail::item<Index>(sources_)...});
        [[maybe_unused]] const Pack<Loaded<Cells>...> loaded{{steps.slab.load(detail::item<Index>(sources_))}...};
        this->output.fill(steps.slab, [&](Context&, Interval, Cell* out, std::uint8_t* valid) {
            steps.for_each_row<Stepped>(1, [&](std::size_t i, Stepped* own) {
                if (!own->started) ::new (static_cast<void*>(own)) Stepped{scan_.initial, true};
                if (complete.has(i)) scan_.advance(own->state, detail::item<Index>(loaded).cells[i]...);
                give(own->state, out[i], valid[i]);
            });
        });
    }

    template <std::size_t... Index>
    void evaluate(Slab& slab, std::index_sequence<Index...> /*indices*/) {
        const Selection complete = slab.select({&detail::item<Index>(sources_)...});
        [[maybe_unused]] const Pack<Loaded<Cells>...> loaded{{slab.load(detail::item<Index>(sources_), complete)}...};
        auto state = scan_.initial;
        detail::fill_in_order<Cell>(
            this->output, slab, [&](bool starts, Interval part, Cell* out, std::uint8_t* valid) {
                if (starts) state = scan_.initial;
                for (std::size_t row = part.first; row < part.last; ++row, ++out, ++valid) {
                    if (complete.has(row))
                        scan_.advance(state, detail::item<Index>(loaded).cells[complete.rank(row)]...);
                    give(state, *out, *valid);
                }
            });
    }

    S scan_;
    Pack<const Source<Cells>&...> sources_;
};

template <class State, class Step, class... Values>
struct ScanKind : Kind {
    using Result = ValueIn<State>;
    static constexpr Family family = Family::series;
    static constexpr bool never_null = !may_be_null<State>;
    static constexpr std::string_view name = "scan";

    template <class Value>
    using Cell = AsGiven<Value>;

    Scan<State, Step> scan;

    template <class OrderValue>
    [[nodiscard]] auto make(const CallSettings& /*settings*/, const Source<AsGiven<Values>>&... sources) const {
        return ScanFunction<Scan<State, Step>, AsGiven<Values>...>(scan, sources...);
    }
};

}  // namespace detail

/// Any recurrence: each partition starts at `initial`, and a row's result is `state = step(state, columns...)`. A row
/// with a null argument repeats the state. `step` returns exactly `initial`'s type, and may be called repeatedly and
/// concurrently. Gives a `Column`, or for an `optional` state a `NullableColumn`. Needs an order. One step a row.
///
///     ml::scan(0.0, [](double balance, double change) { return std::max(0.0, balance + change); }, changes)
template <class State, class Step, class... Columns>
[[nodiscard]] auto scan(State initial, Step step, Columns&&... columns) {
    constexpr bool on_copy = std::invocable<const Step&, State, const detail::ValueOf<Columns>&...>;
    using Given = std::conditional_t<on_copy, State, State&>;
    if constexpr (!std::invocable<const Step&, Given, const detail::ValueOf<Columns>&...>) {
        static_assert(detail::never<Step>,
                      "the step of scan() is called as step(state, one value of each column), and may not be mutable");
        return detail::refused_call();
    } else if constexpr (!std::same_as<State, std::remove_cvref_t<std::invoke_result_t<
                                                  const Step&, Given, const detail::ValueOf<Columns>&...>>>) {
        static_assert(detail::never<Step>,
                      "the step of scan() must return exactly the type of the initial state: write 0.0, not 0, to "
                      "start a double");
        return detail::refused_call();
    } else {
        using Made = detail::ScanKind<State, Step, detail::ValueOf<Columns>...>;
        return detail::make_call(Made{{}, {std::move(initial), std::move(step)}}, std::forward<Columns>(columns)...);
    }
}

}  // namespace mullion
