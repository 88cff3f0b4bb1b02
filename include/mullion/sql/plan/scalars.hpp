// Adds literals and scalar operations to the graph: checks their types, picks their kernels and folds constants.
#pragma once

#include <mullion/core/context.hpp>
#include <mullion/sql/parse/literal_parser.hpp>
#include <mullion/sql/plan/graph.hpp>
#include <mullion/sql/scalar/arithmetic.hpp>
#include <mullion/sql/scalar/cast.hpp>
#include <mullion/sql/scalar/comparison.hpp>
#include <mullion/sql/scalar/constant.hpp>
#include <mullion/sql/scalar/time_arithmetic.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace mullion::detail::sql {

/// The literal that a node was written as, if it is a `T`.
template <class T>
const T* written_as(const Node& node) {
    return node.literal ? std::get_if<T>(&*node.literal) : nullptr;
}

/// The months of an interval literal. They have no fixed length, so such a node is opaque and no column can hold it.
inline std::int64_t months_of(const Node& node) {
    const auto* time = written_as<TimeLiteral>(node);
    return time != nullptr ? time->value.months : 0;
}

inline bool is_truth(const LogicalType& type) { return type.kind == TypeKind::boolean || type.kind == TypeKind::null; }

class Scalars {
public:
    explicit Scalars(Graph& graph) : graph_(graph) {}

    NodeId literal(const Literal& value, Span span) {
        const AnyColumn row = std::visit([&](const auto& alternative) { return row_of(alternative, span); }, value);
        Node node{.type = row.type(), .span = span, .values = row, .literal = value, .constant = true};
        if (months_of(node) != 0) node.type = LogicalType::opaque("interval of months");
        std::string signature = "literal " + node.type.name() + " ";
        return graph_.intern(signature.append(graph_.query()[span]), std::move(node));
    }

    MULLION_COLD NodeId operation(Operator op, NodeId left, NodeId right, Span span) {
        if (op == Operator::is_null) return step({null_test(), op, left, left}, span);
        if (op >= Operator::logical_and) {
            for (const NodeId id : {left, right}) {
                if (!is_truth(type(id))) graph_.fail_type(span, "AND, OR and NOT expect a condition", id);
            }
            return step({logic(op), op, left, right}, span);
        }
        return is_comparison(op) ? compare(op, left, right, span) : calculate(op, left, right, span);
    }

    /// A literal as it reads beside a value of type `other`: text as a time, and a number exactly beside a decimal.
    MULLION_COLD NodeId adapted(NodeId id, const LogicalType& other) {
        using Kind = TimeLiteral::Kind;
        const Span span = graph_[id].span;
        if (const auto* text = written_as<std::string>(graph_[id]); text != nullptr && other.is_temporal()) {
            Kind kind = other.kind == TypeKind::time ? Kind::time_of_day : Kind::interval;
            if (is_instant(other))
                kind = other.kind == TypeKind::date && text->size() <= 10 ? Kind::date : Kind::timestamp;
            return literal(read_time(graph_.query(), span, *text, kind), span);
        }
        const auto* number = written_as<Numeral>(graph_[id]);
        if (number == nullptr || number->integer || (other.kind != TypeKind::decimal && !other.is_integer())) return id;
        const auto exact = decimal_constant(*number);
        return exact ? fixed("exact " + std::to_string(id), *exact, span) : id;
    }

    /// The node as `to`, which is a `common_type` of its own.
    NodeId converted(NodeId id, const LogicalType& to) {
        if (type(id).kind == TypeKind::null) return fixed("null " + to.name(), null_column(1, to), graph_[id].span);
        if (type(id).decoded() == to) return id;
        std::optional<Kernel> conversion = cast(type(id), to);
        return conversion ? step({*std::move(conversion), std::nullopt, id, id}, graph_[id].span) : id;
    }

    /// Whether the node is a constant that `to` holds as it is.
    bool fits(NodeId id, const LogicalType& to) {
        const Node& node = graph_[id];
        if (!node.constant || !node.values || !common_type(to, node.type)) return false;
        const std::optional<Kernel> conversion = cast(node.type, to);
        return conversion && conversion->run(*node.values, *node.values, context_).failed.empty();
    }

    NodeId integer(std::int64_t value, Span span) {
        return fixed("integer " + std::to_string(value), constant(value, LogicalType::integer()), span);
    }

    NodeId zero_or_one(NodeId truth) {
        const auto count = [](bool x, bool) { return std::int64_t{x ? 1 : 0}; };
        return step({kernel<std::int64_t, bool>(LogicalType::integer(), count), std::nullopt, truth, truth},
                    graph_[truth].span);
    }

    /// The digits of a decimal, as an integer.
    NodeId digits(NodeId id) {
        if (type(id).kind != TypeKind::decimal) return id;
        const auto narrow = [](Int128 x, Int128) { return narrowed<std::int64_t>(x); };
        return step({kernel<std::int64_t, Int128>(LogicalType::integer(), narrow), std::nullopt, id, id},
                    graph_[id].span);
    }

private:
    /// A copy, since the graph's nodes move as it grows.
    [[nodiscard]] LogicalType type(NodeId id) const { return graph_[id].type; }

    static AnyColumn row_of(std::monostate /*null*/, Span /*span*/) { return null_column(1); }
    static AnyColumn row_of(bool truth, Span /*span*/) { return constant(truth, LogicalType::boolean()); }
    static AnyColumn row_of(const Numeral& number, Span /*span*/) { return number_constant(number); }
    static AnyColumn row_of(const std::string& text, Span /*span*/) {
        return constant(std::string_view{text}, LogicalType::text());
    }
    [[nodiscard]] AnyColumn row_of(const TimeLiteral& time, Span span) const {
        if (auto row = time_constant(time)) return *std::move(row);
        graph_.query().fail(ErrorCode::overflow, span, printable(graph_.query()[span]), " overflows 64 bits");
    }

    NodeId fixed(std::string signature, const AnyColumn& row, Span span) {
        return graph_.intern(std::move(signature), {.type = row.type(), .span = span, .values = row, .constant = true});
    }

    MULLION_COLD NodeId step(Step next, Span span) {
        const Node& left = graph_[next.left];
        const Node& right = graph_[next.right];
        std::string signature = (next.op ? std::to_string(static_cast<int>(*next.op)) : "other") + " " +
                                std::to_string(next.left) + " " + std::to_string(next.right) + " " +
                                next.kernel.type.name();
        if (left.constant && right.constant && left.values && right.values) {
            const Computed folded = next.kernel.run(*left.values, *right.values, context_);
            if (!folded.failed.empty()) fail_step(graph_.query(), span, next, "");
            return fixed(std::move(signature), folded.values, span);
        }
        Node node{.type = next.kernel.type, .span = span, .windowed = left.windowed || right.windowed};
        node.step = std::move(next);
        return graph_.intern(std::move(signature), std::move(node));
    }

    /// The type that an operand counts as: a bare NULL takes that of the other.
    [[nodiscard]] LogicalType type_beside(NodeId id, NodeId other) const {
        if (type(id).kind != TypeKind::null) return type(id);
        return type(other).kind != TypeKind::null ? type(other) : LogicalType::integer();
    }

    NodeId compare(Operator op, NodeId left, NodeId right, Span span) {
        const NodeId a = adapted(left, type(right));
        const NodeId b = adapted(right, type(left));
        std::optional<Kernel> found = comparison(op, type_beside(a, b), type_beside(b, a));
        if (!found) fail_operands(span, "expected values that can be compared", left, right);
        return step({*std::move(found), op, a, b}, span);
    }

    MULLION_COLD NodeId calculate(Operator op, NodeId left, NodeId right, Span span) {
        const bool commutes = op == Operator::add || op == Operator::multiply;
        const bool adds = op == Operator::add || op == Operator::subtract;
        const auto is_point = [](const LogicalType& t) { return t.is_temporal() && t.kind != TypeKind::duration; };
        if (commutes && (is_point(type(right)) || (type(right).is_temporal() && type(left).is_number()))) {
            std::swap(left, right);
        }
        if (adds && type(left).is_temporal()) right = adapted_operand(right, type(left));
        if (adds && is_instant(type(left)) && months_of(graph_[right]) != 0) return add_months(op, left, right, span);

        const LogicalType a = type_beside(left, right);
        LogicalType b = type_beside(right, left);
        if (op == Operator::add && is_point(a) && type(right).kind == TypeKind::null) b = LogicalType::duration(a.unit);
        std::optional<Kernel> found;
        if (a.is_number() && b.is_number()) found = number_arithmetic(op, a, b);
        if (a.is_temporal()) found = time_arithmetic(op, a, b);
        if (!found) fail_operands(span, "expected numbers, or times that this arithmetic applies to", left, right);
        return step({*std::move(found), op, left, right}, span);
    }

    /// Text that is added to or taken from a time: an interval if it reads as one, and else a time of that type.
    NodeId adapted_operand(NodeId id, const LogicalType& time) {
        const auto* text = written_as<std::string>(graph_[id]);
        const bool is_interval = text != nullptr && TimeReader{*text}.interval();
        return adapted(id, is_interval ? LogicalType::duration(time.unit) : time);
    }

    /// The months first, and then the rest of the interval.
    MULLION_COLD NodeId add_months(Operator op, NodeId time, NodeId interval, Span span) {
        const NodeId months = integer(months_of(graph_[interval]), span);
        const NodeId count = op == Operator::add ? months : calculate(Operator::negate, months, months, span);
        const NodeId moved = step({month_sum(type(time)), std::nullopt, time, count}, span);
        const std::optional<AnyColumn> rest = graph_[interval].values;
        if (!rest || value_of<std::int64_t>(*rest) == 0) return moved;
        return calculate(op, moved, fixed("rest " + std::to_string(interval), *rest, span), span);
    }

    [[noreturn]] void fail_operands(Span span, std::string_view expectation, NodeId left, NodeId right) const {
        if (left == right) graph_.fail_type(span, expectation, left);
        const bool opaque = type(left).kind == TypeKind::opaque || type(right).kind == TypeKind::opaque;
        graph_.query().fail(opaque ? ErrorCode::unsupported : ErrorCode::type_mismatch, span, expectation,
                            ", but found ", graph_.describe(left), " and ", graph_.describe(right));
    }

    Graph& graph_;
    Options options_{.memory = plan_memory()};
    Context context_{options_};
};

}  // namespace mullion::detail::sql
