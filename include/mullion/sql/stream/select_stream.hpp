// Runs a statement on each stretch of whole partitions, as a sorted stream brings them.
#pragma once

#include <mullion/arrow/batch_reader.hpp>
#include <mullion/arrow/batches.hpp>
#include <mullion/sql/prepared.hpp>
#include <mullion/sql/stream/api.hpp>
#include <mullion/sql/stream/sorted_keys.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion {

namespace detail::sql {

/// The column with exactly this name, or else the one that has it in another letter case.
inline std::size_t find_key(const Table& table, const std::string& name) {
    std::vector<std::string_view> names;
    std::vector<std::size_t> exact;
    std::vector<std::size_t> loose;
    for (std::size_t i = 0; i < table.column_count(); ++i) {
        names.push_back(table.name(i));
        if (same_word(names[i], name)) (names[i] == name ? exact : loose).push_back(i);
    }
    const std::vector<std::size_t>& found = exact.empty() ? loose : exact;
    if (found.empty())
        fail(ErrorCode::unknown_name, "the key ", in_quotes(name), " is no column", nearest_hint(name, names));
    if (found.size() > 1)
        fail(ErrorCode::unknown_name, "the key ", in_quotes(name), " names ", found.size(), " columns");
    if (Access::inside(table).columns[found[0]].values.type().kind == TypeKind::opaque) {
        fail(ErrorCode::unsupported, "the key ", in_quotes(name), " is ", table.type_name(found[0]),
             ", which has no order");
    }
    return found[0];
}

class StreamedSelect final : public BatchSource {
public:
    StreamedSelect(ArrowArrayStream* in, const std::vector<std::string>& keys, std::string_view text, Options options,
                   Dialect dialect)
        : input_(in), options_(std::move(options)), dialect_(std::move(dialect)) {
        const Table no_rows = to_table({input_.record(), {}});
        std::vector<std::size_t> places(keys.size());
        std::ranges::transform(keys, places.begin(), [&](const std::string& key) { return find_key(no_rows, key); });
        prepared_ = prepare_for_partitions(no_rows, places, text, dialect_);
        keys_.emplace(input_.record(), std::move(places),
                      options_.memory != nullptr ? options_.memory : std::pmr::get_default_resource());
        record_ = to_batches(run_prepared(*prepared_, no_rows, 0, options_)).field;
    }

    [[nodiscard]] const ArrowField& record() const { return record_; }

    std::optional<ArrayData> next() override {
        while (true) {
            if (std::optional<ArrayData> batch = answers_.next()) return batch;
            if (ended_) return std::nullopt;
            advance();
        }
    }

private:
    /// A longer batch is taken in slices, so that scratch memory and results stay small.
    static constexpr std::size_t slice_rows = std::size_t{1} << 18;

    /// Takes one slice of the input, and answers the partitions that it completes.
    void advance() {
        if (!unread_) unread_ = input_.next();
        if (!unread_) {
            ended_ = true;
            return answer(std::exchange(held_, {}));
        }
        const ArrowFormat& format = input_.record().format;
        const ArrayData rows = unread_->slice(format, 0, std::min(unread_->length, slice_rows));
        unread_ = unread_->slice(format, rows.length, unread_->length - rows.length);
        if (unread_->length == 0) unread_.reset();

        const std::optional<std::size_t> start = keys_->last_start(rows);
        if (!start) return held_.push_back(rows);
        if (*start > 0) held_.push_back(rows.slice(format, 0, *start));
        answer(std::exchange(held_, {rows.slice(format, *start, rows.length - *start)}));
    }

    void answer(std::vector<ArrayData> partitions) {
        const Table table = to_table({input_.record(), std::move(partitions)});
        ArrowColumn result = to_batches(run_prepared(*prepared_, table, rows_answered_, options_));
        if (!ArrowField::same_type(result.field, record_)) {
            fail(ErrorCode::limit_exceeded, "a value computed from row ", rows_answered_,
                 " or later is too long for the stream's schema");
        }
        rows_answered_ += table.row_count();
        answers_ = ReadyBatches(std::move(result.chunks));
    }

    BatchReader input_;
    Options options_;
    Dialect dialect_;
    std::shared_ptr<const Prepared> prepared_;
    std::optional<SortedKeys> keys_;
    ArrowField record_{"+s"};

    std::optional<ArrayData> unread_;  ///< The rest of the last batch.
    std::vector<ArrayData> held_;      ///< The partition that may yet go on.
    ReadyBatches answers_;
    std::size_t rows_answered_ = 0;
    bool ended_ = false;
};

}  // namespace detail::sql

MULLION_ENTRY void select_stream(ArrowArrayStream* in, const std::vector<std::string>& keys, std::string_view text,
                                 ArrowArrayStream* out, const Options& options, const Dialect& dialect) {
    detail::Owned<ArrowArrayStream> owned;  // So that it is released whichever step fails.
    if (in != nullptr) owned.take_over(*in);
    if (out == nullptr) detail::fail(ErrorCode::invalid_argument, "select_stream needs a stream to fill, not null");
    auto stream = std::make_unique<detail::sql::StreamedSelect>(&owned, keys, text, options, dialect);
    detail::ArrowField record = stream->record();
    detail::hand_over(std::move(record), std::move(stream), *out);
}

}  // namespace mullion
