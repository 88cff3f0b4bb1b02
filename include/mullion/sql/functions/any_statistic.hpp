// Statistics chosen at run time, so that several share one compiled copy of the evaluator.
#pragma once

#include <mullion/functions/moments.hpp>
#include <mullion/functions/regression.hpp>

#include <array>
#include <cstring>
#include <optional>
#include <type_traits>

namespace mullion::detail::sql {

/// One of the statistics that fold as `Fold` does and differ only in how they finish.
template <class Fold>
struct AnyFinish : Fold {
    template <class A>
    static AnyFinish of() {
        return {{}, [](const typename Fold::State& state) -> std::optional<double> { return A::finish(state); }};
    }

    std::optional<double> (*finish)(const typename Fold::State&);
};

/// The variances and standard deviations. They are common, so they finish by a branch and not by a call.
struct AnyVariance : Squares {
    static constexpr std::size_t rows_needed = 2;

    bool sample = true;
    bool root = true;

    [[nodiscard]] std::optional<double> finish(const State& state) const {
        if (sample) return root ? StddevSamp::finish(state) : VarSamp::finish(state);
        return root ? StddevPop::finish(state) : VarPop::finish(state);
    }

    void finish_all(const State* states, std::size_t count, double* out) const {
        if (sample) return (root ? StddevSamp::finish_all : VarSamp::finish_all)(states, count, out);
        (root ? StddevPop::finish_all : VarPop::finish_all)(states, count, out);
    }

    bool slide(const double* cells, std::size_t width, std::size_t count, double* out, Memory* memory) const {
        if (sample) return (root ? StddevSamp::slide : VarSamp::slide)(cells, width, count, out, memory);
        return (root ? StddevPop::slide : VarPop::slide)(cells, width, count, out, memory);
    }
};

/// What runs in place of `A`, so that the statistics which fold alike are one type.
template <class A>
auto shared_fold(A aggregate) {
    if constexpr (std::derived_from<A, Moments>) {
        return AnyFinish<Moments>::of<A>();
    } else if constexpr (std::derived_from<A, CoMoments>) {
        return AnyFinish<CoMoments>::of<A>();
    } else {
        return aggregate;
    }
}

template <bool Sample, bool Root>
AnyVariance shared_fold(Variance<Sample, Root> /*aggregate*/) {
    return {{}, Sample, Root};
}

/// Any aggregate from doubles to a double whose state is a few doubles. Its calls are indirect, so it serves only
/// DISTINCT, where they are a small part of the cost.
struct AnyStatistic {
    using State = std::array<double, 6>;

    template <class A>
    static AnyStatistic of() {
        return {[](double x) { return packed(A::lift(x)); },
                [](const State& a, const State& b) { return packed(A::combine(unpacked<A>(a), unpacked<A>(b))); },
                [](const State& state, Row rows) -> std::optional<double> {
                    return result_of(A(), unpacked<A>(state), rows);
                }};
    }

    State (*lift)(double);
    State (*combine)(const State&, const State&);
    std::optional<double> (*finish)(const State&, Row);

private:
    template <class Own>
    static State packed(const Own& own) {
        static_assert(sizeof(Own) <= sizeof(State) && std::is_trivially_copyable_v<Own>);
        State state{};
        std::memcpy(state.data(), &own, sizeof own);
        return state;
    }

    template <class A>
    static typename A::State unpacked(const State& state) {
        typename A::State own;
        std::memcpy(&own, state.data(), sizeof own);
        return own;
    }
};

}  // namespace mullion::detail::sql
