// A number for each row's partition, found without sorting.
#pragma once

#include <mullion/keys/dictionary.hpp>
#include <mullion/keys/key_encoder.hpp>

#include <array>

namespace mullion::detail {

/// The encoded key itself if its range is small, and otherwise its number in a dictionary.
class PartitionNumbers {
public:
    /// Gives up, with a count of 0, if the keys are wider than a word or there are more than `limit` partitions.
    PartitionNumbers(Context& context, KeyList keys, std::size_t size, std::size_t limit)
        : encoder_(context, {keys, {}}, size) {
        if (encoder_.word_count > 1) return;
        if (encoder_.highest() < limit) {
            codes_.count = static_cast<std::size_t>(encoder_.highest()) + 1;
            return;
        }
        codes_ = number_tokens(context, size, std::min(limit, most_hashed), [this](Rows rows, Token* tokens) {
            std::array<Word, batch_rows> words;
            encoder_.encode(0, rows, words.data());
            for (std::size_t i = 0; i < rows.count; ++i) tokens[i] = Token::of(words[i]);
        });
    }

    /// Every number is below this. Some may have no rows.
    [[nodiscard]] std::size_t count() const { return codes_.count; }

    /// Calls `visit(batch, numbers)` for the rows of `part`, `batch_rows` at a time.
    void for_each_batch(Interval part, FunctionRef<void(Rows, const Word*)> visit) const {
        std::array<Word, batch_rows> numbers;
        for (std::size_t row = part.first; row < part.last; row += batch_rows) {
            const Rows batch = Rows::run(0, part.last).part(row, batch_rows);
            if (codes_.of_row.empty()) {
                encoder_.encode(0, batch, numbers.data());
            } else {
                gather(codes_.of_row.data(), batch, numbers.data());
            }
            visit(batch, numbers.data());
        }
    }

private:
    /// Beyond this a dictionary leaves the cache, and sorting is quicker.
    static constexpr std::size_t most_hashed = std::size_t{1} << 18;

    KeyEncoder encoder_;
    Codes codes_;
};

}  // namespace mullion::detail
