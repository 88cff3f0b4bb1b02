// RANGE offsets that are decimals, or that are measured on a decimal key.
#pragma once

#include <mullion/sql/binding/decimal_offset.hpp>
#include <mullion/table/any_column.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

namespace mullion::detail::sql {

/// The sweep measures in 64 bits. So a decimal key with more digits is sorted by its dense ranks, and each row's offset
/// becomes a number of ranks: with keys 1e30, 2e30 and 5e30, 3e30 PRECEDING is 0, 1 and 1 PRECEDING.
class WideKey {
public:
    static bool is_wide(const AnyColumn& key, Memory* memory) {
        if (key.type().kind != TypeKind::decimal) return false;
        bool wide = false;
        for_each_cell(*key.source<Int128>(memory),
                      [&](std::size_t, Int128 value, bool valid) { wide |= valid && !value.fits<std::int64_t>(); });
        return wide;
    }

    MULLION_COLD WideKey(const AnyColumn& key, Memory* memory)
        : source_(key.source<Int128>(memory)), distinct_(memory) {
        for_each_cell(*source_, [&](std::size_t, Int128 value, bool valid) {
            if (valid) distinct_.push_back(value);
        });
        std::sort(distinct_.begin(), distinct_.end());
        distinct_.truncate(
            static_cast<std::size_t>(std::unique(distinct_.begin(), distinct_.end()) - distinct_.begin()));
    }

    /// How many ranks above or below that of `row` lie within `offset` of its key. If `outermost`, the bound is the
    /// last key within the offset, and otherwise the first that is at least that far.
    [[nodiscard]] Distance ranks(std::size_t row, DecimalOffset offset, bool upward, bool outermost) const {
        if (!offset.whole) return offset.narrowed();
        Int128 own{};
        source_->read(Rows::run(row, 1), &own);
        // Two keys may be more than 2^127 apart, which then wraps to a negative length.
        const auto within = [&](Int128 length) {
            return !length.is_negative() &&
                   (outermost || offset.fraction ? length <= *offset.whole : length < *offset.whole);
        };
        const Int128* place = std::lower_bound(distinct_.begin(), distinct_.end(), own);
        if (place == distinct_.end() || *place != own) return {};  // It lies under a null.
        const auto count =
            upward ? std::partition_point(place, distinct_.end(), [&](Int128 key) { return within(key - own); }) - place
                   : place + 1 - std::partition_point(distinct_.begin(), place + 1, [&](Int128 key) {
                         return !within(own - key);
                     });
        return {static_cast<std::uint64_t>(outermost ? count - 1 : count)};
    }

private:
    SharedSource<Int128> source_;
    Buffer<Int128> distinct_;
};

class DecimalOffsets final : public Offsets {
public:
    /// `key` is null unless the key is wide. The last two are as `WideKey::ranks` takes them.
    DecimalOffsets(SharedSource<Int128> digits, int places, const WideKey* key, bool upward, bool outermost)
        : digits_(std::move(digits)), places_(places), key_(key), upward_(upward), outermost_(outermost) {}

    void read(Rows rows, Distance* out) const override {
        for_each_cell(*digits_, rows, [&](std::size_t i, Int128 digits, bool valid) {
            if (!valid) fail(ErrorCode::invalid_offset, "frame offset is null in row ", rows[i]);
            if (digits.is_negative()) fail(ErrorCode::invalid_offset, "frame offset is negative in row ", rows[i]);
            const DecimalOffset offset = DecimalOffset::of(digits, places_);
            out[i] = key_ != nullptr ? key_->ranks(rows[i], offset, upward_, outermost_) : offset.narrowed();
        });
    }

private:
    SharedSource<Int128> digits_;
    int places_;
    const WideKey* key_;
    bool upward_;
    bool outermost_;
};

}  // namespace mullion::detail::sql
