// Hands a table out as an Arrow stream.
#pragma once

#include <mullion/arrow/api.hpp>
#include <mullion/arrow/batches.hpp>
#include <mullion/arrow/encode.hpp>
#include <mullion/arrow/encode_lists.hpp>
#include <mullion/arrow/notes.hpp>
#include <mullion/arrow/write.hpp>
#include <mullion/core/thread_team.hpp>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <exception>
#include <memory>
#include <new>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

namespace mullion {

namespace detail {

inline ArrowColumn to_arrow(const TableColumn& from);

/// A chunk of lists has its values in one array, so the rows are halved until their values fit one.
inline ArrowColumn in_halves(const TableColumn& from, const ListStore& lists) {
    if (lists.size == 1) {
        fail(ErrorCode::limit_exceeded, "a list in column ", from.name,
             " outgrows the indices or offsets of its values' type: cast them, or import a wider type");
    }
    const auto part = [&](std::size_t first, std::size_t last) {
        Memory* memory = arrow_memory();
        const TakenRows rows(std::views::iota(static_cast<Row>(first), static_cast<Row>(last)), memory);
        return to_arrow({from.name, from.values.take(rows, memory)});
    };
    ArrowColumn column = part(0, lists.size / 2);
    ArrowColumn rest = part(lists.size / 2, lists.size);
    for (ArrayData& chunk : rest.chunks) column.chunks.push_back(std::move(chunk));
    return column;
}

/// Lists may nest a hundred deep, so it goes down to their values and back up without recursion.
inline ArrowColumn to_arrow(const TableColumn& from) {
    std::vector<AnyColumn> levels{from.values};
    while (const ListStore* lists = levels.back().store().computed_lists())
        levels.push_back(flattened(*lists, from.name));
    const ArrowColumn* held = levels.back().store().arrow();
    ArrowColumn column = held != nullptr ? *held : ArrowEncoder::of(levels.back());
    for (; !levels.empty(); levels.pop_back()) {
        const AnyColumn& values = levels.back();
        if (const ListStore* lists = values.store().computed_lists()) {
            column = column.chunks.size() == 1 ? encode_lists(*lists, std::move(column))
                                               : in_halves({from.name, values}, *lists);
        }
        column.field.name = from.name;
        if (const ArrowField* imported = values.field()) {
            column.field.metadata = imported->metadata;
            column.field.flags = imported->flags;
        }
    }
    return column;
}

MULLION_ENTRY ArrowColumn to_batches(const Table& table) {
    const TableData& data = Access::inside(table);
    std::vector<ArrowColumn> columns;
    std::vector<std::size_t> ends(data.rows == 0 ? 0 : 1, data.rows);
    for (const TableColumn& column : data.columns) {
        std::size_t end = 0;
        for (const ArrayData& chunk : columns.emplace_back(to_arrow(column)).chunks)
            ends.push_back(end += chunk.length);
    }
    std::ranges::sort(ends);
    ends.erase(std::unique(ends.begin(), ends.end()), ends.end());

    ArrowColumn batches{ArrowField("+s"), {}};
    batches.field.flags = 0;
    batches.field.metadata = true_metadata(data);
    for (std::size_t i = 0; i < ends.size(); ++i) {
        batches.chunks.push_back({ends[i] - (i == 0 ? 0 : ends[i - 1]), 0, 0, {nullptr}, {}, {}, nullptr});
    }
    for (ArrowColumn& column : columns) {
        auto batch = batches.chunks.begin();
        for (const ArrayData& chunk : column.chunks) {
            for (std::size_t done = 0; done < chunk.length; done += batch++->length) {
                batch->children.push_back(chunk.slice(column.field.format, done, batch->length));
            }
        }
        batches.field.children.push_back(std::move(column.field));
    }
    return batches;
}

/// What an exported stream points to. Once a call has failed, every later one fails alike.
struct ExportedStream {
    ArrowField record;
    std::unique_ptr<BatchSource> source;
    int code = 0;
    std::string message = {};  ///< Empty for a lack of memory.

    static ExportedStream& of(ArrowArrayStream* stream) { return *static_cast<ExportedStream*>(stream->private_data); }

    void write_next(ArrowArray& out) {
        out = {};
        const std::optional<ArrayData> batch = source ? source->next() : std::nullopt;
        if (batch) return write_array(*batch, out);
        source.reset();
    }

    int guarded(FunctionRef<void()> job) noexcept {
        if (code != 0) return code;
        if (const std::exception_ptr error = attempt(job)) {
            source.reset();
            code = ENOMEM;
            attempt([&] { explain(error); });
        }
        return code;
    }

    /// Lets `std::bad_alloc` pass.
    void explain([[maybe_unused]] const std::exception_ptr& error) {
#ifdef MULLION_EXCEPTIONS
        try {
            std::rethrow_exception(error);
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const Error& known) {
            message = known.what();
            code = known.code() == ErrorCode::arrow ? EIO : EINVAL;
        } catch (const std::exception& other) {
            message = other.what();
            code = EIO;
        } catch (...) {
            message = "mullion: an exception that is no std::exception was thrown";
            code = EIO;
        }
#endif
    }
};

MULLION_ENTRY void hand_over(ArrowField record, std::unique_ptr<BatchSource> source, ArrowArrayStream& out) {
    out.private_data = new ExportedStream{std::move(record), std::move(source)};
    out.get_schema = [](ArrowArrayStream* self, ArrowSchema* schema) {
        ExportedStream& stream = ExportedStream::of(self);
        return stream.guarded([&] { write_schema(stream.record, *schema); });
    };
    out.get_next = [](ArrowArrayStream* self, ArrowArray* array) {
        ExportedStream& stream = ExportedStream::of(self);
        return stream.guarded([&] { stream.write_next(*array); });
    };
    out.get_last_error = [](ArrowArrayStream* self) {
        const ExportedStream& stream = ExportedStream::of(self);
        return stream.code == ENOMEM ? "mullion: out of memory" : stream.message.c_str();
    };
    out.release = [](ArrowArrayStream* self) {
        delete &ExportedStream::of(self);
        self->release = nullptr;
    };
}

}  // namespace detail

MULLION_ENTRY void export_arrow(const Table& table, ArrowArrayStream* out) {
    if (out == nullptr) detail::fail(ErrorCode::invalid_argument, "export_arrow needs a stream to fill, not null");
    detail::ArrowColumn batches = detail::to_batches(table);
    detail::hand_over(std::move(batches.field), std::make_unique<detail::ReadyBatches>(std::move(batches.chunks)),
                      *out);
}

}  // namespace mullion
