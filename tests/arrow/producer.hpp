// An Arrow producer written straight against the C structs, which counts what is released.
#pragma once

#include <mullion/arrow/abi.hpp>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace arrow_test {

/// An empty one is sent as a null pointer.
using Bytes = std::vector<char>;

template <class T>
Bytes bytes(std::initializer_list<T> values) {
    const auto* first = reinterpret_cast<const char*>(values.begin());
    return {first, first + values.size() * sizeof(T)};
}

inline Bytes chars(std::string_view text) { return {text.begin(), text.end()}; }

/// A bitmap from text such as "1101", where the first character is row 0.
inline Bytes bits(std::string_view rows) {
    Bytes packed((rows.size() + 7) / 8);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        packed[i / 8] = static_cast<char>(packed[i / 8] | (rows[i] == '1' ? 1 : 0) << i % 8);
    }
    return packed;
}

/// Describes an array and its schema at once.
struct Array {
    std::string format;
    std::int64_t length = 0;
    std::vector<Bytes> buffers = {};
    std::int64_t offset = 0;
    std::vector<Array> children = {};
    std::vector<Array> dictionary = {};
    std::int64_t flags = ARROW_FLAG_NULLABLE;
    Bytes metadata = {};
    std::size_t misalignment = 0;
};

inline Array batch(std::int64_t length, std::vector<Array> columns, std::int64_t offset = 0) {
    return {"+s", length, {{}}, offset, std::move(columns)};
}

inline Array texts(const std::vector<std::optional<std::string>>& values) {
    std::string valid;
    std::string all;
    Bytes offsets = bytes<std::int32_t>({0});
    for (const auto& value : values) {
        valid += value ? '1' : '0';
        all += value.value_or("junk");
        for (const char byte : bytes({static_cast<std::int32_t>(all.size())})) offsets.push_back(byte);
    }
    return {"u", std::ssize(values), {bits(valid), offsets, chars(all)}};
}

/// Sends `batches` under the schema of `shape`, whose columns are named a, b, c... Releasing a batch frees its buffers,
/// so that a sanitizer sees any later read.
class Producer {
public:
    Producer(const Array& shape, const std::vector<Array>& batches) {
        schema_ = *describe(shape, "");
        for (const Array& each : batches) {
            Batch& memory = batches_.emplace_back(Batch{this});
            memory.root = lay_out(each, memory);
        }
    }
    explicit Producer(const std::vector<Array>& batches) : Producer(batches.front(), batches) {}
    Producer(const Producer&) = delete;

    bool fails_schema = false;
    std::optional<std::size_t> fails_at_batch;
    const char* error = nullptr;

    /// Structs handed out and not yet released.
    int outstanding = 0;
    /// Releases of a child, and questions about an error when there was none.
    int misuses = 0;

    [[nodiscard]] bool is_settled() const { return outstanding == 0 && misuses == 0; }
    [[nodiscard]] std::size_t sent() const { return sent_; }
    [[nodiscard]] ArrowArray& root(std::size_t index) { return *batches_[index].root; }

    ArrowArrayStream* stream() {
        ++outstanding;
        stream_ = {get_schema, get_next, get_last_error, release_root<ArrowArrayStream>, this};
        return &stream_;
    }

private:
    struct Batch {
        Producer* producer;
        ArrowArray* root = nullptr;
        std::deque<Bytes> buffers = {};
    };

    static Producer& of(auto* object) { return *static_cast<Producer*>(object->private_data); }

    template <class Struct>
    static void release_root(Struct* object) {
        --of(object).outstanding;
        object->release = nullptr;
    }

    template <class Struct>
    static void release_child(Struct* object) {
        ++of(object).misuses;
    }

    static int get_schema(ArrowArrayStream* stream, ArrowSchema* out) {
        Producer& self = of(stream);
        self.failed_ = self.fails_schema;
        if (self.failed_) return EIO;
        ++self.outstanding;
        *out = self.schema_;
        out->release = release_root<ArrowSchema>;
        return 0;
    }

    static int get_next(ArrowArrayStream* stream, ArrowArray* out) {
        Producer& self = of(stream);
        self.failed_ = self.fails_at_batch == self.sent_;
        if (self.failed_) return EIO;
        out->release = nullptr;
        if (self.sent_ == self.batches_.size()) return 0;
        ++self.outstanding;
        Batch& next = self.batches_[self.sent_++];
        *out = *next.root;
        out->private_data = &next;
        out->release = [](ArrowArray* array) {
            auto* released = static_cast<Batch*>(array->private_data);
            released->buffers.clear();
            --released->producer->outstanding;
            array->release = nullptr;
        };
        return 0;
    }

    static const char* get_last_error(ArrowArrayStream* stream) {
        if (!of(stream).failed_) ++of(stream).misuses;
        return of(stream).error;
    }

    const char* keep(const auto& text) { return texts_.emplace_back(text.begin(), text.end()).c_str(); }

    ArrowSchema* describe(const Array& array, const std::string& name) {
        auto& children = schema_lists_.emplace_back();
        for (const Array& child : array.children) {
            children.push_back(describe(child, {static_cast<char>('a' + children.size())}));
        }
        ArrowSchema* dictionary = array.dictionary.empty() ? nullptr : describe(array.dictionary[0], "");
        return &schemas_.emplace_back(ArrowSchema{
            keep(array.format), keep(name), array.metadata.empty() ? nullptr : keep(array.metadata), array.flags,
            std::ssize(children), children.data(), dictionary, release_child<ArrowSchema>, this});
    }

    ArrowArray* lay_out(const Array& array, Batch& memory) {
        auto& buffers = buffer_lists_.emplace_back();
        for (const Bytes& content : array.buffers) {
            Bytes& copy = memory.buffers.emplace_back(array.misalignment + content.size());
            if (!content.empty()) std::memcpy(copy.data() + array.misalignment, content.data(), content.size());
            buffers.push_back(copy.empty() ? nullptr : copy.data() + array.misalignment);
        }
        auto& children = array_lists_.emplace_back();
        for (const Array& child : array.children) children.push_back(lay_out(child, memory));
        ArrowArray* dictionary = array.dictionary.empty() ? nullptr : lay_out(array.dictionary[0], memory);
        return &arrays_.emplace_back(ArrowArray{array.length, -1, array.offset, std::ssize(buffers),
                                                std::ssize(children), buffers.data(), children.data(), dictionary,
                                                release_child<ArrowArray>, this});
    }

    ArrowArrayStream stream_{};
    ArrowSchema schema_{};
    std::size_t sent_ = 0;
    bool failed_ = false;
    std::deque<Batch> batches_;
    std::deque<std::string> texts_;
    std::deque<ArrowSchema> schemas_;
    std::deque<ArrowArray> arrays_;
    std::deque<std::vector<ArrowSchema*>> schema_lists_;
    std::deque<std::vector<ArrowArray*>> array_lists_;
    std::deque<std::vector<const void*>> buffer_lists_;
};

}  // namespace arrow_test
