// SQL on an Arrow stream that need not fit in memory. It comes with sql.hpp and arrow.hpp together.
#pragma once

#include <mullion/arrow/abi.hpp>
#include <mullion/core/options.hpp>
#include <mullion/sql/dialect.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace mullion {

/// `select` on a stream that is sorted by the columns `keys`, each ascending or descending, with its nulls first or
/// last. `out` reads from `in` as its own consumer pulls, and holds one partition and one batch.
///
/// A statement that is bad, or whose answer could depend on rows of two partitions, raises an `Error` at once: `in` is
/// then released and `out` untouched. Any later error, such as a row out of order, fails `out` with its message. `out`
/// keeps copies of the arguments, but the memory resource and the time zone must outlive it.
void select_stream(ArrowArrayStream* in, const std::vector<std::string>& keys, std::string_view text,
                   ArrowArrayStream* out, const Options& options = {}, const Dialect& dialect = {});

}  // namespace mullion
