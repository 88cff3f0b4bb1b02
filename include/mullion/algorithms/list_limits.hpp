// The most that the lists of one call may hold in all.
#pragma once

#include <mullion/core/error.hpp>

#include <cstdint>
#include <string_view>

namespace mullion::detail {

inline constexpr std::uint64_t max_list_values = std::uint64_t{1} << 29;
inline constexpr std::uint64_t max_list_bytes = (std::uint64_t{1} << 31) - 1;

/// `name` is that of the function or the column, and `bytes` are those of text.
inline void check_list_size(std::string_view name, std::uint64_t values, std::uint64_t bytes) {
    if (values <= max_list_values && bytes <= max_list_bytes) return;
    const bool too_long = bytes > max_list_bytes;
    fail(ErrorCode::limit_exceeded, name, " would pass the limit of ", too_long ? max_list_bytes : max_list_values,
         too_long ? " bytes" : " values", " in one result. Each row lists its whole frame: give it a narrower one");
}

}  // namespace mullion::detail
