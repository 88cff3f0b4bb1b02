// The median and other quantiles. Each skips nulls, is null for an empty frame, and costs O(log w) a row.
#pragma once

#include <mullion/algorithms/item_set.hpp>
#include <mullion/functions/sum.hpp>

#include <array>
#include <cmath>

namespace mullion {

namespace detail {

/// The method of `quantile_cont` if `Continuous`, and of `quantile_disc` if not.
template <class C, bool Continuous>
class Quantile {
public:
    using Cell = C;
    using Result = std::conditional_t<Continuous, typename Fractional<C>::Type, C>;
    static constexpr bool counts = false;
    static constexpr bool merges_ties = false;

    explicit Quantile(double q) : q_(q) {}

    void check() const {
        if (!(q_ >= 0 && q_ <= 1)) {
            fail(ErrorCode::invalid_argument, "q of ", Continuous ? "quantile_cont" : "quantile_disc",
                 " must be from 0 to 1");
        }
    }

    /// Where the quantile of `size` values lies: `past` of the way from number `below` in order to the next.
    struct Place {
        std::size_t size = 0;
        Row below = 0;
        double past = 0;
    };

    struct Tally : ItemSet {
        Place place;
    };

    static Tally tally(const ItemValues<Cell>& values, Memory* memory) { return {{values.count, memory}, {}}; }

    MULLION_INLINE bool finish(Tally& tally, std::size_t size, const ItemValues<Cell>& values, Result& out) const {
        if (size != tally.place.size) tally.place = place_among(size);
        out = value_at(tally.place, tally, values);
        return true;
    }

    static bool indexes(const CallSettings& settings) { return !settings.distinct; }

    static WaveletMatrix index(const RankedValues& ranked, Memory* memory) {
        Buffer<Row> items(ranked.item_of_row.size(), memory);
        std::copy_n(ranked.item_of_row.data(), items.size(), items.data());
        return {std::move(items), ranked.row_of_item.size(), memory};
    }

    bool finish(const WaveletMatrix& index, const Frames& frames, std::size_t i, const ItemValues<Cell>& values,
                Result& out) const {
        Indexed items{index, frames, i};
        out = value_at(place_among(frames.size(i)), items, values);
        return true;
    }

private:
    /// The items of one row's frame.
    struct Indexed {
        const WaveletMatrix& index;
        const Frames& frames;
        std::size_t row;

        [[nodiscard]] Row nth(std::size_t k) const {
            std::array<Interval, 3> ranges;
            for (std::size_t range = 0; range < frames.ranges(); ++range) ranges[range] = frames.range(range, row);
            return index.nth({ranges.data(), frames.ranges()}, k);
        }
    };

    [[nodiscard]] Place place_among(std::size_t size) const {
        const double count = static_cast<Row>(size);
        if constexpr (Continuous) {
            const double place = q_ * (count - 1);
            const auto below = static_cast<Row>(place);
            return {size, below, place - below};
        } else {
            // The product may round past a whole number, as 0.07 * 100 does, so the shares themselves decide.
            const Row needed = std::max(Row{1}, static_cast<Row>(q_ * count));
            return {size, needed / count < q_ ? needed : needed - 1};
        }
    }

    template <class Items>
    static MULLION_INLINE Result value_at(Place place, Items& items, const ItemValues<Cell>& values) {
        const Cell& value = values[items.nth(place.below)];
        if constexpr (Continuous) {
            using Exact = ExactCell<NumberIn<Cell>>;
            const auto low = static_cast<Exact>(number_in(value));
            if (place.past == 0) return Result(static_cast<double>(low));
            const auto high = static_cast<Exact>(number_in(values[items.nth(place.below + 1)]));
            const double found = (1 - place.past) * static_cast<double>(low) + place.past * static_cast<double>(high);
            return Result(settled_between(low, high, place.past, found));
        } else {
            return value;
        }
    }

    double q_;
};

template <class C>
auto continuous_call(std::string_view name, C&& column, double q) {
    using T = ValueOf<C>;
    static_assert(Quantity<T>, "median() and quantile_cont() need a numeric column, or durations: try quantile_disc()");
    using Method = Quantile<T, true>;
    return detail::make_call(TallyKind<Method, typename Method::Result>{{}, name, Method(q)}, std::forward<C>(column));
}

}  // namespace detail

/// The `q` quantile, linear between the two nearest values: a `double`, or a duration counted in one. `q` is from 0
/// to 1.
template <class C>
[[nodiscard]] auto quantile_cont(C&& column, double q) {
    return detail::continuous_call("quantile_cont", std::forward<C>(column), q);
}

/// `quantile_cont(column, 0.5)`.
template <class C>
[[nodiscard]] auto median(C&& column) {
    return detail::continuous_call("median", std::forward<C>(column), 0.5);
}

/// The first value in order whose cumulative share of the frame reaches `q`, which is from 0 to 1.
template <class C>
[[nodiscard]] auto quantile_disc(C&& column, double q) {
    using T = detail::ValueOf<C>;
    static_assert(detail::Ordered<T>, "quantile_disc() needs an ordered type: give it an operator<=>");
    using Method = detail::Quantile<detail::CellOf<T>, false>;
    return detail::make_call(detail::TallyKind<Method, T>{{}, "quantile_disc", Method(q)}, std::forward<C>(column));
}

}  // namespace mullion
