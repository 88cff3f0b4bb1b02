// The unit of the sweep: a run of rows in window order, whose columns a function loads into plain arrays.
#pragma once

#include <mullion/partition/layout.hpp>
#include <mullion/sweep/selection.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <span>

namespace mullion::detail {

/// A slab's peer groups, numbered from 0.
struct Peers {
    Selection firsts;
    Buffer<Row> starts;  ///< Where each group begins, then the slab's size.

    [[nodiscard]] Row group_of(std::size_t position) const { return firsts.rank(position + 1) - 1; }

    /// Calls `visit(i, group)` for position `part.first + i`, for each `i` in turn.
    template <class Visit>
    MULLION_INLINE void for_each_row(Interval part, Visit visit) const {
        const std::uint8_t* flags = firsts.flags() + part.first;
        Row group = firsts.rank(part.first) - 1;
        for (std::size_t i = 0; i < part.size(); ++i) visit(i, group += flags[i] & 1U);
    }
};

/// A slab's one order key, as ordinals that rise in window order.
struct OrderValues {
    Buffer<Ordinal> ordinals;
    Buffer<std::uint8_t> valid;  ///< Empty if there are no nulls.
    Direction direction;

    /// The rows of `partition` whose key is not null.
    [[nodiscard]] Interval with_values(Interval partition) const {
        if (valid.empty()) return partition;
        const auto* edge =
            std::partition_point(valid.data() + partition.first, valid.data() + partition.last,
                                 [&](std::uint8_t flag) { return (flag == 0) == direction.nulls_first; });
        (direction.nulls_first ? partition.first : partition.last) = static_cast<std::size_t>(edge - valid.data());
        return partition;
    }

    /// The key's own ordinal, whatever the direction.
    [[nodiscard]] Ordinal ascending(std::size_t position) const {
        return direction.descending ? ~ordinals[position] : ordinals[position];
    }
};

/// Storage for cells of any type.
struct alignas(std::max_align_t) Aligned {
    std::array<std::byte, alignof(std::max_align_t)> bytes;
};

/// Cells in window order: the caller's own array if it already is, and otherwise a gathered copy.
template <class Cell>
struct Loaded {
    Buffer<Aligned> room;
    const Cell* cells = nullptr;
};

/// Whole partitions, or a piece of a large one with the margins its frames reach into. Positions count from the
/// slab's first row, and a function treats a piece as though it were a whole partition.
class Slab {
public:
    /// `edges` are where the partitions begin, then the size; `output` is the rows to compute.
    Slab(Context& slab_context, const Boundaries& boundaries, std::size_t origin, std::span<const Row> edges,
         Interval wanted)
        : context(slab_context),
          rows(boundaries.layout().rows({origin, origin + edges.back()})),
          output(wanted),
          boundaries_(boundaries),
          origin_(origin),
          edges_(edges) {}

    /// It has other threads only when the slab is too large for one.
    Context& context;
    const Rows rows;
    const Interval output;

    [[nodiscard]] std::size_t size() const { return rows.count; }

    /// Calls `visit(partition, part)` for each partition that `block` meets, and the part of the block in it.
    template <class Visit>
    void for_each_partition(Interval block, Visit visit) const {
        for (const Row* end = std::upper_bound(edges_.data(), edges_.data() + edges_.size(), block.first);
             block.first < block.last; ++end) {
            const Interval part{block.first, std::min<std::size_t>(block.last, *end)};
            visit(Interval{end[-1], *end}, part);
            block.first = part.last;
        }
    }

    /// Calls `visit(worker, block)` for each block of the output. The blocks do not depend on the thread count.
    MULLION_NOINLINE void for_each_block(FunctionRef<void(Context&, Interval)> visit) const {
        const std::size_t step = context.tuning.block_rows;
        context.for_each_part(output, divide_up(context.tuning.piece_rows, step) * step,
                              [&](Context& worker, Interval part) {
                                  for (std::size_t at = part.first; at < part.last; at += step)
                                      visit(worker, {at, std::min(at + step, part.last)});
                              });
    }

    /// The rows where none of `columns` is null. A null pointer is skipped.
    [[nodiscard]] MULLION_NOINLINE Selection select(std::initializer_list<const Presence*> columns) const {
        bool any_nullable = false;
        for (const Presence* column : columns) any_nullable |= column != nullptr && column->nullable();
        if (!any_nullable) return Selection(size());
        return {context, size(), [&](Interval part, std::uint8_t* flags) {
                    mark_complete(columns, rows.part(part.first, part.size()), flags);
                }};
    }

    /// The rows where none of the window's order keys is null.
    [[nodiscard]] Selection select_keyed() const {
        return {context, size(), [&](Interval part, std::uint8_t* flags) {
                    std::fill_n(flags, part.size(), std::uint8_t{1});
                    for (const Key* key : boundaries_.keys().order) {
                        if (key->presence.nullable()) key->presence.clear_nulls(rows.part(part.first, part.size()), flags);
                    }
                }};
    }

    /// The cells of the selected rows, side by side.
    template <class Cell>
    [[nodiscard]] Loaded<Cell> load(const Source<Cell>& source, const Selection& selection) {
        const Cell* array = source.data();
        const Layout& layout = boundaries_.layout();
        const bool carried = array != nullptr && array == layout.carried && sizeof(Cell) == sizeof(Parcel);
        if (carried) array = reinterpret_cast<const Cell*>(layout.sorted.parcels.data());
        const Rows places = carried ? Rows::run(origin_, size()) : rows;
        if (array != nullptr && places.list == nullptr && selection.all()) return {{}, array + places.first};

        Loaded<Cell> loaded;
        loaded.cells =
            static_cast<const Cell*>(gather_selected(places, selection, selection.all() ? array : nullptr, sizeof(Cell),
                                                     loaded.room, [&](Rows selected, void* out) {
                                                         if (carried)
                                                             return gather(array, selected, static_cast<Cell*>(out));
                                                         source.read(selected, static_cast<Cell*>(out));
                                                     }));
        return loaded;
    }

    /// Found on first use, which must not be from inside a block.
    MULLION_NOINLINE const Peers& peers() {
        if (peers_) return *peers_;
        Selection firsts(context, size(), [&](Interval part, std::uint8_t* flags) {
            boundaries_.mark_peers({origin_ + part.first, origin_ + part.last}, flags);
            for_each_partition(part, [&](Interval partition, Interval) {
                if (partition.first >= part.first) flags[partition.first - part.first] = 1;
            });
        });
        Buffer<Row> starts = firsts.positions(context);
        return peers_.emplace(Peers{std::move(firsts), std::move(starts)});
    }

    [[nodiscard]] const Key& order_key() const { return *boundaries_.keys().order.front(); }

    /// Read on first use, which must not be from inside a block.
    MULLION_NOINLINE const OrderValues& order_values() {
        if (order_values_) return *order_values_;
        const Key& key = order_key();
        OrderValues values{
            {size(), context.scratch()}, {key.presence.nullable() ? size() : 0, context.scratch()}, key.direction};
        context.for_each_part({0, size()}, context.tuning.piece_rows, [&](Context&, Interval part) {
            const Rows part_rows = rows.part(part.first, part.size());
            Ordinal* out = &values.ordinals[part.first];
            if (const Layout& layout = boundaries_.layout(); !layout.sorted.words.empty()) {
                const Word* words = &layout.sorted.words[origin_ + part.first];
                vectorised(part.size(), [=, decode = layout.decoder](std::size_t i) { out[i] = decode(words[i]); });
            } else {
                for (std::size_t i = 0; i < part.size(); i += batch_rows)
                    key.read(part_rows.part(i, batch_rows), out + i);
                if (key.direction.descending) in_lanes(part.size(), [=](std::size_t i) { out[i] = ~out[i]; });
            }
            if (!values.valid.empty()) key.presence.mark_values(part_rows, &values.valid[part.first]);
        });
        return order_values_.emplace(std::move(values));
    }

private:
    /// A whole column that was gathered, for the next function that wants it.
    struct Kept {
        const void* array = nullptr;
        std::size_t cell_size = 0;
        Buffer<Aligned> cells;
    };

    /// Gathers into `room`; or if the cells come from `array` and the slab is small, into memory of its own, only once.
    MULLION_NOINLINE const void* gather_selected(Rows places, const Selection& selection, const void* array,
                                                 std::size_t cell_size, Buffer<Aligned>& room,
                                                 FunctionRef<void(Rows, void*)> read) {
        Buffer<Aligned>* target = &room;
        for (Kept& kept : kept_) {
            if (array == nullptr || size() > 2 * context.tuning.piece_rows) break;
            if (kept.array == array && kept.cell_size == cell_size) return kept.cells.data();
            if (kept.array != nullptr) continue;
            kept.array = array;
            kept.cell_size = cell_size;
            target = &kept.cells;
            break;
        }
        *target = Buffer<Aligned>(divide_up(selection.count() * cell_size, sizeof(Aligned)), context.scratch());
        auto* bytes = reinterpret_cast<std::byte*>(target->data());
        context.for_each_part({0, size()}, context.tuning.piece_rows, [&](Context& worker, Interval part) {
            void* out = bytes + selection.rank(part.first) * cell_size;
            if (selection.all()) return read(places.part(part.first, part.size()), out);
            Buffer<Row> list(part.size(), worker.scratch());
            read(Rows::listed(list.data(), selection.pick(places, part, list.data())), out);
        });
        return bytes;
    }

    const Boundaries& boundaries_;
    std::size_t origin_;
    std::span<const Row> edges_;
    std::array<Kept, 2> kept_;
    std::optional<Peers> peers_;
    std::optional<OrderValues> order_values_;
};

}  // namespace mullion::detail
