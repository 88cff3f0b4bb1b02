// A call of a scalar function as that function sees it: its arguments, each brought to the kind of value it asks for.
#pragma once

#include <mullion/sql/expression/casts.hpp>
#include <mullion/sql/scalar/definition.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mullion::detail::sql {

/// As in Spark, text is cast to the number or time that is asked for, and any value to text.
class ScalarCall : public Steps {
public:
    std::string name;
    std::vector<NodeId> arguments;
    const Definition* definition = nullptr;  ///< If the function is the caller's own.
    bool has_keyword = false;                ///< See `Call`.

    [[nodiscard]] std::size_t size() const { return arguments.size(); }
    NodeId operator[](std::size_t i) const { return arguments[i]; }

    /// Refuses argument `i` unless it `holds` that it is `what` the function expects.
    MULLION_COLD void expect(bool holds, std::size_t i, std::string_view what) const {
        if (!holds) graph.fail_type(span, (name + " expects ").append(what), arguments[i]);
    }

    [[nodiscard]] MULLION_COLD NodeId condition(std::size_t i) const {
        expect(is_truth(type(arguments[i])), i, "a condition");
        return arguments[i];
    }

    /// A number of any type.
    [[nodiscard]] MULLION_COLD NodeId number(std::size_t i) const {
        if (in_days(*this, arguments[i])) return counted(*this, arguments[i]);
        const NodeId id = is_untyped(i) ? cast_to(*this, arguments[i], LogicalType::floating()) : arguments[i];
        expect(type(id).is_number(), i, "a number");
        return id;
    }

    /// A signed integer. A fraction is cut off.
    [[nodiscard]] MULLION_COLD NodeId count(std::size_t i) const {
        expect(is_untyped(i) || type(arguments[i]).is_number(), i, "an integer");
        return is_count(type(arguments[i])) ? arguments[i] : cast_to(*this, arguments[i], LogicalType::integer());
    }

    [[nodiscard]] MULLION_COLD NodeId string(std::size_t i) const {
        expect(kind(arguments[i]) != TypeKind::opaque, i, "text");
        return cast_to(*this, arguments[i], LogicalType::text());
    }

    /// A date or a timestamp.
    [[nodiscard]] MULLION_COLD NodeId time(std::size_t i) const {
        const auto* literal = written_as<std::string>(graph[arguments[i]]);
        if (literal != nullptr && !dialect.time_zone && !read_timestamp(*literal).value_or(WrittenTime{}).offset) {
            return cast_to(*this, arguments[i], LogicalType::timestamp(TimeUnit::microsecond));
        }
        if (is_untyped(i)) return cast_to(*this, arguments[i], instant_type(*this));
        expect(is_time_point(type(arguments[i])), i, "a date or a timestamp");
        return arguments[i];
    }

    /// A date: of a timestamp, that on the session's clocks.
    [[nodiscard]] MULLION_COLD NodeId date(std::size_t i) const {
        return cast_to(*this, is_untyped(i) ? arguments[i] : time(i), LogicalType::date());
    }

private:
    [[nodiscard]] bool is_untyped(std::size_t i) const {
        return kind(arguments[i]) == TypeKind::text || kind(arguments[i]) == TypeKind::null;
    }
};

}  // namespace mullion::detail::sql
