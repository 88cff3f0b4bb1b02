// What the sweep asks of a window function.
#pragma once

#include <mullion/keys/partition_numbers.hpp>
#include <mullion/sweep/frame_rule.hpp>
#include <mullion/sweep/output.hpp>
#include <mullion/sweep/slab.hpp>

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

    /// Affects only speed and memory.
    Payload payload;

    /// Makes room for the result.
    virtual void open(Context& context, std::size_t size) = 0;

    /// Computes the slab's output. Threads may call it at once, for different slabs.
    virtual void evaluate(Slab& slab) = 0;

    /// Whether `evaluate_unsorted` can stand in for `evaluate` in a window with no order.
    [[nodiscard]] virtual bool needs_no_sort() const { return false; }

    /// Computes all `size` rows from their partitions' numbers.
    virtual void evaluate_unsorted(Context& /*context*/, const PartitionNumbers& /*partitions*/, std::size_t /*size*/) {
    }

    /// A few words on how it computes, for people.
    [[nodiscard]] virtual std::string_view algorithm() const = 0;

protected:
    explicit Function(const FrameRule& frame) : reach(frame) {
        payload.peers = frame.unit != Unit::rows || frame.exclude >= Exclude::group;
        payload.order_values =
            frame.unit == Unit::range && frame.bounded() && (frame.start.has_offset() || frame.end.has_offset());
    }
    ~Function() = default;

    /// Asks the sort to carry `source`, unless dropping rows from a partition that cannot be cut would copy it again.
    template <class Cell>
    void carry(const Source<Cell>& source, const Presence* filter = nullptr) {
        if constexpr (sizeof(Cell) == sizeof(Parcel) && std::is_trivially_copyable_v<Cell>) {
            if (reach.bounded() || (filter == nullptr && !source.nullable())) payload.cells = source.data();
        }
    }
};

/// A function whose result is a column of `Cell`.
template <class Cell>
class FunctionOf : public Function {
public:
    Output<Cell> output;

    void open(Context& context, std::size_t size) final { output.open(context, size); }

protected:
    using Function::Function;
    ~FunctionOf() = default;
};

}  // namespace mullion::detail
