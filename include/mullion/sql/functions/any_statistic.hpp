// Statistics chosen at run time, so that several share one compiled copy of the evaluator.
#pragma once

#include <mullion/functions/moments.hpp>
#include <mullion/functions/regression.hpp>

#include <concepts>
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

/// One of the covariances and regressions.
struct AnyPairwise : AnyFinish<CoMoments> {
    decltype(&Corr::pivot_frames) pivot_frames;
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

    [[nodiscard]] PivotFrames pivot_frames(FixedFrame frame, const Selection& selection, std::size_t least,
                                           Memory* memory) const {
        if (sample) return (root ? StddevSamp::pivot_frames : VarSamp::pivot_frames)(frame, selection, least, memory);
        return (root ? StddevPop::pivot_frames : VarPop::pivot_frames)(frame, selection, least, memory);
    }
};

/// What runs in place of `A`, so that the statistics which fold alike are one type.
template <class A>
auto shared_fold(A aggregate) {
    if constexpr (std::derived_from<A, Moments>) {
        return AnyFinish<Moments>::of<A>();
    } else if constexpr (std::derived_from<A, CoMoments>) {
        return AnyPairwise{AnyFinish<CoMoments>::of<A>(), A::pivot_frames};
    } else {
        return aggregate;
    }
}

template <bool Sample, bool Root>
AnyVariance shared_fold(Variance<Sample, Root> /*aggregate*/) {
    return {{}, Sample, Root};
}

/// The same statistic on `Limbs`, if it is one that subtracts.
template <class A>
struct OnLimbs {};
template <bool Sample, bool Root>
struct OnLimbs<Variance<Sample, Root>> {
    using Type = Variance<Sample, Root, Limbs>;
};
template <template <class> class Shape>
    requires std::derived_from<Shape<double>, Moments>
struct OnLimbs<Shape<double>> {
    using Type = Shape<Limbs>;
};
template <class Finish>
struct OnLimbs<Pairwise<Finish>> {
    using Type = Pairwise<Finish, Limbs, Limbs>;
};

}  // namespace mullion::detail::sql
