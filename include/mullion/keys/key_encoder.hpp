// Packs a window's keys into as few words as their ranges allow.
#pragma once

#include <mullion/keys/key.hpp>
#include <mullion/sort/sort_words.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <utility>

namespace mullion::detail {

/// Gets the last key back from a word that holds all of it, as an ordinal that rises in window order.
struct KeyDecoder {
    Word bits = 0;
    int shift = 0;
    Ordinal base = 0;

    Ordinal operator()(Word word) const { return ((word & bits) << shift) + base; }
};

/// A guess, from a sample, saves a pass over the keys. Whoever asks for one must encode every row's first word, and
/// then call `correct`.
enum class Ranges : bool { exact, guessed };

/// Each key takes one bit if it has nulls, then the bits of its distance from its first value in sort order. These
/// fields are laid end to end, and cut where a word is full.
class KeyEncoder final : public SortWords {
public:
    /// For all of a table's `size` rows, of which there is at least one.
    MULLION_COLD KeyEncoder(Context& context, WindowKeys keys, std::size_t size, Ranges ranges = Ranges::exact)
        : columns_(context.scratch()), fields_(context.scratch()) {
        add_columns(context, keys, size);
        if (ranges == Ranges::exact || !guess(context, size)) survey(context, 0, Rows::run(0, size));
    }

    /// For `rows` alone, which it reads to find the ranges.
    KeyEncoder(Context& context, WindowKeys keys, std::size_t size, Rows rows)
        : columns_(context.scratch()), fields_(context.scratch()) {
        add_keys(context, keys, size, rows);
    }

    /// Puts `keys` after those that it has, whose ranges must be exact.
    void add_keys(Context& context, WindowKeys keys, std::size_t size, Rows rows) {
        const std::size_t first = columns_.size();
        add_columns(context, keys, size);
        survey(context, first, rows);
    }

    [[nodiscard]] bool missed() const override { return missed_.load(std::memory_order_relaxed); }

    /// Whether a guess has missed. If so it makes the ranges exact, and all must be encoded again.
    MULLION_COLD bool correct(Context& context, std::size_t size) {
        if (!missed_.exchange(false)) return false;
        survey(context, 0, Rows::run(0, size));
        return true;
    }

    [[nodiscard]] KeyDecoder decoder() const { return decoder_; }

    [[nodiscard]] Word highest() const override {
        Word word = 0;
        for (const Field& field : fields_) {
            if (field.word == 0) word = append(word, field.width) | field.highest;
        }
        return word;
    }

    [[nodiscard]] Word partition_bits(std::size_t word) const override {
        Word bits = 0;
        for (const Field& field : fields_) {
            if (field.word == word) bits = append(bits, field.width) | (field.partitions ? mask(field.width) : 0);
        }
        return bits;
    }

    void encode(std::size_t word, Rows rows, Word* out) const override {
        std::array<Word, batch_rows> values;
        if (fields_.empty()) std::fill_n(out, rows.count, Word{0});
        bool is_first = true;  // The first field works in place.
        for (const Field& field : fields_) {
            if (field.word != word) continue;
            WordsView in = columns_[field.column].view(rows, field.null_flag, is_first ? out : values.data());
            in.flip ^= field.flip;
            append_field(field, in, rows.count, std::exchange(is_first, false), out);
        }
    }

private:
    struct Survey {
        Extent extent;
        bool has_nulls = false;

        void add(const Survey& other) {
            extent.add(other.extent);
            has_nulls |= other.has_nulls;
        }
    };

    struct KeyColumn {
        const Key* key;
        bool partitions;
        Codes codes;
        Survey found = {};

        /// Each row's ordinal, or if `null_flag`, 1 for a value and 0 for a null.
        MULLION_NOINLINE WordsView view(Rows rows, bool null_flag, Word* room) const {
            WordsView ordinals{room};
            if (null_flag) {
                std::fill_n(room, rows.count, Word{1});
            } else if (codes.count > 0) {
                gather(codes.of_row.data(), rows, room);
            } else {
                ordinals = key->view(rows, room);
            }
            if (!found.has_nulls) return ordinals;
            std::array<std::uint8_t, batch_rows> valid;
            key->presence.mark_values(rows, valid.data());
            const Word fill = null_flag ? 0 : found.extent.low;
            for (std::size_t i = 0; i < rows.count; ++i) room[i] = fill ^ ((ordinals[i] ^ fill) & (0 - Word{valid[i]}));
            return {room};
        }
    };

    /// The `width` bits `((ordinal ^ flip) - base) >> drop`.
    struct Field {
        std::size_t column;
        bool partitions;
        bool null_flag;
        Word flip;
        Word base;
        Word highest;
        int drop;
        int width = 0;
        std::size_t word = 0;
    };

    static Word mask(int width) { return ~Word{0} >> (64 - width); }
    static Word append(Word word, int width) { return word << (width - 1) << 1; }

    void append_field(const Field& field, WordsView in, std::size_t count, bool is_first, Word* out) const {
        const Word base = field.base;
        const Word bits = mask(field.width);
        const int drop = field.drop;
        if (is_first && !guessed_)
            return vectorised(count, [=](std::size_t i) { out[i] = (in[i] - base) >> drop & bits; });

        const Word earlier = is_first ? 0 : ~Word{0};
        const Word span = field.highest << drop;
        const Word outside = vectorised_or(count, [=, width = field.width](std::size_t i) {
            const Word distance = in[i] - base;
            out[i] = (out[i] << width & earlier) | (distance >> drop & bits);
            return distance | (span - distance);
        });
        // Out of range, one of the two is negative. Nor may a bit that the field drops differ from the sample's.
        if (guessed_ && (outside & (top_bit | ~(~Word{0} << drop))) != 0) missed_ = true;
    }

    MULLION_COLD void add_columns(Context& context, WindowKeys keys, std::size_t size) {
        columns_.reserve(columns_.size() + keys.partition.size() + keys.order.size());
        for (const Key* key : keys.partition)
            columns_.push_back(KeyColumn{key, true, key->codes(context, size, false)});
        for (const Key* key : keys.order) columns_.push_back(KeyColumn{key, false, key->codes(context, size, true)});
    }

    /// Reads the keys from number `first` a batch at a time, all together, since they may be fields of the same
    /// structs.
    MULLION_COLD void survey(Context& context, std::size_t first, Rows rows) {
        const std::size_t keys = columns_.size() - first;
        const std::size_t shares = context.threads_for(rows.count);
        Buffer<Survey> found(shares * keys, Survey(), context.scratch());
        context.for_each_task(shares, rows.count, [&](Context&, std::size_t i) {
            const Interval share = share_of(rows.count, shares, i);
            for (std::size_t at = share.first; at < share.last; at += batch_rows) {
                const Rows batch = rows.part(at, std::min(batch_rows, share.last - at));
                for (std::size_t key = 0; key < keys; ++key)
                    found[i * keys + key].add(survey(columns_[first + key], batch));
            }
        });
        for (std::size_t i = found.size(); i-- > keys;) found[i - keys].add(found[i]);
        for (std::size_t key = 0; key < keys; ++key) columns_[first + key].found = found[key];
        lay_out();
        guessed_ = false;
    }

    /// Takes the ranges from a sample, and returns whether it could: the keys must have no nulls and fit one word.
    MULLION_COLD bool guess(Context& context, std::size_t size) {
        const std::size_t step = std::min(batch_rows, context.tuning.bucket_rows);
        Buffer<Row> room(8 * step, context.scratch());
        const Rows sample = sample_rows(size, room.size(), room.data());
        for (KeyColumn& column : columns_) {
            if (column.key->presence.nullable()) return false;
            Extent& all = column.found.extent;
            Extent inner{0, ~Word{0}};  // What every part of the sample covers.
            for (std::size_t at = 0; at < sample.count; at += step) {
                const Extent part = survey(column, sample.part(at, step)).extent;
                all.add(part);
                inner = {std::max(inner.low, part.low), std::min(inner.high, part.high)};
            }
            if (all.varying() == 0) return false;
            // The further the whole sample reaches beyond its parts, the further the table will beyond the sample.
            const Word kept = ~Word{0} << std::countr_zero(all.varying());
            const Word margin = (inner.low - all.low) + (all.high - inner.high);
            all.low -= std::min(margin, all.low & kept);
            all.high += std::min(margin, ~all.high & kept);
            if (all.high - all.low >= top_bit) return false;
        }
        lay_out();
        return guessed_ = word_count == 1;
    }

    static MULLION_NOINLINE Survey survey(const KeyColumn& column, Rows batch) {
        const bool nullable = column.key->presence.nullable();
        if (column.codes.count > 0 && !nullable) return {{0, column.codes.count - 1, ~Word{0}, 0}};
        std::array<Word, batch_rows> values;
        const WordsView ordinals = column.view(batch, false, values.data());
        if (!nullable) return {extent_of(ordinals, batch.count)};
        std::array<std::uint8_t, batch_rows> valid;
        column.key->presence.mark_values(batch, valid.data());
        std::size_t count = 0;
        for (std::size_t i = 0; i < batch.count; count += valid[i++]) values[count] = ordinals[i];
        return {extent_of({values.data()}, count), count < batch.count};
    }

    MULLION_COLD void lay_out() {
        fields_.truncate(0);
        fields_.reserve(3 * columns_.size());
        word_count = 1;
        free_bits_ = 64;
        for (std::size_t index = 0; index < columns_.size(); ++index) add_key(index);
    }

    void add_key(std::size_t index) {
        const Key& key = *columns_[index].key;
        const bool partitions = columns_[index].partitions;
        const Survey& all = columns_[index].found;
        if (all.has_nulls) add_field({index, partitions, true, key.direction.nulls_first ? Word{0} : Word{1}, 0, 1, 0});
        const Word flip = key.direction.descending ? ~Word{0} : 0;
        decoder_ = {0, 0, key.direction.descending ? ~all.extent.high : all.extent.low};
        if (all.extent.varying() == 0) return;
        decoder_.shift = std::countr_zero(all.extent.varying());
        const Word highest = (all.extent.high - all.extent.low) >> decoder_.shift;
        decoder_.bits = mask(static_cast<int>(std::bit_width(highest)));
        add_field({index, partitions, false, flip, decoder_.base, highest, decoder_.shift});
    }

    void add_field(Field field) {
        for (int left = static_cast<int>(std::bit_width(field.highest)); left > 0;) {
            if (free_bits_ == 0) {
                ++word_count;
                free_bits_ = 64;
            }
            Field part = field;
            part.word = word_count - 1;
            part.width = std::min(left, free_bits_);
            left -= part.width;
            free_bits_ -= part.width;
            part.drop += left;
            part.highest >>= left;
            fields_.push_back(part);
        }
    }

    Buffer<KeyColumn> columns_;
    Buffer<Field> fields_;
    int free_bits_ = 64;
    KeyDecoder decoder_;
    bool guessed_ = false;
    mutable std::atomic<bool> missed_{false};
};

}  // namespace mullion::detail
