// A frame with its types erased: what the sweep needs to find each row's edges.
#pragma once

#include <mullion/column/source.hpp>
#include <mullion/core/int128.hpp>
#include <mullion/core/time_zone.hpp>
#include <mullion/window/frame.hpp>

#include <array>
#include <cstdint>
#include <optional>

namespace mullion::detail {

/// An offset, never negative. Rows, groups, months and the ticks of an exact key are `whole` and perhaps a `fraction`
/// more; anything from 2^64 up is the largest `whole` and a fraction. A floating-point key uses `real`.
struct Distance {
    std::uint64_t whole = 0;
    bool fraction = false;
    double real = 0;

    bool operator==(const Distance&) const = default;

    /// `count * numerator / denominator` exactly, as when an offset's unit is not the key's. Nothing if `count` is
    /// negative or NaN.
    template <Number T>
    static std::optional<Distance> of(T count, std::uint64_t numerator = 1, std::uint64_t denominator = 1) {
        if (!(count >= T{})) return std::nullopt;
        const double real =
            static_cast<double>(count) * static_cast<double>(numerator) / static_cast<double>(denominator);
        const Distance beyond{~std::uint64_t{0}, true, real};
        if constexpr (Integer<T>) {
            Int128 ticks = Int128::product(static_cast<std::uint64_t>(count), numerator);
            const bool rest = denominator > 1 && ticks.divide(denominator) != 0;
            return ticks.high == 0 ? Distance{ticks.low, rest, real} : beyond;
        } else {
            if (real >= 0x1p64) return beyond;
            const auto ticks = static_cast<std::uint64_t>(real);
            return Distance{ticks, static_cast<double>(ticks) != real, real};
        }
    }
};

/// A different offset for each row.
class Offsets {
public:
    /// Reads at most `batch_rows` rows. A null, negative or NaN offset is an error.
    virtual void read(Rows rows, Distance* out) const = 0;

protected:
    ~Offsets() = default;
};

/// Offsets from a column of numbers or durations, each scaled by `numerator / denominator`.
template <class Cell>
class ColumnOffsets final : public Offsets {
public:
    explicit ColumnOffsets(const Source<Cell>& source, std::uint64_t numerator = 1, std::uint64_t denominator = 1)
        : source_(source), numerator_(numerator), denominator_(denominator) {}

    void read(Rows rows, Distance* out) const override {
        Uninitialised<Cell, batch_rows> room;
        std::array<std::uint8_t, batch_rows> valid;
        const Cell* cells = source_.view(rows, room.data());
        source_.mark_values(rows, valid.data());
        for (std::size_t i = 0; i < rows.count; ++i) {
            if (valid[i] == 0) fail(ErrorCode::invalid_offset, "frame offset is null in row ", rows[i]);
            const auto distance = Distance::of(number_in(cells[i]), numerator_, denominator_);
            if (!distance) fail(ErrorCode::invalid_offset, "frame offset is negative or NaN in row ", rows[i]);
            out[i] = *distance;
        }
    }

private:
    const Source<Cell>& source_;
    std::uint64_t numerator_;
    std::uint64_t denominator_;
};

/// How to do arithmetic on the ordinals of a window's one order key.
enum class Arithmetic { exact, single_precision, double_precision };

template <class Key>
inline constexpr Arithmetic arithmetic_of = std::same_as<NumberIn<Key>, float>   ? Arithmetic::single_precision
                                            : std::floating_point<NumberIn<Key>> ? Arithmetic::double_precision
                                                                                 : Arithmetic::exact;

struct BoundRule {
    BoundKind kind = BoundKind::current_row;
    Distance offset = {};
    const Offsets* offsets = nullptr;  ///< Takes the place of `offset`.
    bool exclusive = false;
    /// Not 0 for a calendar offset: it is then in months or `in_days`, on a signed key with this many ticks in a day.
    std::uint64_t ticks_per_day = 0;
    bool in_days = false;
    TimeZone zone = {};  ///< Whose clocks a calendar offset goes by.
    /// Makes a `current_row` bound stop at the row itself, as in a ROWS frame, and not take in its peers.
    bool this_row = false;
    Distance rest = {};  ///< Ticks to go on by after a calendar offset, as the hours of 1 day and 2 hours.

    bool operator==(const BoundRule&) const = default;

    [[nodiscard]] bool has_offset() const { return kind == BoundKind::preceding || kind == BoundKind::following; }
};

struct RangeEdges;

/// Finds the edges of a RANGE bound with an offset. Only a frame that has one names it, so that a program with none
/// compiles no search and no calendar.
void search_range(const RangeEdges& wanted);

/// By default, SQL's: RANGE from the start of the partition to the current row's last peer.
struct FrameRule {
    Unit unit = Unit::range;
    BoundRule start = {BoundKind::unbounded_preceding};
    BoundRule end = {BoundKind::current_row};
    Exclude exclude = Exclude::no_others;
    Arithmetic arithmetic = Arithmetic::exact;
    void (*search)(const RangeEdges&) = nullptr;  ///< `search_range`, if it is RANGE with an offset.

    bool operator==(const FrameRule&) const = default;

    static FrameRule rows(BoundRule from, BoundRule to) { return {Unit::rows, from, to}; }
    static FrameRule whole_partition() {
        return rows({BoundKind::unbounded_preceding}, {BoundKind::unbounded_following});
    }

    /// The unit in which `bound`, the start or the end, is counted.
    [[nodiscard]] Unit unit_of(const BoundRule& bound) const { return bound.this_row ? Unit::rows : unit; }

    [[nodiscard]] bool same_edges(const FrameRule& other) const {
        return unit == other.unit && start == other.start && end == other.end;
    }

    /// Whether the edges may jump about from one row to the next.
    [[nodiscard]] bool arbitrary() const { return start.offsets != nullptr || end.offsets != nullptr; }

    [[nodiscard]] bool bounded() const {
        return start.kind != BoundKind::unbounded_preceding && end.kind != BoundKind::unbounded_following &&
               !arbitrary();
    }

    /// Whether this is the whole partition in a window with no order, where all rows are peers.
    [[nodiscard]] bool covers_unordered_partition() const {
        const auto open = [&](const BoundRule& bound) {
            return !bound.has_offset() && (bound.kind != BoundKind::current_row || unit_of(bound) != Unit::rows);
        };
        return open(start) && open(end) && exclude == Exclude::no_others;
    }

    /// Reads every offset that comes from a column, so that an error names the first bad row.
    void check_offsets(std::size_t size) const {
        Uninitialised<Distance, batch_rows> room;
        for (const Offsets* offsets : {start.offsets, end.offsets}) {
            for (std::size_t row = 0; offsets != nullptr && row < size; row += batch_rows) {
                offsets->read(Rows::run(0, size).part(row, batch_rows), room.data());
            }
        }
    }
};

}  // namespace mullion::detail
