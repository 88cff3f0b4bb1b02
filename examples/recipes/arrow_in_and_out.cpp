// How do I compute on data that another library holds in Arrow, and hand the result back?
//
// In SQL:
//     *, sum(units) over (partition by line order by shift) as so_far
#include <mullion/arrow.hpp>
#include <mullion/show.hpp>

#include <iostream>
#include <optional>
#include <string>
#include <vector>

namespace ml = mullion;

/// Stands for any producer of an Arrow C stream: Arrow C++, DuckDB, Polars, nanoarrow, an ADBC driver.
ArrowArrayStream produce() {
    const std::vector<std::string> line{"east", "west", "east", "west", "east"};
    const std::vector shift{1, 1, 2, 2, 3};
    const std::vector<std::optional<int>> units{40, 35, std::nullopt, 50, 45};
    ArrowArrayStream stream;
    ml::export_arrow(ml::Table().add("line", line).add("shift", shift).add("units", units), &stream);
    return stream;
}

int main() {
    // The table takes the stream over, and reads the producer's buffers where they lie.
    ArrowArrayStream input = produce();
    ml::Table table = ml::import_arrow(&input);
    std::cout << ml::show(table);

    // A program that knows its columns copies them out by type. One that does not passes the table to ml::select.
    const auto line = table.column<std::string>("line");
    const auto shift = table.column<int>("shift");
    const auto units = table.column<int>("units");
    table.add("so_far", ml::evaluate(ml::partition_by(line).order_by(shift), ml::sum(units)));

    // Whoever receives the stream releases it. Here that is mullion again.
    ArrowArrayStream output;
    ml::export_arrow(table, &output);
    std::cout << "\nWhat the consumer receives\n" << ml::show(ml::import_arrow(&output));
}
