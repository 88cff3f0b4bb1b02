// Finds where partitions begin in a stream of batches, and checks that it is sorted.
#pragma once

#include <mullion/arrow/batches.hpp>
#include <mullion/arrow/dictionary.hpp>
#include <mullion/column/ordinal.hpp>
#include <mullion/sql/parse/text.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// Each key's direction, and the places of its nulls and NaNs, are learnt from the first rows that show them. Any
/// choice of these is an order, so no partition can come twice unnoticed.
class SortedKeys {
public:
    /// `keys` are places among the fields of `record`.
    SortedKeys(const ArrowField& record, std::vector<std::size_t> keys, Memory* memory)
        : keys_(std::move(keys)), signs_(keys_.size()), memory_(memory) {
        for (const std::size_t key : keys_) record_.children.push_back(record.children[key]);
    }

    /// Takes the stream's next rows, and returns the last of them that is in another partition than the row before it.
    std::optional<std::size_t> last_start(const ArrayData& batch) {
        ArrayData rows{batch.length, batch.offset, 0, {nullptr}, {}, {}, nullptr};
        for (const std::size_t key : keys_) rows.children.push_back(batch.children[key]);

        bool first_starts = false;
        if (last_row_) {
            check_dictionaries(rows);
            first_starts = check({*last_row_, rows.slice(record_.format, 0, 1)}, rows_seen_ - 1).has_value();
        }
        const std::optional<std::size_t> start = check({rows}, rows_seen_);
        last_row_ = rows.slice(record_.format, rows.length - 1, 1);
        rows_seen_ += rows.length;
        return start || !first_starts ? start : 0;
    }

private:
    /// What tells two rows apart. A NaN has a place of its own, since pyarrow sorts it last in either direction.
    enum Cause : std::uint8_t { by_values, by_nan, by_null };

    /// How a row differs from the one before, by the first key in which it does.
    struct Step {
        std::uint32_t key;
        Cause cause;
        std::int8_t sign;  ///< 0 within a partition.
    };

    /// Checks the step to each row but the first, which is the stream's row `first_row`, and returns the last that
    /// moves.
    std::optional<std::size_t> check(std::vector<ArrayData> batches, std::size_t first_row) {
        const Table table = to_table({record_, std::move(batches)});
        Buffer<Step> steps(table.row_count(), Step{}, memory_);
        for (std::uint32_t key = 0; key < keys_.size(); ++key) {
            for (const AnyColumn& part : Access::inside(table).columns[key].values.sort_keys(memory_)) {
                visit_cell(part.type(),
                           [&]<class Cell>(Cell) { compare(*part.source<Cell>(memory_), key, steps.data()); });
            }
        }
        std::optional<std::size_t> last;
        for (std::size_t row = 1; row < steps.size(); ++row) {
            const auto [key, cause, sign] = steps[row];
            if (sign == 0) continue;
            if (std::exchange(signs_[key][cause], sign) == -sign) {
                fail(ErrorCode::invalid_argument, "the stream is not sorted by its keys: row ", first_row + row,
                     " is out of order in ", in_quotes(record_.children[key].name));
            }
            last = row;
        }
        return last;
    }

    /// Fills the steps that earlier keys have left at 0.
    template <class Cell>
    static void compare(const Source<Cell>& source, std::uint32_t key, Step* steps) {
        const auto comparable = [](const Cell& cell) {
            if constexpr (HasOrdinal<Cell>) {
                return to_ordinal(cell);
            } else {
                return cell;
            }
        };
        decltype(comparable(Cell{})) before{};
        bool valid_before = false;
        for_each_cell(source, [&](std::size_t row, const Cell& cell, bool valid) {
            const auto now = comparable(valid ? cell : Cell{});
            if (valid == valid_before && now == before) return;
            if (steps[row].sign == 0) {
                Cause cause = valid == valid_before ? by_values : by_null;
                if constexpr (std::same_as<Cell, double>) {
                    const Ordinal nan = to_ordinal(std::numeric_limits<double>::quiet_NaN());
                    if (cause == by_values && (now == nan || before == nan)) cause = by_nan;
                }
                const bool rises = cause == by_null ? valid : before < now;
                steps[row] = {key, cause, static_cast<std::int8_t>(rises ? 1 : -1)};
            }
            before = now;
            valid_before = valid;
        });
    }

    /// An ordered dictionary sorts by position, which means nothing across batches unless each continues the last.
    void check_dictionaries(const ArrayData& rows) const {
        for (std::size_t key = 0; key < keys_.size(); ++key) {
            const ArrowField& field = record_.children[key];
            if (field.dictionary.empty() || !field.is_ordered()) continue;
            const ArrayData& before = last_row_->children[key].dictionary[0];
            const ArrayData& now = rows.children[key].dictionary[0];
            bool continues = now.length >= before.length;
            if (continues && place_of(field.dictionary[0], before) != place_of(field.dictionary[0], now)) {
                MergedDictionary merged;
                merged.add(field.dictionary[0], before);
                merged.add(field.dictionary[0], now);
                continues =
                    std::equal(merged.positions[0].begin(), merged.positions[0].end(), merged.positions[1].begin());
            }
            if (continues) continue;
            fail(ErrorCode::unsupported, "the key ", in_quotes(field.name),
                 " is an ordered dictionary that changes at row ", rows_seen_,
                 ": a batch may only add entries at its end");
        }
    }

    std::vector<std::size_t> keys_;
    ArrowField record_{"+s"};                        ///< Of the keys alone.
    std::vector<std::array<std::int8_t, 3>> signs_;  ///< For each key and cause; 0 until it is learnt.
    std::optional<ArrayData> last_row_;
    std::size_t rows_seen_ = 0;
    Memory* memory_;
};

}  // namespace mullion::detail::sql
