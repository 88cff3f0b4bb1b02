// Stretches of consecutive rows in Arrow arrays.
#pragma once

#include <mullion/arrow/array.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace mullion::detail {

/// `count` rows of `array` from row `first`; or without an array, `count` nulls.
struct ArrowRun {
    const ArrayData* array;
    std::size_t first;
    std::size_t count;
};

using ArrowRuns = std::vector<ArrowRun>;

/// Appends `run`, joining it to the last where it continues that.
inline void append_run(ArrowRuns& runs, ArrowRun run) {
    if (!runs.empty() && runs.back().array == run.array &&
        (run.array == nullptr || runs.back().first + runs.back().count == run.first)) {
        runs.back().count += run.count;
    } else {
        runs.push_back(run);
    }
}

inline std::size_t rows_in(const ArrowRuns& runs) {
    std::size_t rows = 0;
    for (const ArrowRun& run : runs) rows += run.count;
    return rows;
}

/// Copies `count` bits from bit `first` of `from` to bit `at` of `to`.
inline void copy_bits(const std::uint8_t* from, std::size_t first, std::size_t count, std::uint8_t* to,
                      std::size_t at) {
    for (const std::size_t end = first + count; first < end;) {
        // A whole byte is read from two, so the second must be among the rows too.
        const bool whole_byte = at % 8 == 0 && end - first > 8;
        if (whole_byte) {
            to[at / 8] = static_cast<std::uint8_t>((from[first / 8] | from[first / 8 + 1] << 8) >> first % 8);
        } else {
            set_bit(to, at, test_bit(from, first));
        }
        first += whole_byte ? 8 : 1;
        at += whole_byte ? 8 : 1;
    }
}

}  // namespace mullion::detail
