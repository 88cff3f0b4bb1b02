// Writes C++ values into Arrow's C structs, for a consumer to release.
#pragma once

#include <mullion/arrow/abi.hpp>
#include <mullion/arrow/array.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace mullion::detail {

/// What an exported struct points to. Each child has its own, so a consumer may move one out and release the rest.
template <class Struct, class Content>
struct Exported {
    Content content;
    std::vector<Owned<Struct>> children;
    std::vector<Struct*> pointers = {};
    Owned<Struct> dictionary = {};

    /// Completes `out` with the children and dictionary of `from`, each written by `write`. It comes to own `content`.
    template <class Tree, class Write>
    static Content* attach(Content content, const Tree& from, Write write, Struct& out) {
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
        return &node.release()->content;
    }
};

inline void write_schema(const ArrowField& field, ArrowSchema& out) {
    struct Texts {
        std::string format, name, metadata;
    };
    const Texts* texts =
        Exported<ArrowSchema, Texts>::attach({field.text, field.name, field.metadata}, field, write_schema, out);
    out.format = texts->format.c_str();
    out.name = texts->name.c_str();
    out.metadata = texts->metadata.empty() ? nullptr : texts->metadata.data();
    out.flags = field.flags;
}

inline void write_array(const ArrayData& array, ArrowArray& out) {
    struct Buffers {
        std::vector<const void*> pointers;
        std::shared_ptr<const void> owner;
    };
    Buffers buffers{array.buffers, array.owner};
    buffers.pointers.push_back(nullptr);  // The list must have an address even when it is empty.
    out.buffers = Exported<ArrowArray, Buffers>::attach(std::move(buffers), array, write_array, out)->pointers.data();
    out.n_buffers = std::ssize(array.buffers);
    out.length = static_cast<std::int64_t>(array.length);
    out.offset = static_cast<std::int64_t>(array.offset);
    out.null_count = array.null_count;
}

}  // namespace mullion::detail
