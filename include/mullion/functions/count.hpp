// Counts and logic. A count is 0 for an empty frame, and never null.
#pragma once

#include <mullion/functions/aggregate.hpp>
#include <mullion/functions/distinct.hpp>
#include <mullion/functions/extreme.hpp>

#include <cstdint>

namespace mullion {

namespace detail {

/// A count as an aggregate, whose rows are counted for it.
struct RowsAlone {
    struct State {};
    static constexpr bool counts = true;

    static State lift() { return {}; }
    static State combine(State /*a*/, State /*b*/) { return {}; }
    static std::int64_t finish(State /*state*/, Row rows) { return rows; }
};

/// A frame's size is the difference of its edges, so a count reads no values and folds only for partition numbers.
class CountFunction final : public FunctionOf<std::int64_t> {
public:
    /// Counts the values of `column`, or rows if it is null.
    CountFunction(const CallSettings& settings, const Presence* column)
        : FunctionOf(settings.frame), filter_(settings.filter), column_(column), min_periods_(settings.min_periods) {
        carry(filter_);
        carry(column_);
        state_bytes = SteppedAggregate<RowsAlone>::state_bytes(reach);
    }

    void evaluate(Slab& slab) override {
        const Selection selection = slab.select({filter_, column_});
        const FrameFinder finder(slab, reach);
        output.fill(slab, [&](Context& worker, Interval block, std::int64_t* out, std::uint8_t* valid) {
            const Frames frames = finder.find(block, selection, worker.scratch());
            for (std::size_t i = 0; i < block.size(); ++i) store(frames.size(i), out[i], valid[i]);
        });
    }

    void step(const Steps& steps) override {
        const Selection counted = steps.slab.select({filter_, column_});
        output.fill(steps.slab, [&](Context&, Interval, std::int64_t* out, std::uint8_t* valid) {
            SteppedAggregate<RowsAlone>::step(steps, {}, reach, min_periods_, Selected(counted), out, valid);
        });
    }

    [[nodiscard]] bool needs_no_sort() const override { return reach.covers_unordered_partition(); }

    [[nodiscard]] bool counts_rows() const override { return needs_no_sort() && min_periods_ == 0; }

    void evaluate_unsorted(Context& context, const PartitionNumbers& partitions, std::size_t size) override {
        const std::size_t count = partitions.count();
        const std::size_t tasks = std::clamp<std::size_t>(size / (4 * count), 1, context.threads_for(size));
        const std::size_t stride = unshared_stride(count, sizeof(Row), tasks);
        Buffer<Row> sizes(tasks * stride, 0, context.scratch());
        context.for_each_task(tasks, size, [&](Context&, std::size_t task) {
            partitions.for_each_batch(share_of(size, tasks, task), [&](Rows batch, const Word* numbers) {
                std::array<std::uint8_t, batch_rows> counted;
                mark_complete({filter_, column_}, batch, counted.data());
                for (std::size_t i = 0; i < batch.count; ++i)
                    sizes[task * stride + static_cast<std::size_t>(numbers[i])] += counted[i];
            });
        });
        for (std::size_t at = sizes.size(); at-- > stride;) sizes[at - stride] += sizes[at];
        Buffer<std::int64_t> results(count, context.scratch());
        Buffer<std::uint8_t> present(count, 1, context.scratch());
        for (std::size_t partition = 0; partition < count; ++partition)
            store(sizes[partition], results[partition], present[partition]);
        output.broadcast(context, partitions, results.data(), present.data());
    }

    [[nodiscard]] std::string_view algorithm() const override { return "frame sizes"; }

private:
    void store(std::size_t size, std::int64_t& out, std::uint8_t& valid) const {
        valid = size >= min_periods_ ? 1 : 0;
        out = static_cast<std::int64_t>(size * valid);
    }

    const Presence* filter_;
    const Presence* column_;
    std::size_t min_periods_;
};

template <class... Values>
struct CountKind : Kind {
    using Result = std::int64_t;
    static constexpr Family family = Family::aggregate;
    static constexpr bool never_null = true;
    static constexpr std::string_view name = "count";

    template <class OrderValue>
    static CountFunction make(const CallSettings& settings) {
        return {settings, nullptr};
    }

    template <class OrderValue>
    static CountFunction make(const CallSettings& settings, const Presence& column) {
        return {settings, &column};
    }

    static auto distinct()
        requires(sizeof...(Values) == 1)
    {
        return TallyKind<DistinctCount<std::tuple_element_t<0, std::tuple<CellOf<Values>...>>>, Result>{{}, name, {}};
    }
};

struct CountIf {
    using State = std::int64_t;
    static constexpr bool counts = true;

    static State lift(bool x) { return x ? 1 : 0; }
    static State combine(State a, State b) { return a + b; }
    static std::int64_t finish(State count) { return count; }
};

template <class A, class C>
auto logic_call(std::string_view name, C&& column) {
    if constexpr (std::same_as<ValueOf<C>, bool>) {
        return detail::aggregate_call<AsGiven>(name, A(), std::forward<C>(column));
    } else {
        static_assert(never<A>, "count_if(), bool_and() and bool_or() need a column of bool");
        return detail::refused_call();
    }
}

}  // namespace detail

/// The number of rows in the frame. O(1) a row.
[[nodiscard]] inline auto count() { return detail::make_call(detail::CountKind<>()); }

/// The number of values in the frame that are not null. O(1) a row.
template <class C>
[[nodiscard]] auto count(C&& column) {
    return detail::make_call(detail::CountKind<detail::ValueOf<C>>(), std::forward<C>(column));
}

/// The number of true values in the frame. O(1) a row.
template <class C>
[[nodiscard]] auto count_if(C&& column) {
    return detail::logic_call<detail::CountIf>("count_if", std::forward<C>(column));
}

/// Whether every value in the frame is true. Nulls are skipped; null if none is left. O(1) a row.
template <class C>
[[nodiscard]] auto bool_and(C&& column) {
    return detail::logic_call<detail::Extreme<bool, false>>("bool_and", std::forward<C>(column));
}

/// Whether any value in the frame is true. Nulls are skipped; null if none is left. O(1) a row.
template <class C>
[[nodiscard]] auto bool_or(C&& column) {
    return detail::logic_call<detail::Extreme<bool, true>>("bool_or", std::forward<C>(column));
}

}  // namespace mullion
