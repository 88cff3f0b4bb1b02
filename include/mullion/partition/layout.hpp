// Where each row stands in window order, and where partitions and peer groups begin.
#pragma once

#include <mullion/keys/key.hpp>
#include <mullion/keys/key_encoder.hpp>
#include <mullion/sort/sorted.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

namespace mullion::detail {

/// What the sweep will read in window order. The sort can bring it along for less than fetching it afterwards costs.
struct Payload {
    const void* cells = nullptr;  ///< A column's array, of cells the size of a `Parcel`.
    bool peers = false;
    bool order_values = false;

    void add(const Payload& other) {
        *this = {cells != nullptr ? cells : other.cells, peers || other.peers, order_values || other.order_values};
    }
};

/// What the sort did not have to find is not stored, so rows already in order cost no memory. `Boundaries` finds it
/// from the keys when asked.
struct Layout {
    std::size_t size = 0;
    Sorted sorted;  ///< No order if the rows stand in order, and no marks if they always did.
    bool peers_marked = false;
    const void* carried = nullptr;  ///< The array whose cells are the sorted parcels.
    KeyDecoder decoder = {};        ///< Gives the one order key from the sorted words, if those were kept.

    [[nodiscard]] Rows rows(Interval positions) const {
        if (sorted.order.empty()) return Rows::run(positions.first, positions.size());
        return Rows::listed(sorted.order.data() + positions.first, positions.size());
    }
};

/// Pairs of neighbours compared at once: whole lanes, and one more row than that fits a batch.
inline constexpr std::size_t compared_rows = batch_rows - 32;

/// Puts `size` rows in window order, sorting as little as it can. The result lives in `memory`.
Layout arrange(Context& context, WindowKeys keys, std::size_t size, Payload payload, Memory* memory);

/// What a `Partitioner` keeps, and shares with its copies and views.
struct Arrangement {
    Layout layout;
    Buffer<Row> edges;  ///< Where each partition begins, then the row count.
};

std::shared_ptr<Arrangement> make_arrangement(Context& context, WindowKeys keys, std::size_t size);

/// Answers from a layout's marks, or where it has none, by comparing keys.
class Boundaries {
public:
    Boundaries(const Layout& layout, WindowKeys keys) : layout_(layout), keys_(keys) {}

    [[nodiscard]] const Layout& layout() const { return layout_; }
    [[nodiscard]] WindowKeys keys() const { return keys_; }

    /// Writes the positions in `part` where a partition begins, less `origin`, and returns how many there are. `out`
    /// has room for one more than `part` is long.
    std::size_t find_partitions(Interval part, std::size_t origin, Row* out, Memory* memory) const {
        Buffer<std::uint8_t> found;
        const std::uint8_t* marks = nullptr;
        if (marked()) {
            marks = layout_.sorted.marks.data() + part.first;
        } else if (same_partition(part.first - (part.first > 0 ? 1 : 0), part.last - 1)) {
            out[0] = 0;
            return part.first == 0 ? 1 : 0;
        } else {
            found = Buffer<std::uint8_t>(part.size(), tied, memory);
            mark_changes(keys_.partition, part, new_partition, found.data());
            marks = found.data();
        }
        std::size_t count = 0;
        for (std::size_t i = 0; i < part.size();) {
            Word eight = ~Word{0};
            if (i + 8 <= part.size()) std::memcpy(&eight, marks + i, 8);
            const std::size_t end = std::min(i + 8, part.size());
            if ((eight & Word{0x0101'0101'0101'0101} * new_partition) == 0) i = end;
            for (; i < end; ++i) {
                out[count] = static_cast<Row>(part.first + i - origin);
                count += marks[i] / new_partition;
            }
        }
        return count;
    }

    /// The end of the partition that holds `position`.
    [[nodiscard]] std::size_t partition_end(std::size_t position) const {
        if (marked()) {
            const std::uint8_t* marks = layout_.sorted.marks.data();
            const void* next = std::memchr(marks + position + 1, new_partition, layout_.size - position - 1);
            return next != nullptr ? static_cast<std::size_t>(static_cast<const std::uint8_t*>(next) - marks)
                                   : layout_.size;
        }
        std::size_t outside = layout_.size;
        for (std::size_t step = 1; position + 1 < outside;) {
            const std::size_t probe = position + std::min(step, (outside - position) / 2);
            if (same_partition(position, probe)) {
                position = probe;
                step *= 2;
            } else {
                outside = probe;
            }
        }
        return outside;
    }

    /// Sets `out[i]` to 1 if the order keys change at `part.first + i`, and to 0 if not. Where a partition begins it
    /// may be either.
    void mark_peers(Interval part, std::uint8_t* out) const {
        if (layout_.peers_marked) {
            in_lanes(part.size(), [=, marks = layout_.sorted.marks.data() + part.first](std::size_t i) {
                out[i] = marks[i] != tied ? 1 : 0;
            });
        } else {
            std::fill_n(out, part.size(), tied);
            mark_changes(keys_.order, part, new_peers, out);
        }
    }

private:
    [[nodiscard]] bool marked() const { return !layout_.sorted.marks.empty(); }

    /// Only for an unmarked layout, whose positions are its rows.
    [[nodiscard]] bool same_partition(std::size_t a, std::size_t b) const {
        const std::array<Row, 2> rows{static_cast<Row>(a), static_cast<Row>(b)};
        std::int8_t step = 0;
        compare_neighbours(keys_.partition, Rows::listed(rows.data(), 2), &step);
        return step == 0;
    }

    void mark_changes(KeyList keys, Interval part, Mark mark, std::uint8_t* out) const {
        if (part.first == 0) out[0] = mark;
        std::array<std::int8_t, batch_rows> steps;
        for (std::size_t at = std::max<std::size_t>(part.first, 1); at < part.last; at += compared_rows) {
            const Rows batch = layout_.rows({at - 1, part.last}).part(0, compared_rows + 1);
            std::fill_n(steps.data(), batch.count, std::int8_t{0});
            compare_neighbours(keys, batch, steps.data());
            in_lanes(batch.count - 1,
                     [&, to = out + (at - part.first)](std::size_t i) { to[i] = steps[i] != 0 ? mark : tied; });
        }
    }

    const Layout& layout_;
    WindowKeys keys_;
};

}  // namespace mullion::detail
