// Numbers that stand where a function has found no row.
#pragma once

#include <mullion/column/source.hpp>

namespace mullion::detail {

/// There is none, so the result is null.
inline constexpr Row no_row = ~Row{0};

/// It lies outside the partition, so the result is the default of `lag` or `lead`.
inline constexpr Row outside_row = no_row - 1;

}  // namespace mullion::detail
