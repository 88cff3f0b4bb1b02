// Hands a table out as an Arrow stream.
#pragma once

#include <mullion/arrow/abi.hpp>
#include <mullion/arrow/api.hpp>
#include <mullion/arrow/encode.hpp>
#include <mullion/core/thread_team.hpp>
#include <mullion/table/table.hpp>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace mullion {

namespace detail {

/// What an exported struct points to. Each child has its own, so a consumer may move one out and release the rest.
template <class Struct, class Content>
struct Exported {
    Content content;
    std::vector<Owned<Struct>> children;
    std::vector<Struct*> pointers = {};
    Owned<Struct> dictionary = {};

    /// Completes `out` with the children and dictionary of `from`, each written by `write`. It comes to own `content`.
    template <class Tree, class Write>
    static Content& attach(Content content, const Tree& from, Write write, Struct& out) {
        std::unique_ptr<Exported> node(
            new Exported{std::move(content), std::vector<Owned<Struct>>(from.children.size())});
        for (std::size_t i = 0; i < from.children.size(); ++i) {
            write(from.children[i], node->children[i]);
            node->pointers.push_back(&node->children[i]);
        }
        if (!from.dictionary.empty()) write(from.dictionary[0], node->dictionary);
        out.n_children = std::ssize(node->pointers);
        out.children = node->pointers.data();
        out.dictionary = from.dictionary.empty() ? nullptr : &node->dictionary;
        out.private_data = node.get();
        out.release = [](Struct* self) {
            delete static_cast<Exported*>(self->private_data);
            self->release = nullptr;
        };
        return node.release()->content;
    }
};

inline void write_schema(const ArrowField& field, ArrowSchema& out) {
    struct Texts {
        std::string format, name, metadata;
    };
    const Texts& texts =
        Exported<ArrowSchema, Texts>::attach({field.text, field.name, field.metadata}, field, write_schema, out);
    out.format = texts.format.c_str();
    out.name = texts.name.c_str();
    out.metadata = texts.metadata.empty() ? nullptr : texts.metadata.data();
    out.flags = field.flags;
}

inline void write_array(const ArrayData& array, ArrowArray& out) {
    struct Buffers {
        std::vector<const void*> pointers;
        std::shared_ptr<const void> owner;
    };
    Buffers buffers{array.buffers, array.owner};
    buffers.pointers.push_back(nullptr);  // The list must have an address even when it is empty.
    out.buffers = Exported<ArrowArray, Buffers>::attach(std::move(buffers), array, write_array, out).pointers.data();
    out.n_buffers = std::ssize(array.buffers);
    out.length = static_cast<std::int64_t>(array.length);
    out.offset = static_cast<std::int64_t>(array.offset);
    out.null_count = array.null_count;
}

/// A table as record batches. They end wherever a column's own chunks do, so that none is copied.
class ExportedStream {
public:
    explicit ExportedStream(const TableData& table) {
        std::vector<std::vector<ArrayData>> chunks;
        std::vector<std::size_t> ends(table.rows == 0 ? 0 : 1, table.rows);
        for (const auto& [name, values] : table.columns) {
            const ArrowColumn* held = values.store().arrow();
            ArrowColumn column = held != nullptr ? *held : ArrowEncoder::of(values);
            std::size_t end = 0;
            for (const ArrayData& chunk : column.chunks) ends.push_back(end += chunk.length);
            column.field.name = name;
            record_.children.push_back(std::move(column.field));
            chunks.push_back(std::move(column.chunks));
        }
        std::ranges::sort(ends);
        ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
        for (std::size_t i = 0; i < ends.size(); ++i) {
            batches_.push_back({ends[i] - (i == 0 ? 0 : ends[i - 1]), 0, 0, {nullptr}, {}, {}, nullptr});
        }
        for (std::size_t i = 0; i < chunks.size(); ++i) deal_out(record_.children[i].format, chunks[i]);
        record_.flags = 0;
    }

    static void hand_over(std::unique_ptr<ExportedStream> state, ArrowArrayStream& out) {
        out.private_data = state.release();
        out.get_schema = [](ArrowArrayStream* self, ArrowSchema* schema) {
            return attempt([&] { write_schema(of(self).record_, *schema); }) ? ENOMEM : 0;
        };
        out.get_next = [](ArrowArrayStream* self, ArrowArray* array) {
            return attempt([&] { of(self).next(*array); }) ? ENOMEM : 0;
        };
        out.get_last_error = [](ArrowArrayStream*) { return "mullion: out of memory"; };  // Nothing else can fail.
        out.release = [](ArrowArrayStream* self) {
            delete &of(self);
            self->release = nullptr;
        };
    }

private:
    static ExportedStream& of(ArrowArrayStream* stream) { return *static_cast<ExportedStream*>(stream->private_data); }

    /// Gives each batch its rows of one column.
    void deal_out(const ArrowFormat& format, const std::vector<ArrayData>& chunks) {
        auto batch = batches_.begin();
        for (const ArrayData& chunk : chunks) {
            for (std::size_t done = 0; done < chunk.length; done += batch++->length) {
                batch->children.push_back(chunk.slice(format, done, batch->length));
            }
        }
    }

    void next(ArrowArray& out) {
        out = {};
        if (sent_ == batches_.size()) return;
        write_array(batches_[sent_], out);
        batches_[sent_++] = {};
    }

    ArrowField record_{"+s"};
    std::vector<ArrayData> batches_;
    std::size_t sent_ = 0;
};

}  // namespace detail

MULLION_ENTRY void export_arrow(const Table& table, ArrowArrayStream* out) {
    if (out == nullptr) detail::fail(ErrorCode::invalid_argument, "export_arrow needs a stream to fill, not null");
    detail::ExportedStream::hand_over(std::make_unique<detail::ExportedStream>(detail::Access::inside(table)), *out);
}

}  // namespace mullion
