// Cuts sorted rows into slabs, runs every function on each, and shares the slabs between threads.
#pragma once

#include <mullion/partition/window_rows.hpp>
#include <mullion/sweep/frame_finder.hpp>
#include <mullion/sweep/function.hpp>
#include <mullion/sweep/lanes.hpp>

#include <algorithm>
#include <array>
#include <mutex>
#include <span>

namespace mullion::detail {

/// Slabs depend on the data alone, so results have the same bits at any thread count.
class Sweep {
public:
    Sweep(Context& context, const WindowRows& rows, const Lanes& lanes)
        : context_(context),
          rows_(rows),
          lanes_(lanes),
          functions_(lanes.functions),
          large_(context.shared_scratch()) {}

    MULLION_NOINLINE void run() {
        const std::size_t size = rows_.size;
        const std::size_t step = context_.tuning.slab_rows;
        // The last slab takes in what is left, so that most buckets are one slab.
        const std::size_t parts = std::max<std::size_t>(size / step, size > 0 ? 1 : 0);
        context_.for_each_share(parts, size, [&](Context& worker, Interval share) {
            for (std::size_t i = share.first; i < share.last; ++i)
                sweep_starting_in(worker, {i * step, i + 1 < parts ? (i + 1) * step : size});
        });

        // A partition that cannot be cut, and would keep the other threads waiting, is shared block by block.
        std::size_t tasks = 0;
        for (Large& large : large_) {
            large.first_task = tasks;
            if (large.pieces > 1 || large.rows.size() <= context_.fair_share(size)) {
                tasks += large.pieces;
            } else {
                sweep_piece(context_, large, 0);
            }
        }
        context_.for_each_share(tasks, size, [&](Context& worker, Interval share) {
            for (std::size_t task = share.first; task < share.last; ++task) {
                const Large& large = std::partition_point(
                    large_.begin(), large_.end(), [&](const Large& other) { return other.first_task <= task; })[-1];
                sweep_piece(worker, large, task - large.first_task);
            }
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

    MULLION_NOINLINE void sweep(Context& worker, std::size_t origin, std::span<const Row> edges, Interval own) const {
        Slab slab(worker, rows_, lanes_, origin, edges, own);
        Buffer<Interval> rows(functions_.size(), own, worker.scratch());
        if (own.size() < slab.size() && holds_any(functions_)) static_cast<void>(find_reach(slab, rows.data()));
        for (std::size_t step = 0; step < functions_.size(); ++step) {
            slab.begin_step(step, rows[step], functions_[step]->any_output());
            functions_[step]->evaluate(slab);
        }
        for (Function* function : functions_) function->any_output().leave(slab);
    }

    /// Sweeps the partitions that begin in `part`, but leaves the last for later if it is large.
    MULLION_NOINLINE void sweep_starting_in(Context& worker, Interval part) {
        Buffer<Row> edges(part.size() + 1, worker.scratch());
        std::size_t count = rows_.find_partitions(part, edges.data(), worker.scratch());
        if (count == 0) return;
        const Interval last{edges[count - 1], rows_.partition_end(part.last - 1)};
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

    MULLION_NOINLINE void sweep_piece(Context& worker, const Large& large, std::size_t index) const {
        const Interval piece = large.piece(index);
        const std::size_t origin = piece.first - std::min(large.margin, piece.first - large.rows.first);
        const std::array<Row, 2> edges{0,
                                       static_cast<Row>(std::min(piece.last + large.margin, large.rows.last) - origin)};
        sweep(worker, origin, {edges.data(), 2}, {piece.first - origin, piece.last - origin});
    }

    /// Cuts a partition into pieces if every frame is bounded. The margins start a little wider than the frames in its
    /// middle, and are widened until no frame reaches past them.
    [[nodiscard]] MULLION_COLD Large plan(Context& worker, Interval partition) const {
        for (const Function* function : functions_) {
            if (!function->reach.bounded()) return {partition};
        }
        std::size_t margin = 0;
        for (std::size_t limit = worker.tuning.piece_rows / 512 + 2; margin == 0; limit *= 4) {
            if (4 * limit > partition.size()) return {partition};
            margin = margin_at(worker, partition.first + partition.size() / 2, limit);
        }
        for (margin += margin / 8;; margin *= 2) {
            const Large large{partition, partition.size() / std::max(worker.tuning.piece_rows, 8 * margin), margin};
            if (large.pieces < 2) return {partition};
            std::size_t cut = 1;
            while (cut < large.pieces && margin_at(worker, large.piece(cut).first, margin) > 0) ++cut;
            if (cut == large.pieces) return large;
        }
    }

    /// A margin that the frames on both sides of a cut end short of, or 0 if it would be wider than `limit`.
    [[nodiscard]] MULLION_COLD std::size_t margin_at(Context& worker, std::size_t cut, std::size_t limit) const {
        const std::array<Row, 2> edges{0, static_cast<Row>(2 * limit)};
        Slab slab(worker, rows_, lanes_, cut - limit, {edges.data(), 2}, {0, 2 * limit});
        slab.output = {limit - 1, limit + 1};
        const Interval reach = find_reach(slab, nullptr);
        const std::size_t margin = std::max(limit - reach.first, reach.last - limit) + 1;
        return margin <= limit ? margin : 0;
    }

    /// The rows of a piece that its output depends on. A function whose result is held must compute all that the later
    /// ones read, and so reads further still; if there are `rows`, it writes what each function computes there.
    [[nodiscard]] MULLION_COLD Interval find_reach(Slab& slab, Interval* rows) const {
        Interval reach = slab.output;
        for (std::size_t step = functions_.size(); step-- > 0;) {
            const Interval computed = functions_[step]->any_output().held() ? reach : slab.output;
            if (rows != nullptr) rows[step] = computed;
            FrameRule rule = functions_[step]->reach;
            rule.exclude = Exclude::no_others;
            for (BoundRule* bound : {&rule.start, &rule.end}) {
                // A calendar edge can step back, but never by a month.
                if (bound->ticks_per_day != 0 && bound->offset.whole < highest_ordinal) ++bound->offset.whole;
            }
            const FrameFinder finder(slab, rule);
            for (const std::size_t row : {computed.first, computed.last - 1}) {
                const Interval frame =
                    finder.find({row, row + 1}, Selection(slab.size()), slab.context.scratch()).range(0, 0);
                reach = {std::min(reach.first, frame.first), std::max(reach.last, frame.last)};
            }
        }
        return reach;
    }

    Context& context_;
    const WindowRows& rows_;
    const Lanes& lanes_;
    Functions functions_;
    std::mutex lock_;
    Buffer<Large> large_;
};

}  // namespace mullion::detail
