// Sorts buckets and sweeps each while it is in cache.
#pragma once

#include <mullion/sort/sort.hpp>
#include <mullion/sweep/sweep.hpp>

#include <algorithm>
#include <cstddef>

namespace mullion::detail {

/// It takes the fewest buckets at a time that hold whole partitions: usually one.
class BucketSweep {
public:
    BucketSweep(WindowKeys keys, bool peers_marked, Buckets& buckets, const Lanes& lanes)
        : keys_(keys), peers_marked_(peers_marked), buckets_(buckets), lanes_(lanes) {
        lanes.announce(buckets.upcoming);
    }

    MULLION_COLD void run(Context& context) {
        const std::size_t size = buckets_.tiles.origins.size();
        Buffer<Interval> lesser(context.scratch());
        Buffer<Interval> large(context.scratch());
        for (std::size_t first = 0, last = 1; first < buckets_.count(); ++last) {
            if (last < buckets_.count() && !buckets_.splitter.starts_partition(last)) continue;
            const std::size_t rows = buckets_.positions({first, last}).size();
            if (rows > 0) (rows > context.fair_share(size) ? large : lesser).push_back({first, last});
            first = last;
        }

        context.for_each_share(lesser.size(), size, [&](Context& worker, Interval share) {
            std::size_t most = 0;
            for (std::size_t i = share.first; i < share.last; ++i) most = std::max(most, rows_in(lesser[i]));
            Sorted sorted{{}, {most, worker.scratch()}, {most, worker.scratch()}};
            for (std::size_t i = share.first; i < share.last; ++i) {
                sort(worker, lesser[i], sorted);
                sweep(worker, lesser[i], sorted);
            }
        });

        // All threads share each large one. Its columns need room, which the words give up once all are sorted.
        Buffer<Sorted> sorted(large.size(), context.scratch());
        for (std::size_t i = 0; i < large.size(); ++i) {
            sorted[i] = {{}, {rows_in(large[i]), context.scratch()}, {rows_in(large[i]), context.scratch()}};
            sort(context, large[i], sorted[i]);
        }
        buckets_.drop_words(lanes_.reads_words() ? 1 : 0);
        for (std::size_t i = 0; i < large.size(); ++i) sweep(context, large[i], sorted[i]);
    }

private:
    [[nodiscard]] std::size_t rows_in(Interval some) const { return buckets_.positions(some).size(); }

    void sort(Context& context, Interval some, Sorted& out) const {
        sort_buckets(context, buckets_, some, out.places.data(), out.marks.data());
        out.marks[0] = new_partition;
    }

    MULLION_NOINLINE void sweep(Context& context, Interval some, const Sorted& sorted) const {
        const WindowRows rows{keys_,        rows_in(some), buckets_.tiles, sorted.places.data(), sorted.marks.data(),
                              peers_marked_};
        Sweep(context, rows, lanes_).run();
    }

    WindowKeys keys_;
    bool peers_marked_;
    Buckets& buckets_;
    const Lanes& lanes_;
};

}  // namespace mullion::detail
