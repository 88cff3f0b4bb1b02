// Numbers distinct values by first appearance: a few by dictionaries, and many by sorting their hashes.
#pragma once

#include <mullion/keys/codes.hpp>
#include <mullion/keys/dictionary.hpp>
#include <mullion/sort/sort.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <utility>

namespace mullion::detail {

MULLION_NOINLINE inline void number_rows(Dictionary& dictionary, Interval rows, ReadBytes read, Row* out) {
    BytesRoom room;
    for (std::size_t at = 0; at < rows.size(); at += batch_rows) {
        const Rows batch = Rows::run(rows.first, rows.size()).part(at, batch_rows);
        dictionary.number(read(batch, room), batch.count, out + at);
    }
}

/// How many distinct values there seem to be, by the repeats among 64 runs of rows. Among `n` rows drawn from `d`
/// values, about `n * n / (2 * d)` repeat an earlier one.
MULLION_COLD inline std::size_t guess_distinct(Context& context, std::size_t size, ReadBytes read) {
    const std::size_t runs = std::min<std::size_t>(size, 64);
    const std::size_t length = divide_up(context.tuning.cached_rows, 4 * runs);
    Dictionary sample(context.scratch());
    Buffer<Row> numbers(length, context.scratch());
    for (std::size_t run = 0; run < runs; ++run)
        number_rows(sample, {size / runs * run, size / runs * run + length}, read, numbers.data());
    const std::size_t rows = runs * length;
    const std::size_t repeats = rows - sample.size();
    if (2 * repeats > rows) return sample.size();
    return repeats == 0 ? size : std::min(size, rows * rows / (2 * repeats));
}

/// Each thread numbers a share of the rows, and the first one's dictionary then takes in the others.
MULLION_COLD inline Codes number_by_dictionaries(Context& context, std::size_t size, ReadBytes read) {
    const std::size_t shares = context.threads_for(size);
    Codes codes{Buffer<Row>(size, context.scratch())};
    Buffer<Dictionary> found(context.scratch());
    found.reserve(shares);
    while (found.size() < shares)
        found.push_back(Dictionary(shares > 1 ? context.shared_scratch() : context.scratch()));
    context.for_each_task(shares, size, [&](Context&, std::size_t i) {
        const Interval share = share_of(size, shares, i);
        number_rows(found[i], share, read, &codes.of_row[share.first]);
    });
    if (shares > 1) {
        Buffer<Buffer<Row>> united(shares, context.scratch());
        for (std::size_t i = 1; i < shares; ++i) united[i] = found[0].take_in(found[i]);
        context.for_each_task(shares - 1, size, [&](Context& worker, std::size_t i) {
            translate(worker, codes, share_of(size, shares, i + 1), united[i + 1]);
        });
    }
    codes.count = found[0].size();
    return codes;
}

class HashWords final : public SortWords {
public:
    explicit HashWords(ReadBytes read) : read_(read) {}

    void encode(std::size_t /*word*/, Rows rows, Word* out) const override {
        BytesRoom room;
        std::array<Token, batch_rows> tokens;
        Token::of(read_(rows, room), rows.count, tokens.data());
        for (std::size_t i = 0; i < rows.count; ++i) out[i] = tokens[i].hash();
    }

private:
    ReadBytes read_;
};

/// For each row, the first one with the same hash.
MULLION_COLD inline Buffer<Row> first_of_each_hash(Context& context, std::size_t size, ReadBytes read) {
    const Sorted sorted = sort_places(context, HashWords(read), size, context.scratch());
    Buffer<Row> firsts(size, context.scratch());
    context.for_each_share(size, size, [&](Context&, Interval part) {
        for (std::size_t row = part.first; row < part.last; ++row) firsts[row] = static_cast<Row>(row);
    });
    context.for_each_share(size, size, [&](Context&, Interval part) {
        // Each run of ties belongs to the part in which it begins.
        for (std::size_t at = part.first; at < part.last; ++at) {
            if (sorted.marks[at] == tied) continue;
            for (const std::size_t first = at; at + 1 < size && sorted.marks[at + 1] == tied; ++at)
                firsts[sorted.tiles.row_at(sorted.places[at + 1])] = sorted.tiles.row_at(sorted.places[first]);
        }
    });
    return firsts;
}

/// Whether the value of each row in `part` is that of its entry in `firsts`.
MULLION_NOINLINE inline bool repeat_their_firsts(const Buffer<Row>& firsts, Interval part, ReadBytes read) {
    std::array<std::array<Row, batch_rows>, 2> rows;
    std::array<BytesRoom, 2> rooms;
    for (std::size_t row = part.first; row < part.last;) {
        std::size_t count = 0;
        for (; row < part.last && count < batch_rows; ++row) {
            rows[0][count] = static_cast<Row>(row);
            rows[1][count] = firsts[row];
            count += firsts[row] != row ? 1U : 0U;
        }
        const std::string_view* own = read(Rows::listed(rows[0].data(), count), rooms[0]);
        const std::string_view* first = read(Rows::listed(rows[1].data(), count), rooms[1]);
        for (std::size_t i = 0; i < count; ++i) prefetch_far(first[i].data());
        if (!std::equal(own, own + count, first)) return false;
    }
    return true;
}

/// Its cost does not depend on the threads or on how many values there are. Fails if two of them share a hash.
MULLION_COLD inline Codes number_by_sorting(Context& context, std::size_t size, ReadBytes read) {
    const Buffer<Row> firsts = first_of_each_hash(context, size, read);
    const std::size_t shares = context.threads_for(size);
    Buffer<std::size_t> starts(shares, context.scratch());
    std::atomic<bool> collided{false};
    context.for_each_task(shares, size, [&](Context&, std::size_t i) {
        const Interval share = share_of(size, shares, i);
        if (!repeat_their_firsts(firsts, share, read)) collided = true;
        std::size_t count = 0;
        for (std::size_t row = share.first; row < share.last; ++row) count += firsts[row] == row ? 1U : 0U;
        starts[i] = count;
    });
    if (collided) return {};

    Codes codes{Buffer<Row>(size, context.scratch())};
    for (std::size_t& start : starts) codes.count += std::exchange(start, codes.count);
    context.for_each_task(shares, size, [&](Context&, std::size_t i) {
        const Interval share = share_of(size, shares, i);
        for (std::size_t row = share.first, next = starts[i]; row < share.last;
             next += firsts[row] == row ? 1U : 0U, ++row)
            codes.of_row[row] = static_cast<Row>(next);
    });
    context.for_each_share(size, size, [&](Context&, Interval part) {
        for (std::size_t row = part.first; row < part.last; ++row) {
            if (firsts[row] != row) codes.of_row[row] = codes.of_row[firsts[row]];
        }
    });
    return codes;
}

MULLION_COLD MULLION_ENTRY Codes number_values(Context& context, std::size_t size, std::size_t limit, ReadBytes read) {
    Codes codes;
    if (!fits_cache(context, size)) {
        const std::size_t guess = guess_distinct(context, size, read);
        if (guess > limit) return {};
        // Dictionaries must stay near the cache, and the one thread that unites them must have little to do.
        if (guess > 8 * context.tuning.cached_rows || guess * (context.threads_for(size) - 1) > size / 8)
            codes = number_by_sorting(context, size, read);
    }
    if (codes.count == 0) codes = number_by_dictionaries(context, size, read);
    return codes.count <= limit ? std::move(codes) : Codes();
}

}  // namespace mullion::detail
