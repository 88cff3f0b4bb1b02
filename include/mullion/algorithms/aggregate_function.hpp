// An aggregate that can also run straight on partition numbers, with no sort.
#pragma once

#include <mullion/algorithms/frame_aggregate.hpp>
#include <mullion/core/pack.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace mullion::detail {

/// How far apart tasks keep their `count` totals. Two threads that wrote to one cache line at every row would be slower
/// than one alone.
inline std::size_t unshared_stride(std::size_t count, std::size_t bytes_each, std::size_t tasks) {
    return tasks == 1 ? count : count + divide_up(256, bytes_each);
}

template <class A, class... Cells>
// NOLINTNEXTLINE(cppcoreguidelines-virtual-class-destructor): a function is never deleted through a base.
class AggregateFunction : public FrameAggregate<A, Cells...> {
public:
    using FrameAggregate<A, Cells...>::FrameAggregate;

    [[nodiscard]] bool needs_no_sort() const final { return this->reach.covers_unordered_partition(); }

    /// Rows are folded by a number of tasks that does not depend on the threads, and their totals then joined in order.
    void evaluate_unsorted(Context& context, const PartitionNumbers& partitions, std::size_t size) final {
        const std::size_t count = partitions.count();
        const std::size_t tasks =
            std::bit_floor(std::clamp<std::size_t>(size / std::max(16 * count, context.tuning.thread_rows), 1, 64));
        const std::size_t stride = unshared_stride(count, sizeof(Total), tasks);
        Buffer<Total> totals(tasks * stride, Total(), context.scratch());
        context.for_each_task(tasks, size, [&](Context&, std::size_t task) {
            partitions.for_each_batch(share_of(size, tasks, task), [&](Rows batch, const Word* numbers) {
                add_batch(batch, numbers, &totals[task * stride], std::index_sequence_for<Cells...>());
            });
        });

        Buffer<Cell> results(count, context.scratch());
        Buffer<std::uint8_t> present(count, 1, context.scratch());
        for (std::size_t partition = 0; partition < count; ++partition) {
            Total& total = totals[partition];
            for (std::size_t at = partition + stride; at < totals.size(); at += stride) {
                if (totals[at].rows > 0) add(total, totals[at].state, totals[at].rows);
            }
            if (enough_rows<Counts<A>>(total.rows, this->min_periods_, results[partition], present[partition]) &&
                !finish_into(this->aggregate_, total.state, total.rows, results[partition]))
                present[partition] = 0;
        }
        this->output.broadcast(context, partitions, results.data(), present.data());
    }

private:
    using Cell = ResultCell<A>;
    using State = typename A::State;

    struct Total {
        State state;
        Row rows;
    };

    void add(Total& total, const State& later, Row rows) const {
        total.state = total.rows == 0 ? later : this->aggregate_.combine(total.state, later);
        total.rows += rows;
    }

    template <std::size_t... Index>
    void add_batch(Rows batch, const Word* numbers, Total* totals, std::index_sequence<Index...> /*indices*/) const {
        std::array<std::uint8_t, batch_rows> counted;
        mark_complete({this->filter_, &detail::item<Index>(this->sources_)...}, batch, counted.data());
        [&](const Cells*... cells) {
            for (std::size_t i = 0; i < batch.count; ++i) {
                if (i + 32 < batch.count) detail::prefetch(&totals[numbers[i + 32]]);
                if (counted[i] != 0) add(totals[numbers[i]], this->aggregate_.lift(cells[i]...), 1);
            }
        }(detail::item<Index>(this->sources_).view(batch, Uninitialised<Cells, batch_rows>().data())...);
    }
};

}  // namespace mullion::detail
