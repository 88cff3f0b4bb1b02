// What a program calls with an Arrow stream.
#pragma once

#include <mullion/arrow/abi.hpp>
#include <mullion/table/table.hpp>

namespace mullion {

/// Reads a stream of record batches to its end. The stream is released, on an error too, and each batch once the last
/// table or export that uses it is gone. No value is copied or read, so a type that cannot be computed on is refused
/// only when something tries to.
[[nodiscard]] Table import_arrow(ArrowArrayStream* stream);

/// Fills `out` with a stream of the table's rows, for the caller to release; on an error `out` is untouched. The stream
/// and its batches may outlive the table, its containers and any memory resource, and be released on any thread: they
/// share imported columns and results that are on the heap, and copy the rest.
void export_arrow(const Table& table, ArrowArrayStream* out);

}  // namespace mullion
