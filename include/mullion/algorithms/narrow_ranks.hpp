// Places each row in a narrow frame by comparing it with every other, neighbouring rows to a vector.
#pragma once

#include <mullion/column/ordinal.hpp>
#include <mullion/sweep/frame_finder.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

namespace mullion::detail {

/// Which rows of its frame a ranking counts as ahead of a row: those that sort before it, and of those that tie with
/// it, none, the earlier ones in window order, all, or half of the others.
enum class Ahead : std::uint8_t { untied, earlier_ties, all_ties, half_of_ties };

/// A row costs the frame's width, but has no branch and needs no sort, which beats a tally up to `widest` rows.
class NarrowRanks {
public:
    static constexpr std::size_t widest = 64;
    static constexpr std::size_t lanes = 16;

    /// `ordinals` has one for each row of the slab, and none of them is `highest_ordinal`.
    NarrowRanks(const Slab& slab, FixedFrame frame, const Selection& selection, const Ordinal* ordinals)
        : slab_(slab), frame_(frame), selection_(selection), ordinals_(ordinals) {}

    /// Writes how many selected rows of its frame are ahead of each row of `block`, as `Standing::of` takes it. `out`
    /// has room for `lanes` more.
    MULLION_NOINLINE void count(Ahead counted, Interval block, Row* out, Memory* memory) const {
        Buffer<std::int64_t> room(block.size() + frame_.width() + lanes, memory);
        slab_.for_each_partition(block, [&](Interval partition, Interval part) {
            load(partition, part, room.data());
            Row* aheads = out + (part.first - block.first);
            std::fill_n(aheads, part.size() + lanes, 0);
            const auto add = [&](Interval offsets, bool ties) {
                add_below(room.data(), part.size(), offsets, ties, aheads);
            };
            const std::size_t width = frame_.width();
            if (counted == Ahead::earlier_ties) {
                add({0, frame_.before}, true);
                return add({frame_.before + 1, width}, false);
            }
            if (counted != Ahead::all_ties) add({0, width}, false);
            if (counted != Ahead::untied) add({0, width}, true);
        });
    }

private:
    /// What stands for a row that does not count, or lies outside the partition: it is ahead of none.
    static constexpr std::int64_t absent = std::numeric_limits<std::int64_t>::max();

    /// The keys from the start of the first frame of `part`. They are signed, since vectors compare only those.
    void load(Interval partition, Interval part, std::int64_t* keys) const {
        const std::size_t missing = frame_.before - std::min(frame_.before, part.first - partition.first);
        const Interval reach{part.first + missing - frame_.before, std::min(partition.last, part.last + frame_.after)};
        std::int64_t* own = std::fill_n(keys, missing, absent);
        vectorised(reach.size(), [own, from = ordinals_ + reach.first](std::size_t i) {
            own[i] = static_cast<std::int64_t>(from[i] ^ top_bit);
        });
        std::fill_n(own + reach.size(), part.last + frame_.after - reach.last + lanes, absent);
        if (selection_.all()) return;
        vectorised(reach.size(), [own, flags = selection_.flags() + reach.first](std::size_t i) {
            const std::int64_t kept = -std::int64_t{flags[i] & 1};
            own[i] = (own[i] & kept) | (absent & ~kept);
        });
    }

    /// For each of `count` frames, adds how many of its keys at `offsets` are below its own row's, or with `ties` at
    /// most that.
    MULLION_NOINLINE void add_below(const std::int64_t* keys, std::size_t count, Interval offsets, bool ties,
                                    Row* out) const {
        with_wide_vectors([=, own = keys + frame_.before, step = Ordinal{ties}] {
            for (std::size_t first = 0; first < count; first += lanes) {
                std::array<std::int64_t, lanes> limits, ahead;
                in_whole_lanes<lanes>(lanes, [&](std::size_t lane) {
                    limits[lane] = static_cast<std::int64_t>(static_cast<Ordinal>(own[first + lane]) + step);
                    ahead[lane] = out[first + lane];
                });
                for (std::size_t at = first + offsets.first; at < first + offsets.last; ++at) {
                    MULLION_UNROLL
                    for (std::size_t lane = 0; lane < lanes; ++lane)
                        ahead[lane] += keys[at + lane] < limits[lane] ? 1 : 0;
                }
                in_whole_lanes<lanes>(lanes,
                                      [&](std::size_t lane) { out[first + lane] = static_cast<Row>(ahead[lane]); });
            }
        });
    }

    const Slab& slab_;
    FixedFrame frame_;
    const Selection& selection_;
    const Ordinal* ordinals_;
};

}  // namespace mullion::detail
