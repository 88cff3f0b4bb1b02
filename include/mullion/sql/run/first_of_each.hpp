// Finds the first row with each value of some keys, without a sort.
#pragma once

#include <mullion/keys/partition_numbers.hpp>
#include <mullion/table/sources.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace mullion::detail::sql {

/// Present in just those rows, among the ones where `filter`, if there is one, is. Null if the values are too many.
MULLION_NOINLINE inline std::shared_ptr<const Presence> first_of_each(Context& context, KeyList keys, std::size_t size,
                                                                      const Presence* filter) {
    const auto firsts = std::make_shared<Buffer<std::uint8_t>>(size / 8 + 1, std::uint8_t{0}, context.results());
    if (size > 0) {
        const PartitionNumbers values(context, keys, size, 8 * std::min<std::size_t>(size, max_rows / 8));
        if (values.count() == 0) return nullptr;
        Buffer<std::uint8_t> seen(values.count() / 8 + 1, 0, context.scratch());
        std::size_t unseen = values.count();
        const auto mark_firsts = [&](Rows batch, const Word* numbers) {
            std::array<std::uint8_t, batch_rows> counted;
            mark_complete({filter}, batch, counted.data());
            for (std::size_t i = 0; i < batch.count; ++i) {
                const auto value = static_cast<std::size_t>(numbers[i]);
                if (test_bit(seen.data(), value) || counted[i] == 0) continue;
                set_bit(seen.data(), value, true);
                set_bit(firsts->data(), batch.first + i, true);
                --unseen;
            }
        };
        for (std::size_t row = 0; row < size && unseen > 0; row += batch_rows)
            values.for_each_batch({row, std::min(size, row + batch_rows)}, mark_firsts);
    }
    return std::make_shared<ArraySource<bool>>(nullptr, size, Validity{firsts->data(), 0}, firsts);
}

}  // namespace mullion::detail::sql
