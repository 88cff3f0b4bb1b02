// The first rows of each partition: prune the rows that cannot be among them, and sort only the rest.
#pragma once

#include <mullion/keys/partition_numbers.hpp>
#include <mullion/partition/ties.hpp>
#include <mullion/sort/sort.hpp>

#include <algorithm>
#include <array>
#include <string_view>

namespace mullion::detail {

/// For each partition, a value that none of its top rows is above. It tightens each time `2 * n` have been offered.
template <class Value>
class Cutoffs {
public:
    Cutoffs() = default;

    /// No value is above `highest`.
    Cutoffs(std::size_t partitions, std::size_t n, bool distinct, Value highest, Memory* memory)
        : n_(n),
          distinct_(distinct),
          cutoffs_(partitions, highest, memory),
          counts_(partitions, 0, memory),
          best_(partitions * 2 * n, memory) {}

    [[nodiscard]] bool rules_out(std::size_t partition, const Value& value) const {
        return cutoffs_[partition] < value;
    }

    void offer(std::size_t partition, const Value& value) {
        Value* best = &best_[partition * 2 * n_];
        best[counts_[partition]++] = value;
        if (counts_[partition] < 2 * n_) return;
        std::sort(best, best + 2 * n_);
        const std::size_t count = distinct_ ? static_cast<std::size_t>(std::unique(best, best + 2 * n_) - best) : n_;
        if (count >= n_) cutoffs_[partition] = best[n_ - 1];
        counts_[partition] = static_cast<Row>(std::min(count, n_));
    }

    /// Rules out what `other` does too.
    void tighten(const Cutoffs& other) {
        for (std::size_t i = 0; i < cutoffs_.size(); ++i) cutoffs_[i] = std::min(cutoffs_[i], other.cutoffs_[i]);
    }

private:
    std::size_t n_ = 0;
    bool distinct_ = false;
    Buffer<Value> cutoffs_;
    Buffer<Row> counts_;
    Buffer<Value> best_;
};

/// The rows, ascending, whose values the cut-offs of their partitions do not rule out.
template <class Value>
Buffer<Row> within_cutoffs(Context& context, const PartitionNumbers& partitions, std::size_t size, std::size_t n,
                           Ties ties, Value highest, FunctionRef<void(Rows, Value*)> read) {
    struct Candidate {
        Value value;
        Row row, partition;
    };
    struct Share {
        Cutoffs<Value> cutoffs;
        Buffer<Candidate> kept;

        void drop_beaten(const Cutoffs<Value>& by) {
            std::size_t left = 0;
            for (const Candidate& candidate : kept) {
                kept[left] = candidate;
                left += by.rules_out(candidate.partition, candidate.value) ? 0U : 1U;
            }
            kept.truncate(left);
        }
    };
    const std::size_t count = context.threads_for(size);
    Memory* memory = count > 1 ? context.shared_scratch() : context.scratch();
    Buffer<Share> shares(count, context.scratch());
    context.for_each_task(count, size, [&](Context&, std::size_t index) {
        Share own{{partitions.count(), n, ties == Ties::dense, highest, memory}, Buffer<Candidate>(memory)};
        // Where the best rows come last, as the latest do in a log, every row is a candidate for a while.
        std::size_t room = batch_rows + 4 * n * partitions.count();
        partitions.for_each_batch(share_of(size, count, index), [&](Rows batch, const Word* numbers) {
            Uninitialised<Value, batch_rows> values;
            read(batch, values.data());
            for (std::size_t i = 0; i < batch.count; ++i) {
                const auto partition = static_cast<Row>(numbers[i]);
                const Value& value = values.data()[i];
                if (own.cutoffs.rules_out(partition, value)) continue;
                own.kept.push_back({value, static_cast<Row>(batch.first + i), partition});
                own.cutoffs.offer(partition, value);
            }
            if (own.kept.size() <= room) return;
            own.drop_beaten(own.cutoffs);
            room = std::max(room, 2 * own.kept.size());
        });
        shares[index] = std::move(own);
    });

    for (std::size_t index = 1; index < count; ++index) shares[0].cutoffs.tighten(shares[index].cutoffs);
    context.for_each_task(count, size,
                          [&](Context&, std::size_t index) { shares[index].drop_beaten(shares[0].cutoffs); });
    Buffer<Row> rows(context.scratch());
    for (const Share& share : shares) {
        for (const Candidate& candidate : share.kept) rows.push_back(candidate.row);
    }
    return rows;
}

/// A text or a null, which compares as it sorts.
struct SortedText {
    enum Tier : std::uint8_t { early_null, ascending, descending, late_null };

    std::string_view text;
    Tier tier;

    bool operator==(const SortedText&) const = default;
    bool operator<(const SortedText& other) const {
        if (tier != other.tier) return tier < other.tier;
        return tier == descending ? other.text < text : text < other.text;
    }

    static void read(const Source<std::string_view>& source, Direction direction, Rows rows, SortedText* out) {
        Uninitialised<std::string_view, batch_rows> room;
        std::array<std::uint8_t, batch_rows> valid;
        const std::string_view* texts = source.view(rows, room.data());
        source.mark_values(rows, valid.data());
        const Tier of_text = direction.descending ? descending : ascending;
        const Tier of_null = direction.nulls_first ? early_null : late_null;
        for (std::size_t i = 0; i < rows.count; ++i) out[i] = {texts[i], valid[i] != 0 ? of_text : of_null};
    }
};

/// The rows, ascending, that the first order keys do not rule out; or none if pruning would not pay.
inline Buffer<Row> top_candidates(Context& context, WindowKeys keys, std::size_t size, std::size_t n, Ties ties) {
    const std::size_t shares = context.threads_for(size);
    if (!context.tuning.shortcuts || n > size / (4 * shares)) return {};
    const PartitionNumbers partitions(context, keys.partition, size, size / (4 * shares * n));
    if (partitions.count() == 0) return {};

    // To encode a text key is to sort it, so it is compared as it is, or left out.
    const auto text = std::ranges::find_if(keys.order, [](const Key* key) { return key->texts() != nullptr; });
    if (text != keys.order.end() && text == keys.order.begin()) {
        return within_cutoffs<SortedText>(
            context, partitions, size, n, ties, {{}, SortedText::late_null},
            [key = *text](Rows rows, SortedText* out) { SortedText::read(*key->texts(), key->direction, rows, out); });
    }
    const KeyEncoder order(context, {{}, {keys.order.begin(), text}}, size);
    return within_cutoffs<Word>(context, partitions, size, n, ties, ~Word{0},
                                [&](Rows rows, Word* out) { order.encode(0, rows, out); });
}

/// An order key of text, of which only some rows are given codes.
class SomeTexts final : public Key {
public:
    SomeTexts(const Key& all, Rows rows) : Key(all.presence, all.direction, false), picked_(*all.texts(), rows) {}

    [[nodiscard]] Codes codes(Context& context, std::size_t size, bool /*ordered*/) const override {
        const Codes some = rank_texts(context, picked_, picked_.size());
        Codes spread{Buffer<Row>(size, context.scratch()), some.count};
        for (std::size_t i = 0; i < picked_.size(); ++i) spread.of_row[picked_.picks[i]] = some.of_row[i];
        return spread;
    }

private:
    /// A null reads as empty text. The key's own presence tells them apart.
    struct Picked final : Source<std::string_view> {
        Picked(const Source<std::string_view>& source, Rows rows) : all(source), picks(rows) {}

        [[nodiscard]] std::size_t size() const override { return picks.count; }
        [[nodiscard]] bool nullable() const override { return false; }
        void clear_nulls(Rows /*rows*/, std::uint8_t* /*mask*/) const override {}

        void read(Rows rows, std::string_view* out) const override {
            std::array<Row, batch_rows> list;
            for (std::size_t done = 0; done < rows.count; done += batch_rows) {
                const Rows part = rows.part(done, batch_rows);
                gather(picks.list, part, list.data());
                all.read(Rows::listed(list.data(), part.count), out + done);
            }
        }

        const Source<std::string_view>& all;
        Rows picks;
    };

    Picked picked_;
};

/// Sorts the listed rows alone. A partition key is numbered over all rows, since which are listed depends on the
/// threads and the order of the partitions must not.
inline Sorted sort_candidates(Context& context, WindowKeys keys, std::size_t size, Rows rows) {
    Buffer<SomeTexts> texts(context.scratch());
    Buffer<const Key*> order(context.scratch());
    texts.reserve(keys.order.size());
    for (const Key* key : keys.order) {
        if (key->texts() != nullptr) texts.push_back(SomeTexts(*key, rows));
        order.push_back(key->texts() != nullptr ? &texts[texts.size() - 1] : key);
    }
    const KeyEncoder words(context, {keys.partition, {order.data(), order.size()}}, size, rows);
    return sort_rows(context, SomeWords(words, rows.list), rows.count);
}

MULLION_ENTRY Buffer<std::size_t> top_rows(Context& context, WindowKeys keys, std::size_t size, std::int64_t n,
                                           Ties ties) {
    if (n < 0) fail(ErrorCode::invalid_argument, "n of top_n is ", n, ", but must be 0 or more");
    Buffer<std::size_t> top(context.results());
    if (n == 0 || size == 0) return top;
    const auto limit = static_cast<std::size_t>(std::min(n, std::int64_t{max_rows}));
    const Buffer<Row> candidates = top_candidates(context, keys, size, limit, ties);
    const Rows rows = candidates.empty() ? Rows::run(0, size) : Rows::listed(candidates.data(), candidates.size());
    const Sorted sorted = candidates.empty() ? sort_rows(context, KeyEncoder(context, keys, size), size)
                                             : sort_candidates(context, keys, size, rows);

    for (std::size_t i = 0, start = 0, rank = 0; i < rows.count; ++i) {
        if (sorted.marks[i] == new_partition) {
            start = i;
            rank = 0;
        }
        if (ties == Ties::cut || sorted.marks[i] != tied) rank = ties == Ties::dense ? rank + 1 : i - start + 1;
        if (rank <= limit) top.push_back(rows[sorted.places[i]]);
    }
    return top;
}

}  // namespace mullion::detail
