// A number for each row's partition, found without sorting.
#pragma once

#include <mullion/keys/codes.hpp>
#include <mullion/keys/key_encoder.hpp>

#include <array>
#include <optional>
#include <utility>

namespace mullion::detail {

/// The encoded key itself if its range is small, and otherwise its number in a dictionary.
class PartitionNumbers {
public:
    /// Gives up, with a count of 0, if the keys are wider than a word or there are more than `limit` partitions.
    PartitionNumbers(Context& context, KeyList keys, std::size_t size, std::size_t limit)
        : encoder_(own_encoder_.emplace(context, WindowKeys{keys, {}}, size)) {
        number(context, size, limit);
    }

    /// The same for keys that are already encoded. Ranges may be guessed only if they lie below `limit`.
    PartitionNumbers(Context& context, const KeyEncoder& encoder, std::size_t size, std::size_t limit)
        : encoder_(encoder) {
        number(context, size, limit);
    }

    /// Every number is below this. Some may have no rows.
    [[nodiscard]] std::size_t count() const { return codes_.count; }

    /// Whether a row has been read that lies outside guessed ranges. Its number is of no use.
    [[nodiscard]] bool missed() const { return encoder_.missed(); }

    /// Writes the number of each row of `part`.
    void read(Interval part, Word* out) const {
        const Rows rows = Rows::run(part.first, part.size());
        codes_.of_row.empty() ? encoder_.encode_all(0, rows, out) : gather(codes_.of_row.data(), rows, out);
    }

    /// Calls `visit(batch, numbers)` for the rows of `part`, `batch_rows` at a time.
    void for_each_batch(Interval part, FunctionRef<void(Rows, const Word*)> visit) const {
        std::array<Word, batch_rows> numbers;
        for (std::size_t row = part.first; row < part.last; row += batch_rows) {
            const Rows batch = Rows::run(0, part.last).part(row, batch_rows);
            read({row, row + batch.count}, numbers.data());
            visit(batch, numbers.data());
        }
    }

    /// Makes a function's output one result for each of these partitions, and no longer one for each row.
    void output_only(Buffer<Word> numbers) { outputs_ = std::move(numbers); }

    /// As `for_each_batch`, for a part of a function's output.
    void for_each_output(Interval part, FunctionRef<void(Rows, const Word*)> visit) const {
        if (outputs_.empty()) return for_each_batch(part, visit);
        for (std::size_t at = part.first; at < part.last; at += batch_rows)
            visit(Rows::run(0, part.last).part(at, batch_rows), &outputs_[at]);
    }

private:
    /// Beyond this a dictionary leaves the cache, and sorting is quicker.
    static constexpr std::size_t most_hashed = std::size_t{1} << 18;

    MULLION_COLD void number(Context& context, std::size_t size, std::size_t limit) {
        if (encoder_.word_count > 1) return;
        if (encoder_.highest() < limit) {
            codes_.count = static_cast<std::size_t>(encoder_.highest()) + 1;
            return;
        }
        codes_ = number_values(context, size, std::min(limit, most_hashed), [this](Rows rows, BytesRoom& room) {
            encoder_.encode(0, rows, room.words.data());
            for (std::size_t i = 0; i < rows.count; ++i)
                room.views.data()[i] = {reinterpret_cast<const char*>(&room.words[i]), sizeof(Word)};
            return room.views.data();
        });
    }

    std::optional<KeyEncoder> own_encoder_;
    const KeyEncoder& encoder_;
    Codes codes_;
    Buffer<Word> outputs_;
};

}  // namespace mullion::detail
