// Cuts the sorted rows into slabs, runs every function on each, and shares the slabs between threads.
#pragma once

#include <mullion/keys/partition_numbers.hpp>
#include <mullion/partition/layout.hpp>
#include <mullion/sweep/frame_finder.hpp>
#include <mullion/sweep/run.hpp>

#include <algorithm>
#include <array>
#include <mutex>
#include <span>

namespace mullion::detail {

/// Slabs depend on the data alone, so results have the same bits at any thread count.
class Sweep {
public:
    Sweep(Context& context, const Boundaries& boundaries, Functions functions)
        : context_(context), boundaries_(boundaries), functions_(functions), large_(context.shared_scratch()) {}

    void run() {
        const std::size_t size = boundaries_.layout().size;
        context_.for_each_part({0, size}, context_.tuning.slab_rows,
                               [&](Context& worker, Interval part) { sweep_starting_in(worker, part); });

        // A partition that cannot be cut, and would keep the other threads waiting, is shared block by block.
        const std::size_t fair = size / (4 * context_.threads_for(size));
        std::size_t tasks = 0;
        for (Large& large : large_) {
            large.first_task = tasks;
            if (large.pieces > 1 || large.rows.size() <= fair) {
                tasks += large.pieces;
            } else {
                sweep_piece(context_, large, 0);
            }
        }
        context_.for_each_task(tasks, size, [&](Context& worker, std::size_t task) {
            const Large& large = std::partition_point(large_.begin(), large_.end(),
                                                      [&](const Large& other) { return other.first_task <= task; })[-1];
            sweep_piece(worker, large, task - large.first_task);
        });
    }

private:
    struct Large {
        Interval rows;
        std::size_t pieces = 1;
        std::size_t margin = 0;
        std::size_t first_task = 0;

        [[nodiscard]] Interval piece(std::size_t i) const {
            const Interval share = share_of(rows.size(), pieces, i);
            return {rows.first + share.first, rows.first + share.last};
        }
    };

    MULLION_NOINLINE void sweep(Context& worker, std::size_t origin, std::span<const Row> edges,
                                Interval output) const {
        Slab slab(worker, boundaries_, origin, edges, output);
        for (Function* function : functions_) function->evaluate(slab);
    }

    /// Sweeps the partitions that begin in `part`, but leaves the last for later if it is large.
    void sweep_starting_in(Context& worker, Interval part) {
        Buffer<Row> edges(part.size() + 1, worker.scratch());
        std::size_t count = boundaries_.find_partitions(part, 0, edges.data(), worker.scratch());
        if (count == 0) return;
        const Interval last{edges[count - 1], boundaries_.partition_end(part.last - 1)};
        edges[count] = static_cast<Row>(last.last);
        if (last.size() > worker.tuning.piece_rows) {
            const Large large = plan(worker, last);
            const std::lock_guard guard(lock_);
            large_.push_back(large);
            if (--count == 0) return;
        }
        const Row origin = edges[0];
        for (std::size_t i = 0; i <= count; ++i) edges[i] -= origin;
        sweep(worker, origin, {edges.data(), count + 1}, {0, edges[count]});
    }

    void sweep_piece(Context& worker, const Large& large, std::size_t index) const {
        const Interval piece = large.piece(index);
        const std::size_t origin = piece.first - std::min(large.margin, piece.first - large.rows.first);
        const std::array<Row, 2> edges{0,
                                       static_cast<Row>(std::min(piece.last + large.margin, large.rows.last) - origin)};
        sweep(worker, origin, {edges.data(), 2}, {piece.first - origin, piece.last - origin});
    }

    /// Cuts a partition into pieces if every frame is bounded, widening the margins until no frame reaches past them.
    [[nodiscard]] MULLION_COLD Large plan(Context& worker, Interval partition) const {
        for (const Function* function : functions_) {
            if (!function->reach.bounded()) return {partition};
        }
        for (std::size_t margin = worker.tuning.piece_rows / 512 + 2;; margin *= 2) {
            const Large large{partition, partition.size() / std::max(worker.tuning.piece_rows, 8 * margin), margin};
            if (large.pieces < 2) return {partition};
            std::size_t cut = 1;
            while (cut < large.pieces && margin_holds(worker, large.piece(cut).first, margin)) ++cut;
            if (cut == large.pieces) return large;
        }
    }

    /// Whether the frames on both sides of a cut end short of the margin.
    [[nodiscard]] bool margin_holds(Context& worker, std::size_t cut, std::size_t margin) const {
        const std::array<Row, 2> edges{0, static_cast<Row>(2 * margin)};
        Slab slab(worker, boundaries_, cut - margin, {edges.data(), 2}, {margin - 1, margin + 1});
        for (const Function* function : functions_) {
            FrameRule rule = function->reach;
            rule.exclude = Exclude::no_others;
            for (BoundRule* bound : {&rule.start, &rule.end}) {
                // A calendar edge can step back, but never by a month.
                if (bound->ticks_per_day != 0 && bound->offset.whole < highest_ordinal) ++bound->offset.whole;
            }
            const Frames frames = FrameFinder(slab, rule).find(slab.output, Selection(slab.size()), worker.scratch());
            if (frames.begins(0)[1] == 0 || frames.ends(0)[0] == slab.size()) return false;
        }
        return true;
    }

    Context& context_;
    const Boundaries& boundaries_;
    Functions functions_;
    std::mutex lock_;
    Buffer<Large> large_;
};

inline void check_offsets(Functions functions, std::size_t size) {
    for (const Function* function : functions) function->reach.check_offsets(size);
}

inline void open_results(Context& context, Functions functions, std::size_t size) {
    for (Function* function : functions) function->open(context, size);
}

MULLION_ENTRY Layout arrange_for(Context& context, WindowKeys keys, std::size_t size, Functions functions) {
    Payload payload;
    for (const Function* function : functions) payload.add(function->payload);
    return arrange(context, keys, size, payload, context.scratch());
}

MULLION_ENTRY void run_arranged(Context& context, WindowKeys keys, const Layout& layout, Functions functions) {
    check_offsets(functions, layout.size);
    open_results(context, functions, layout.size);
    const Boundaries boundaries(layout, keys);
    Sweep(context, boundaries, functions).run();
}

MULLION_ENTRY void run_window(Context& context, WindowKeys keys, std::size_t size, Functions functions) {
    if (size > 0 && context.tuning.shortcuts && needs_no_sort(keys, functions)) {
        const PartitionNumbers partitions(context, keys.partition, size, size / 4 + 16);
        if (partitions.count() > 0) {
            open_results(context, functions, size);
            for (Function* function : functions) function->evaluate_unsorted(context, partitions, size);
            return;
        }
    }
    run_arranged(context, keys, arrange_for(context, keys, size, functions), functions);
}

}  // namespace mullion::detail
