// What the sweep asks of a window function.
#pragma once

#include <mullion/keys/partition_numbers.hpp>
#include <mullion/sweep/frame_rule.hpp>
#include <mullion/sweep/output.hpp>
#include <mullion/sweep/payload.hpp>
#include <mullion/sweep/slab.hpp>
#include <mullion/sweep/steps.hpp>

#include <span>
#include <string_view>

namespace mullion::detail {

/// How a call was modified. Whatever it points to must outlive the function.
struct CallSettings {
    FrameRule frame = {};
    /// Only rows that are not null here count; see `IsTrue`.
    const Presence* filter = nullptr;
    /// The result is null where fewer rows than this count.
    std::size_t min_periods = 0;
    bool ignore_nulls = false;
    bool distinct = false;
};

/// Clears `mask[i]` unless `rows[i]` has a value that passes `test`.
template <class Cell, class Test>
void clear_unless(const Source<Cell>& source, Rows rows, std::uint8_t* mask, Test test) {
    source.clear_nulls(rows, mask);
    Uninitialised<Cell, batch_rows> room;
    for (std::size_t at = 0; at < rows.count; at += batch_rows) {
        const Rows batch = rows.part(at, batch_rows);
        const Cell* cells = source.view(batch, room.data());
        for (std::size_t i = 0; i < batch.count; ++i) mask[at + i] = mask[at + i] != 0 && test(cells[i]) ? 1 : 0;
    }
}

/// A column of booleans, as present exactly where it is true.
class IsTrue final : public Presence {
public:
    explicit IsTrue(const Source<bool>& source) : source_(source) {}

    [[nodiscard]] std::size_t size() const override { return source_.size(); }
    [[nodiscard]] bool nullable() const override { return true; }

    void clear_nulls(Rows rows, std::uint8_t* mask) const override {
        clear_unless(source_, rows, mask, [](bool flag) { return flag; });
    }

private:
    const Source<bool>& source_;
};

class Function {
public:
    /// A frame that holds every row which a row's result depends on.
    const FrameRule reach;

    Payload payload;

    /// What `step` keeps for each partition, or 0 if the function cannot step.
    std::size_t state_bytes = 0;

    [[nodiscard]] virtual AnyOutput& any_output() = 0;

    /// Computes the slab's output. Threads may call it at once, for different slabs.
    virtual void evaluate(Slab& slab) = 0;

    /// Stands in for `evaluate` in the one pass, whose slabs come one after another.
    virtual void step(const Steps& /*steps*/) {}

    /// Whether `evaluate_unsorted` can stand in for `evaluate` in a window with no order.
    [[nodiscard]] virtual bool needs_no_sort() const { return false; }

    /// Whether in a window with no order it gives, as an `std::int64_t`, the number of the partition's rows in which
    /// none of its payload is null.
    [[nodiscard]] virtual bool counts_rows() const { return false; }

    /// Computes all `size` rows from their partitions' numbers.
    virtual void evaluate_unsorted(Context& /*context*/, const PartitionNumbers& /*partitions*/, std::size_t /*size*/) {
    }

    /// A few words on how it computes, for people.
    [[nodiscard]] virtual std::string_view algorithm() const = 0;

protected:
    MULLION_NOINLINE explicit Function(const FrameRule& frame) : reach(frame) {
        payload.peers = frame.unit != Unit::rows || frame.exclude >= Exclude::group;
        payload.order_values = frame.unit == Unit::range && (frame.start.has_offset() || frame.end.has_offset());
    }
    ~Function() = default;

    /// Asks the sort to carry a column that the function loads, and its nulls.
    template <class Cell>
    void carry(const Source<Cell>& source) {
        payload.add_column(Input::cells_of(source));
    }

    /// Asks it to carry only the nulls of a column, or a filter. A null pointer is skipped.
    void carry(const Presence* column) {
        if (column != nullptr && column->nullable()) payload.add(Input::flags_of(*column));
    }
};

using Functions = std::span<Function* const>;

inline bool needs_peers(Functions functions) {
    bool any = false;
    for (const Function* function : functions) any = any || function->payload.peers;
    return any;
}

inline bool holds_any(Functions functions) {
    bool any = false;
    for (Function* function : functions) any = any || function->any_output().held();
    return any;
}

/// Functions whose outputs have room for their results.
class OpenOutputs {
public:
    MULLION_NOINLINE OpenOutputs(Context& context, Functions all, std::size_t size, bool in_tiles)
        : functions(all), tiled(in_tiles) {
        for (const Function* function : functions) function->reach.check_offsets(size);
        for (Function* function : functions) function->any_output().open(context, size, tiled);
    }

    const Functions functions;
    /// Whether places will differ from rows.
    const bool tiled;

    [[nodiscard]] OpenOutputs only(Interval some) const { return {functions.subspan(some.first, some.size()), tiled}; }

    /// Brings every result to its row.
    MULLION_NOINLINE void close(Context& context, const Tiles& tiles) const {
        for (Function* function : functions) function->any_output().close(context, tiles);
    }

private:
    OpenOutputs(Functions some, bool in_tiles) : functions(some), tiled(in_tiles) {}
};

/// A function whose result is a column of `Cell`.
template <class Cell>
class FunctionOf : public Function {
public:
    Output<Cell> output;

    [[nodiscard]] AnyOutput& any_output() final { return output; }

protected:
    using Function::Function;
    ~FunctionOf() = default;
};

}  // namespace mullion::detail
