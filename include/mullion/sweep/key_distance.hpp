// How far apart two rows of a slab are.
#pragma once

#include <mullion/sweep/frame_rule.hpp>
#include <mullion/sweep/slab.hpp>

#include <cmath>
#include <optional>

namespace mullion::detail {

/// By the one order key if its arithmetic is given, and otherwise in rows.
class KeyDistance {
public:
    KeyDistance(Slab& slab, std::optional<Arithmetic> arithmetic)
        : key_(arithmetic ? &slab.order_values() : nullptr), exact_(arithmetic == Arithmetic::exact) {}

    [[nodiscard]] bool has_key(std::size_t position) const {
        return key_ == nullptr || key_->valid.empty() || key_->valid[position] != 0;
    }

    /// For two rows that have keys. Exact keys are subtracted before they are rounded.
    [[nodiscard]] double between(std::size_t earlier, std::size_t later) const {
        if (key_ == nullptr) return static_cast<double>(later - earlier);
        const Ordinal steps = key_->ordinals[later] - key_->ordinals[earlier];
        if (exact_ || steps == 0) return static_cast<double>(steps);
        return std::abs(to_double(key_->ascending(later)) - to_double(key_->ascending(earlier)));
    }

private:
    const OrderValues* key_;
    bool exact_;
};

}  // namespace mullion::detail
