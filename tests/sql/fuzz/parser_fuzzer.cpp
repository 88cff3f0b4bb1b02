// A libFuzzer target: any bytes either parse into a well-formed tree or raise ml::Error.
#include <mullion/sql/parser.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <variant>

namespace sql = mullion::detail::sql;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const sql::Query query = sql::parse(sql::QueryText{{reinterpret_cast<const char*>(data), size}});
        for (sql::ExpressionId id = 0; id < query.expressions.size(); ++id) {
            const auto& [form, span] = query.expressions[id];
            if (span.begin >= span.end || span.end > size) std::abort();
            const auto* operation = std::get_if<sql::Operation>(&form);
            if (operation != nullptr && (operation->left >= id || operation->right >= id)) std::abort();
        }
    } catch (const mullion::Error& error) {
        if (std::string_view{error.what()}.find('\n') != std::string_view::npos) std::abort();
    }
    return 0;
}
