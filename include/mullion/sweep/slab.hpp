// The unit of the sweep: a run of rows in window order, whose columns a function loads into plain arrays.
#pragma once

#include <mullion/keys/key.hpp>
#include <mullion/sweep/payload.hpp>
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

    /// Sets `out[i]` to whether the key at `part.first + i` differs from the one before. The first row's is left unset.
    void mark_changes(Interval part, std::uint8_t* out) const;

    /// The key's own ordinal, whatever the direction.
    [[nodiscard]] Ordinal ascending(std::size_t position) const {
        return direction.descending ? ~ordinals[position] : ordinals[position];
    }
};

/// Cells in window order: the caller's own array if it already is, and otherwise a gathered copy.
template <class Cell>
struct Loaded {
    CellRoom room;
    const Cell* cells = nullptr;
};

/// A byte for each position of a slab, 1 where a column has a value. It has none if all do.
struct Flags {
    Buffer<std::uint8_t> room;
    const std::uint8_t* bytes = nullptr;

    [[nodiscard]] bool has(std::size_t position) const { return bytes == nullptr || bytes[position] != 0; }

    /// Clears `mask[i]` where position `part.first + i` is null.
    void clear_nulls(Interval part, std::uint8_t* mask) const;
};

class AnyOutput;
struct FrameRule;
struct WindowRows;
class Lanes;

/// Whole partitions, or a piece of a large one with the margins its frames reach into. Positions count from the
/// slab's first row, and a function treats a piece as though it were a whole partition.
class Slab {
public:
    /// `edges` are where the partitions begin, then the size; `own` is the rows whose results this slab gives.
    Slab(Context& slab_context, const WindowRows& rows, const Lanes& lanes, std::size_t origin,
         std::span<const Row> edges, Interval own);
    ~Slab();

    /// It has other threads only when the slab is too large for one.
    Context& context;
    const WindowKeys keys;
    /// The rows to compute. A function whose result is held has more of them than those that read it.
    Interval output;

    /// The rows of a block, which a function may set to suit its frame.
    std::size_t block_rows;

    [[nodiscard]] std::size_t size() const { return edges_.back(); }
    [[nodiscard]] std::size_t partitions() const { return edges_.size() - 1; }

    /// The rows whose results go back to the caller. The rest are margins.
    [[nodiscard]] Interval own() const { return own_; }

    /// The place of each position: where it is in a lane.
    [[nodiscard]] Rows places_at(Interval positions) const;
    /// The input row of each position, written in `room` if need be.
    [[nodiscard]] Rows rows_at(Interval positions, Row* room) const;

    [[nodiscard]] std::size_t row(std::size_t position) const {
        Row room = 0;
        return rows_at({position, position + 1}, &room)[0];
    }

    /// Calls `visit(partition, part)` for each partition that `block` meets, and the part of the block in it.
    template <class Visit>
    void for_each_partition(Interval block, Visit visit) const {
        for (const Row* end = edge_after(block.first); block.first < block.last; ++end) {
            const Interval part{block.first, std::min<std::size_t>(block.last, *end)};
            visit(Interval{end[-1], *end}, part);
            block.first = part.last;
        }
    }

    /// Calls `visit(worker, block)` for each block of the output. The blocks do not depend on the thread count.
    void for_each_block(FunctionRef<void(Context&, Interval)> visit) const;

    /// The rows where none of `columns` is null. A null pointer is skipped.
    [[nodiscard]] Selection select(std::span<const Presence* const> columns) const;
    [[nodiscard]] Selection select(std::initializer_list<const Presence*> columns) const {
        return select(std::span(columns.begin(), columns.size()));
    }

    /// The same for one column, where no ranks are needed.
    [[nodiscard]] Flags flags(const Presence& column) const;

    /// The rows where no order key is null.
    [[nodiscard]] Selection select_keyed() const;

    /// The cells of the selected rows, side by side.
    template <class Cell>
    [[nodiscard]] Loaded<Cell> load(const Source<Cell>& source, const Selection& selection) {
        Loaded<Cell> loaded;
        loaded.cells = reinterpret_cast<const Cell*>(load(Input::cells_of(source), selection, loaded.room));
        return loaded;
    }

    /// The cells of all rows, unspecified under a null.
    template <class Cell>
    [[nodiscard]] Loaded<Cell> load(const Source<Cell>& source) {
        return load(source, Selection(size()));
    }

    /// Writes the cell and the flag at each of `positions`. It suits a column that few rows need, which is not worth
    /// carrying, and it may be called from inside a block.
    template <class Cell>
    void fetch(const Source<Cell>& source, std::span<const Row> positions, Cell* cells, std::uint8_t* valid) const {
        fetch(Input::cells_of(source), positions, reinterpret_cast<std::byte*>(cells), valid);
    }

    /// Sets `flags[i]` to 1 if position `part.first + i` begins a peer group, and to 0 if not. It may read
    /// `order_values`.
    void mark_peers(Interval part, std::uint8_t* flags);

    /// Found on first use, which must not be from inside a block.
    const Peers& peers();

    [[nodiscard]] const Key& order_key() const { return *keys.order.front(); }

    /// Read on first use, which must not be from inside a block.
    const OrderValues& order_values();

    /// The starts and then the ends of the output's frames under `rule`, as `find` writes them once for all functions
    /// that have it. Null if no later function does, or they would not stay in cache.
    const Row* shared_edges(const FrameRule& rule, FunctionRef<void(Row*)> find);

    /// A column that the slab holds in window order: one that several functions load, or a function's result.
    struct Held {
        Input input;
        std::byte* cells;
        std::uint8_t* valid;  ///< Only for a result.
        CellRoom room;
        std::size_t last_reader;
    };

    /// Turns to function number `step`, which computes `rows` of `result`, and drops what no function will read again.
    void begin_step(std::size_t step, Interval rows, const AnyOutput& result);

    /// The right to write the results of the function now running. They may overwrite a lane that it reads, so a slab
    /// that has given one out reads that column from the caller's memory instead.
    class Writing {
    public:
        const Slab& slab;
        const Held* const held;  ///< Where a result that is held goes.

    private:
        friend Slab;

        Writing(const Slab& of, const Held* result) : slab(of), held(result) {}
    };

    [[nodiscard]] Writing begin_writing() {
        overwritten_ = step_ + 1;
        return {*this, result_ < held_.size() ? &held_[result_] : nullptr};
    }

private:
    [[nodiscard]] const Row* edge_after(std::size_t position) const;
    [[nodiscard]] const Held* find_held(const Input& input) const;
    const std::byte* load(const Input& input, const Selection& selection, CellRoom& room);
    void fetch(const Input& input, std::span<const Row> positions, std::byte* cells, std::uint8_t* valid) const;
    void read(const Input& input, Interval part, std::byte* out) const;
    void read_by_rows(const Input& input, Interval part, std::byte* out) const;

    struct SharedEdges {
        const FrameRule* rule;
        Interval rows;
        Buffer<Row> edges;
    };

    const WindowRows& rows_;
    const Lanes& lanes_;
    std::size_t origin_;
    std::span<const Row> edges_;
    Interval own_;
    std::size_t step_;             ///< `Lane::nobody` until a function runs.
    std::size_t overwritten_ = 0;  ///< How many functions may have written to the lanes that they lend.
    std::size_t result_ = 0;       ///< The running function's entry in `held_`, if it has one.
    Buffer<Held> held_;
    Buffer<SharedEdges> shared_edges_;
    std::optional<Peers> peers_;
    std::optional<OrderValues> order_values_;
};

}  // namespace mullion::detail
