// The common part of the methods of `TallyFunction` that read their frame's values in order, by their numbers.
#pragma once

#include <mullion/algorithms/indexed_frame.hpp>
#include <mullion/algorithms/rank_set.hpp>
#include <mullion/sweep/function.hpp>

namespace mullion::detail {

/// `Method` derives from it, and has `among(size, nth, hint)`, where `nth(k)` is value number `k` of `size`. `hint` is
/// the method's own, and is kept from one frame to the next where they follow each other.
/// A `Set` is a `RankSet`, or an `ItemSet` if the numbers that it asks for move little.
template <class Method, class C, class R, class Set = RankSet, class H = std::size_t>
struct OrderStatistic {  // NOLINT(bugprone-crtp-constructor-accessibility): methods are aggregates
    using Cell = C;
    using Result = R;
    using Hint = H;
    static constexpr bool counts = false;
    static constexpr bool merges_ties = false;

    struct Tally : Set {
        Hint hint = {};
    };

    static Tally tally(const ItemValues<Cell>& values, Memory* memory) { return {{values.count, memory}}; }

    MULLION_INLINE bool finish(Tally& tally, std::size_t size, const ItemValues<Cell>& values, Result& out) const {
        out = method().among(size, [&](std::size_t k) { return values[tally.nth(k)]; }, tally.hint);
        return true;
    }

    static bool indexes(const CallSettings& settings) { return !settings.distinct; }
    static WaveletMatrix make_index(const RankedValues& ranked, Memory* memory) {
        return IndexedFrame::make_index(ranked, memory);
    }

    bool finish(const WaveletMatrix& index, const Frames& frames, std::size_t i, const ItemValues<Cell>& values,
                Result& out) const {
        const IndexedFrame items{index, frames, i};
        Hint hint = {};
        out = method().among(frames.size(i), [&](std::size_t k) { return values[items.nth(k)]; }, hint);
        return true;
    }

private:
    [[nodiscard]] const Method& method() const { return static_cast<const Method&>(*this); }
};

}  // namespace mullion::detail
