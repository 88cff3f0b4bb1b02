// Reads keys, and compares each row's with the next row's, which is how rows are found to be in order already.
#pragma once

#include <mullion/keys/key.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace mullion::detail {

MULLION_NOINLINE MULLION_ENTRY void Key::read(Rows rows, Ordinal* out, Ordinal flip) const {
    const WordsView ordinals = view(rows, out);
    if (ordinals.words == out && ordinals.flip == flip) return;
    vectorised(rows.count, [=](std::size_t i) { out[i] = ordinals[i] ^ flip; });
}

MULLION_ENTRY void compare_texts(const Source<std::string_view>& source, Rows rows, std::int8_t* steps) {
    Uninitialised<std::string_view, batch_rows> room;
    const std::string_view* texts = source.view(rows, room.data());
    for (std::size_t i = 0; i + 1 < rows.count; ++i) {
        const int step = texts[i + 1].compare(texts[i]);
        steps[i] = static_cast<std::int8_t>(int{step > 0} - int{step < 0});
    }
}

/// For each of at most `batch_rows` rows but the last, where `steps[i]` is 0, sets it to 1 if `rows[i + 1]` sorts after
/// `rows[i]` by `keys`, and to -1 if before.
MULLION_NOINLINE inline void compare_neighbours(KeyList keys, Rows rows, std::int8_t* steps) {
    std::array<std::uint8_t, batch_rows> valid;
    std::array<std::int8_t, batch_rows> own;
    std::array<Ordinal, batch_rows> room;
    for (const Key* key : keys) {
        key->presence.mark_values(rows, valid.data());
        if (key->has_ordinals) {
            vectorised(rows.count - 1, [out = own.data(), at = key->view(rows, room.data())](std::size_t i) {
                out[i] = static_cast<std::int8_t>(int{at[i] < at[i + 1]} - int{at[i + 1] < at[i]});
            });
        } else {
            key->compare_values(rows, valid.data(), own.data());
        }
        const auto value_sign = static_cast<std::int8_t>(key->direction.descending ? -1 : 1);
        const auto null_sign = static_cast<std::int8_t>(key->direction.nulls_first ? 1 : -1);
        in_lanes(rows.count - 1, [&](std::size_t i) {
            const int step = (valid[i] & valid[i + 1]) * own[i] * value_sign + (valid[i + 1] - valid[i]) * null_sign;
            steps[i] = static_cast<std::int8_t>(steps[i] | (steps[i] == 0 ? step : 0));
        });
    }
}

}  // namespace mullion::detail
