// Takes an Arrow stream over, and reads its record batches one by one.
#pragma once

#include <mullion/arrow/abi.hpp>
#include <mullion/arrow/read.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <system_error>

namespace mullion::detail {

class BatchReader {
public:
    /// The stream is released with this object, or if its schema is refused.
    explicit BatchReader(ArrowArrayStream* stream) {
        if (stream == nullptr || stream->release == nullptr)
            fail(ErrorCode::arrow, "the Arrow stream is null or released");
        stream_.take_over(*stream);
        Owned<ArrowSchema> schema;
        fetch(stream_.get_schema, schema);
        record_ = read_field(schema.release != nullptr ? &schema : nullptr, 0);
        if (record_.format.shape != ArrowShape::record) {
            fail(ErrorCode::arrow, "the Arrow stream holds ", record_.format.type.name(),
                 " values, not record batches");
        }
    }

    [[nodiscard]] const ArrowField& record() const { return record_; }

    /// The next batch that has rows, or none at the end.
    std::optional<ArrayData> next() {
        while (true) {
            const auto batch = std::make_shared<Owned<ArrowArray>>();
            fetch(stream_.get_next, *batch);
            if (batch->release == nullptr) return std::nullopt;
            if (batch->length == 0) continue;
            ArrayData rows = read_array(record_, batch.get(), batch);
            if (rows.null_count != 0) fail(ErrorCode::arrow, "an Arrow batch has null rows, which a table cannot hold");
            return rows;
        }
    }

private:
    /// Calls one of the stream's two getters. What a failed call leaves in `out` is not ours to release.
    template <class Struct>
    void fetch(int (*get)(ArrowArrayStream*, Struct*), Owned<Struct>& out) {
        const int code = get(&stream_, &out);
        if (code == 0) return;
        out.release = nullptr;
        const char* message = stream_.get_last_error != nullptr ? stream_.get_last_error(&stream_) : nullptr;
        const std::string cause = message != nullptr ? message : std::generic_category().message(code);
        fail(ErrorCode::arrow,
             "the Arrow stream failed: ", cause.substr(cause.starts_with(message_prefix) ? message_prefix.size() : 0));
    }

    Owned<ArrowArrayStream> stream_;
    ArrowField record_{"+s"};
};

}  // namespace mullion::detail
