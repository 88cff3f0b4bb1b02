// Aggregates of the distinct values in a frame.
#pragma once

#include <mullion/algorithms/tally_function.hpp>
#include <mullion/algorithms/wavelet_matrix.hpp>
#include <mullion/call/call.hpp>
#include <mullion/sweep/function.hpp>

#include <array>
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

    bool operator==(const TallyKind&) const = default;

    template <class OrderValue>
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
    static WaveletMatrix make_index(const RankedValues& ranked, Memory* memory) {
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

/// The shape of a binary tree whose leaves are the items: item `i` is node `2 * i`, and node `2 * i - 1` parts it from
/// the item before. Numbers part at the highest bit in which their ordinals differ, as in a Patricia trie. The way that
/// a frame's values are grouped, and so rounded, then does not depend on which other values were ranked with them.
struct ItemTree {
    struct Links {
        Row parent, sibling;
    };

    Buffer<Links> links;
    Row root = 0;

    /// `height(i)` is that of the node before item `i`, from 1 to 64. Between two of equal height stands a higher one.
    MULLION_NOINLINE ItemTree(std::size_t items, FunctionRef<int(Row)> height, Memory* memory)
        : links(2 * items, memory) {
        struct Open {
            Row node, low;
            int height;
        };
        std::array<Open, 64> open;  // The nodes that still wait for their high child, the highest first.
        std::size_t depth = 0;
        for (Row item = 1; item <= items; ++item) {
            const int next = item < items ? height(item) : 65;
            for (root = 2 * (item - 1); depth > 0 && open[depth - 1].height < next; root = open[depth].node) {
                const Open& parent = open[--depth];
                links[parent.low] = {parent.node, root};
                links[root] = {parent.node, parent.low};
            }
            if (item < items) open[depth++] = {2 * item - 1, root, next};
        }
    }

    template <class Cell>
    static ItemTree of(const ItemValues<Cell>& values, Memory* memory) {
        const auto height = [&](Row item) {
            if constexpr (HasOrdinal<Cell>) {
                return 64 - std::countl_zero(to_ordinal(values[item - 1]) ^ to_ordinal(values[item]));
            } else {
                return 1 + std::countr_zero(item);
            }
        };
        return {values.count, height, memory};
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
        ItemTree tree;
        Buffer<std::optional<typename A::State>> nodes;

        void add(Row item) { set(item, aggregate.lift(values[item])); }
        void remove(Row item) { set(item, std::nullopt); }

        void set(Row item, std::optional<typename A::State> state) {
            Row node = 2 * item;
            for (nodes[node] = std::move(state); node != tree.root;) {
                const auto [parent, sibling] = tree.links[node];
                const auto& low = nodes[std::min(node, sibling)];
                const auto& high = nodes[std::max(node, sibling)];
                node = parent;
                if (low && high) {
                    nodes[node] = aggregate.combine(*low, *high);
                } else {
                    nodes[node] = low ? low : high;
                }
            }
        }
    };

    A aggregate;

    bool operator==(const DistinctAggregate&) const = default;

    [[nodiscard]] Tally tally(const ItemValues<Cell>& values, Memory* memory) const {
        return {aggregate, values, ItemTree::of(values, memory), {2 * values.count, std::nullopt, memory}};
    }

    bool finish(const Tally& tally, std::size_t size, const ItemValues<Cell>& /*values*/, Result& out) const {
        const auto& root = tally.nodes[tally.tree.root];
        return root && finish_into(aggregate, *root, static_cast<Row>(size), out);
    }
};

}  // namespace mullion::detail
