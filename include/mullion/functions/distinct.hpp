// Aggregates of the distinct values in a frame.
#pragma once

#include <mullion/algorithms/tally_function.hpp>
#include <mullion/algorithms/wavelet_matrix.hpp>
#include <mullion/evaluate/call.hpp>

#include <bit>
#include <optional>

namespace mullion::detail {

/// The kind of call that a method of `TallyFunction` makes.
template <class Method, class T>
struct TallyKind : Kind {
    using Result = T;
    static constexpr Family family = Family::aggregate;
    static constexpr bool never_null = Method::counts;

    template <class Value>
    using Cell = typename Method::Cell;

    std::string_view name;
    Method method;

    template <class Key>
    [[nodiscard]] auto make(const CallSettings& settings, const Source<typename Method::Cell>& source) const {
        return TallyFunction<Method>(settings, method, source);
    }

    [[nodiscard]] TallyKind distinct() const { return *this; }
};

/// `count(distinct x)`. It needs `CallSettings::distinct`.
template <class C>
struct DistinctCount {
    using Cell = C;
    using Result = std::int64_t;
    static constexpr bool counts = true;
    static constexpr bool merges_ties = true;

    struct Tally {
        static void add(Row /*item*/) {}
        static void remove(Row /*item*/) {}
    };

    static Tally tally(const ItemValues<Cell>& /*values*/, Memory* /*memory*/) { return {}; }

    static bool finish(Tally /*tally*/, std::size_t size, const ItemValues<Cell>& /*values*/, Result& out) {
        out = static_cast<Result>(size);
        return true;
    }

    static bool indexes(const CallSettings& settings) { return settings.frame.exclude == Exclude::no_others; }

    /// For each row, 1 past the last earlier row with its value. A row is new to a frame if that is not inside it.
    static WaveletMatrix index(const RankedValues& ranked, Memory* memory) {
        const std::size_t size = ranked.item_of_row.size();
        Buffer<Row> seen(ranked.row_of_item.size(), 0, memory);
        Buffer<Row> previous(size, memory);
        for (Row row = 0; row < size; ++row) previous[row] = std::exchange(seen[ranked.item_of_row[row]], row + 1);
        return {std::move(previous), size, memory};
    }

    static bool finish(const WaveletMatrix& index, const Frames& frames, std::size_t i,
                       const ItemValues<Cell>& /*values*/, Result& out) {
        out = static_cast<Result>(index.count_below(frames.range(0, i), frames.begins(0)[i] + 1));
        return true;
    }
};

/// Any aggregate of one argument, on distinct values. It needs `CallSettings::distinct`.
template <class A, class C>
struct DistinctAggregate {
    using Cell = C;
    using Result = ResultCell<A>;
    static constexpr bool counts = Counts<A>;
    static constexpr bool merges_ties = true;

    /// A binary tree with a leaf for each value, so that one that leaves is never subtracted.
    struct Tally {
        const A& aggregate;
        ItemValues<Cell> values;
        Buffer<std::optional<typename A::State>> nodes;

        void add(Row item) { set(item, aggregate.lift(values[item])); }
        void remove(Row item) { set(item, std::nullopt); }

        void set(Row item, std::optional<typename A::State> state) {
            std::size_t node = nodes.size() / 2 + item;
            for (nodes[node] = std::move(state); (node /= 2) > 0;) {
                const auto& low = nodes[2 * node];
                const auto& high = nodes[2 * node + 1];
                if (low && high) {
                    nodes[node] = aggregate.combine(*low, *high);
                } else {
                    nodes[node] = low ? low : high;
                }
            }
        }
    };

    A aggregate;

    [[nodiscard]] Tally tally(const ItemValues<Cell>& values, Memory* memory) const {
        return {aggregate, values, {2 * std::bit_ceil(values.count), std::nullopt, memory}};
    }

    bool finish(const Tally& tally, std::size_t size, const ItemValues<Cell>& /*values*/, Result& out) const {
        const auto& root = tally.nodes[1];
        return root && finish_into(aggregate, *root, static_cast<Row>(size), out);
    }
};

}  // namespace mullion::detail
