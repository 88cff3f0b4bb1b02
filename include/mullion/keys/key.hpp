// A partition or order key with its type erased, so that the sort is plain code on integers.
#pragma once

#include <mullion/column/ordinal.hpp>
#include <mullion/column/source.hpp>
#include <mullion/core/context.hpp>
#include <mullion/keys/codes.hpp>
#include <mullion/sort/sort_words.hpp>
#include <mullion/window/order_key.hpp>

#include <cstdint>
#include <span>
#include <string_view>

namespace mullion::detail {

/// Rows are passed at most `batch_rows` at a time.
class Key {
public:
    const Presence& presence;
    const Direction direction;
    const bool has_ordinals;  ///< If not, it has `codes`.

    /// The ascending ordinal of each row: where it lies if possible, or else in `room`. Only for a key that has them.
    [[nodiscard]] virtual WordsView view(Rows /*rows*/, Ordinal* room) const { return {room}; }

    /// Writes the ordinals, exclusive-ored with `flip`.
    void read(Rows rows, Ordinal* out, Ordinal flip = 0) const;

    /// Numbers the first `size` rows of a key whose values have no ordinals, in the values' order if `ordered`.
    [[nodiscard]] virtual Codes codes(Context& /*context*/, std::size_t /*size*/, bool /*ordered*/) const { return {}; }

    /// For such a key, sets `steps[i]` to the sign of the step from `rows[i]` to `rows[i + 1]` wherever both are valid.
    virtual void compare_values(Rows /*rows*/, const std::uint8_t* /*valid*/, std::int8_t* /*steps*/) const {}

    /// The values of a key of text, and null for any other.
    [[nodiscard]] virtual const Source<std::string_view>* texts() const { return nullptr; }

protected:
    Key(const Presence& values, Direction order, bool ordinals = true)
        : presence(values), direction(order), has_ordinals(ordinals) {}
    ~Key() = default;
};

using KeyList = std::span<const Key* const>;

/// The keys of a window.
struct WindowKeys {
    KeyList partition;
    KeyList order;
};

/// `Key::compare_values` for text.
void compare_texts(const Source<std::string_view>& source, Rows rows, std::int8_t* steps);

}  // namespace mullion::detail
