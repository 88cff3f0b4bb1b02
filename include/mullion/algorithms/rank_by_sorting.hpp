// Finds the items of `RankedValues` with the sort.
#pragma once

#include <mullion/algorithms/ranked_values.hpp>
#include <mullion/keys/key_encoder.hpp>
#include <mullion/sort/sort.hpp>

#include <utility>

namespace mullion::detail {

/// One key with no nulls fills one word, so it needs no pass to find its range.
class OrdinalWords final : public SortWords {
public:
    explicit OrdinalWords(const Key& key) : key_(key) {}

    void encode(std::size_t /*word*/, Rows rows, Word* out) const override {
        key_.read(rows, out, key_.direction.descending ? highest_ordinal : 0);
    }

private:
    const Key& key_;
};

MULLION_NOINLINE MULLION_ENTRY RankedValues::RankedValues(Context& context, const Key& key, bool merge_ties)
    : item_of_row(key.presence.size(), context.scratch()) {
    const std::size_t size = item_of_row.size();
    if (size == 0) return;
    const Key* const only = &key;
    Sorted sorted = key.has_ordinals && !key.presence.nullable()
                        ? sort_rows(context, OrdinalWords(key), size)
                        : sort_rows(context, KeyEncoder(context, {{}, {&only, 1}}, size), size);
    Row items = 0;
    for (std::size_t i = 0; i < size; ++i) {
        const Row row = sorted.places[i];
        sorted.places[items] = row;
        items += !merge_ties || sorted.marks[i] != tied ? 1U : 0U;
        item_of_row[row] = items - 1;
    }
    sorted.places.truncate(items);
    row_of_item = std::move(sorted.places);
}

}  // namespace mullion::detail
