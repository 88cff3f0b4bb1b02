// Runs one kernel on whole columns.
#pragma once

#include <mullion/core/context.hpp>
#include <mullion/sql/scalar/kernel.hpp>

#include <optional>
#include <vector>

namespace mullion::detail::sql {

/// The columns are its operands, and of one length. Nothing if a row fails.
std::optional<AnyColumn> apply(const Kernel& kernel, const std::vector<AnyColumn>& columns, Context& context);

}  // namespace mullion::detail::sql
