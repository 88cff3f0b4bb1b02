// A file that calls select, whose compilation is timed.
#include <mullion/sql.hpp>

#include <string_view>

mullion::Table report(const mullion::Table& table, std::string_view text) { return mullion::select(table, text); }
