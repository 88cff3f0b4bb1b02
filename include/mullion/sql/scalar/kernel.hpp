// Applies one scalar operation to whole columns.
#pragma once

#include <mullion/column/build.hpp>
#include <mullion/core/context.hpp>
#include <mullion/core/function_ref.hpp>
#include <mullion/table/any_column.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

namespace mullion::detail::sql {

/// A row that overflows or divides by zero fails: it is null and marked, and is an error only if something uses it.
struct Computed {
    AnyColumn values;
    Buffer<std::uint8_t> failed;  // A bit for each row; empty if none failed.
};

/// An operation on operands of known types. One with a single operand is given it twice.
struct Kernel {
    LogicalType type;
    std::function<Computed(const AnyColumn&, const AnyColumn&, Context&)> run;
};

enum class Outcome : std::uint8_t { null = 0, value = 1, failure = 2 };

template <class Cell>
struct Batch {
    MULLION_NOINLINE Batch(const Source<Cell>& source, Rows rows) : cells(source.view(rows, room.data())) {
        source.mark_values(rows, valid.data());
    }

    /// Null for a null.
    const Cell* operator[](std::size_t i) const { return valid[i] != 0 ? cells + i : nullptr; }

    Uninitialised<Cell, batch_rows> room;
    std::array<std::uint8_t, batch_rows> valid;
    const Cell* cells;
};

struct OutcomeBits {
    Buffer<std::uint8_t> valid;
    Buffer<std::uint8_t> failed;
};

/// The lowest bit of each byte, that of the lowest byte first.
inline std::uint8_t lowest_bits(std::uint64_t bytes) {
    return static_cast<std::uint8_t>((bytes & 0x0101'0101'0101'0101) * 0x0102'0408'1020'4080 >> 56);
}

/// Runs `step(rows, outcomes)` on every batch, on the context's threads.
inline OutcomeBits run_batches(std::size_t size, Context& context, FunctionRef<void(Rows, Outcome*)> step) {
    OutcomeBits bits{{divide_up(size, 8), context.results()}, {divide_up(size, 8), context.results()}};
    const std::size_t part_rows = divide_up(context.tuning.thread_rows, 8) * 8;  // No two threads share a byte.
    context.for_each_part({0, size}, part_rows, [&](Context&, Interval part) {
        for (std::size_t first = part.first; first < part.last; first += batch_rows) {
            const Rows rows = Rows::run(first, std::min(batch_rows, part.last - first));
            std::array<Outcome, batch_rows> outcomes{};
            step(rows, outcomes.data());
            for (std::size_t i = 0; i < rows.count; i += 8) {
                std::uint64_t eight = 0;
                for (std::size_t k = 8; k-- > 0;) eight = eight << 8 | static_cast<std::uint8_t>(outcomes[i + k]);
                bits.valid[(first + i) / 8] = lowest_bits(eight);
                bits.failed[(first + i) / 8] = lowest_bits(eight >> 1);
            }
        }
    });
    if (std::ranges::all_of(bits.failed, [](std::uint8_t byte) { return byte == 0; })) bits.failed = {};
    return bits;
}

/// Opens an operand as the `Source` that a `BatchStep` takes it for.
using Opener = std::shared_ptr<const Presence> (*)(const AnyColumn&, Memory*);

template <class Cell>
std::shared_ptr<const Presence> open_as(const AnyColumn& column, Memory* memory) {
    return column.source<Cell>(memory);
}

template <class Out>
using BatchStep = std::function<void(const Presence&, const Presence&, Rows, Out*, Outcome*)>;

/// All of a kernel but its inner loop, so that this is compiled once for each type of result.
template <class Out>
MULLION_NOINLINE Kernel batch_kernel(const LogicalType& type, Opener open_left, Opener open_right,
                                     const BatchStep<Out>& step) {
    const auto run = [=](const AnyColumn& a, const AnyColumn& b, Context& context) {
        const std::shared_ptr<const Presence> left = open_left(a, context.results());
        const std::shared_ptr<const Presence> right = open_right(b, context.results());
        Buffer<Out> out(a.size(), context.results());
        OutcomeBits bits = run_batches(a.size(), context, [&](Rows rows, Outcome* outcomes) {
            step(*left, *right, rows, &out[rows.first], outcomes);
        });
        return Computed{column_of(make_nullable<Out>(std::move(out), std::move(bits.valid)), type),
                        std::move(bits.failed)};
    };
    return {type, run};
}

/// The kernel that calls `step(left, right, out)` for each row, with a null pointer for a null.
template <class Out, class Left, class Right, class Step>
Kernel null_aware_kernel(const LogicalType& type, Step step) {
    const auto each_row = [step](const Presence& left, const Presence& right, Rows rows, Out* out, Outcome* outcomes) {
        const Batch<Left> x(static_cast<const Source<Left>&>(left), rows);
        const Batch<Right> y(static_cast<const Source<Right>&>(right), rows);
        for (std::size_t i = 0; i < rows.count; ++i) {
            Out value{};
            outcomes[i] = step(x[i], y[i], value);
            out[i] = value;
        }
    };
    return batch_kernel<Out>(type, open_as<Left>, open_as<Right>, each_row);
}

/// Null in, null out; elsewhere `step(left, right)`, which gives a value, or an `optional` that is empty on failure.
template <class Out, class Left, class Right = Left, class Step>
Kernel kernel(const LogicalType& type, Step step) {
    return null_aware_kernel<Out, Left, Right>(type, [step](const Left* a, const Right* b, Out& out) {
        if (a == nullptr || b == nullptr) return Outcome::null;
        const std::optional<Out> value = step(*a, *b);
        if (!value) return Outcome::failure;
        out = *value;
        return Outcome::value;
    });
}

}  // namespace mullion::detail::sql
