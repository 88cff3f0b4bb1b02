// How far apart two rows of a slab are.
#pragma once

#include <mullion/sweep/range_rule.hpp>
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

    /// For two rows that have keys.
    [[nodiscard]] double between(std::size_t earlier, std::size_t later) const {
        if (key_ == nullptr) return static_cast<double>(later - earlier);
        return key_distance(key_->ordinals[earlier], key_->ordinals[later], exact_, key_->direction.descending);
    }

    /// How far from `earlier` to `later` the row `middle` lies, from 0 to 1, even where their distance overflows.
    [[nodiscard]] double share(std::size_t earlier, std::size_t middle, std::size_t later) const {
        const double gone = between(earlier, middle);
        const double whole = between(earlier, later);
        if (gone == 0 || std::isfinite(whole)) return gone == 0 ? 0 : gone / whole;
        const auto half = [&](std::size_t position) { return to_double(key_->ascending(position)) / 2; };
        if (std::isinf(half(earlier)) || between(middle, later) == 0) return 1;
        return (half(middle) - half(earlier)) / (half(later) - half(earlier));
    }

private:
    const OrderValues* key_;
    bool exact_;
};

}  // namespace mullion::detail
