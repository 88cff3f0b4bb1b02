// A partition or order key with its type erased, so that the sort is plain code on integers.
#pragma once

#include <mullion/column/ordinal.hpp>
#include <mullion/column/source.hpp>
#include <mullion/core/context.hpp>
#include <mullion/window/order_key.hpp>

#include <array>
#include <cstdint>
#include <span>

namespace mullion::detail {

/// A key's distinct values numbered from 0. A null row has any of the numbers.
struct Codes {
    Buffer<Row> of_row;
    std::size_t count = 0;
};

/// Rows are passed at most `batch_rows` at a time.
class Key {
public:
    const Presence& presence;
    const Direction direction;
    const bool has_ordinals;  ///< If not, it has `codes`.

    /// Writes the ascending ordinal of each row. Only for a key that has them.
    virtual void read(Rows /*rows*/, Ordinal* /*out*/) const {}

    /// Numbers the first `size` rows of a key whose values have no ordinals, in the values' order if `ordered`.
    [[nodiscard]] virtual Codes codes(Context& /*context*/, std::size_t /*size*/, bool /*ordered*/) const { return {}; }

    /// Where `steps[i]` is 0, sets it to 1 if `rows[i + 1]` sorts after `rows[i]`, and to -1 if before.
    MULLION_NOINLINE void compare_neighbours(Rows rows, std::int8_t* steps) const {
        std::array<std::uint8_t, batch_rows> valid;
        std::array<std::int8_t, batch_rows> own;
        const std::size_t count = rows.count - 1;
        presence.mark_values(rows, valid.data());
        compare_values(rows, valid.data(), own.data());
        const auto value_sign = static_cast<std::int8_t>(direction.descending ? -1 : 1);
        const auto null_sign = static_cast<std::int8_t>(direction.nulls_first ? 1 : -1);
        in_lanes(count, [&](std::size_t i) {
            const int step = (valid[i] & valid[i + 1]) * own[i] * value_sign + (valid[i + 1] - valid[i]) * null_sign;
            steps[i] = static_cast<std::int8_t>(steps[i] | (steps[i] == 0 ? step : 0));
        });
    }

protected:
    Key(const Presence& values, Direction order, bool ordinals = true)
        : presence(values), direction(order), has_ordinals(ordinals) {}
    ~Key() = default;

    /// Sets `steps[i]` to the sign of the step from `rows[i]` to `rows[i + 1]`, wherever both are valid.
    virtual void compare_values(Rows rows, const std::uint8_t* /*valid*/, std::int8_t* steps) const {
        std::array<Ordinal, batch_rows> ordinals;
        read(rows, ordinals.data());
        vectorised(rows.count - 1, [steps, at = ordinals.data()](std::size_t i) {
            steps[i] = static_cast<std::int8_t>(int{at[i] < at[i + 1]} - int{at[i + 1] < at[i]});
        });
    }
};

using KeyList = std::span<const Key* const>;

/// The keys of a window.
struct WindowKeys {
    KeyList partition;
    KeyList order;
};

/// Compares each of at most `batch_rows` rows with the next by `keys`, as `Key::compare_neighbours` does.
inline void compare_neighbours(KeyList keys, Rows rows, std::int8_t* steps) {
    for (const Key* key : keys) key->compare_neighbours(rows, steps);
}

}  // namespace mullion::detail
