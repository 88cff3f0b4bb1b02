// Turns each select of a statement into stages, clause by clause.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/binding/binding.hpp>
#include <mullion/sql/binding/expression_binder.hpp>
#include <mullion/sql/binding/grouping.hpp>
#include <mullion/sql/parse/statement.hpp>
#include <mullion/sql/scalar/constant.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace mullion::detail::sql {

/// The select list is bound first, so that every other clause can use its aliases. The stages then follow in the order
/// that SQL gives the clauses.
class SelectBinder {
    using Prefer = ExpressionBinder::Prefer;

public:
    SelectBinder(Binding& binding, const Statement& statement, std::size_t index)
        : binding_(binding),
          graph_(binding.bound.graph),
          statement_(statement),
          select_(statement.selects[index]),
          is_last_(index + 1 == statement.selects.size()),
          binder_(binding, statement, index) {}

    MULLION_COLD void bind() && {
        for (const SelectItem& item : select_.items) add_outputs(item);
        const Pick where = filter("WHERE", select_.where, Prefer::column);
        bind_group_keys();
        const Pick having = filter("HAVING", select_.having, Prefer::key_then_alias);
        const Pick qualify = filter("QUALIFY", select_.qualify, grouped() ? Prefer::key_then_alias : Prefer::column);
        const Pick order = bind_order();

        if (where.condition) {
            binder_.refuse_window({*where.condition, where.span}, "WHERE", "write QUALIFY, or use a subquery");
            binder_.refuse_aggregate({*where.condition, where.span}, "WHERE", "write HAVING");
        }
        if (having.condition) binder_.refuse_window({*having.condition, having.span}, "HAVING", "write QUALIFY");
        add(where);
        if (grouped()) group({&having, &qualify, &order});
        add(having);
        for (WindowCall& call : binder_.windows) binding_.bound.stages.back().windows.push_back(std::move(call));
        add(qualify);
        if (select_.distinct) keep_distinct(order);
        add(order);

        for (const NamedWindow& named : select_.windows) binder_.check(named.window);
        for (std::size_t i = 0; is_last_ && i < outputs_.size(); ++i) {
            outputs_[i].node = binding_.scalars.storable(outputs_[i].node, spans_[i]);
        }
        binding_.bound.outputs = std::move(outputs_);
    }

private:
    [[nodiscard]] bool grouped() const {
        return !select_.group_by.empty() || select_.group_by_all || select_.having || !binder_.aggregates.empty();
    }

    void add(const Pick& pick) {
        if (pick.kind != Pick::Kind::all) binding_.pick(pick);
    }

    MULLION_COLD void add_outputs(const SelectItem& item) {
        Span span = item.star.span;
        if (item.expression) {
            const Use given = binder_.bind(*item.expression);
            const auto* column = std::get_if<Name>(&statement_.expressions[*item.expression].form);
            span = given.span;
            outputs_.push_back({item.alias          ? item.alias->text
                                : column != nullptr ? binder_.scope.spelling(*column)
                                                    : std::string{graph_.query()[span]},
                                given.node});
            if (item.alias) binder_.scope.add_alias(*item.alias, given.node);
            binding_.named(given.node);
            binder_.may_be_repeated(*item.expression);
        } else {
            binder_.scope.expand(item, outputs_);
        }
        if (!is_last_) binding_.expand(outputs_.size() - spans_.size(), span);
        spans_.resize(outputs_.size(), span);
    }

    MULLION_COLD Pick filter(std::string_view clause, std::optional<ExpressionId> condition, Prefer prefer) {
        if (!condition) return {};
        const auto [node, span] = binder_.bind(*condition, prefer);
        if (!is_truth(graph_[node].type)) graph_.fail_type(span, std::string{clause} + " expects a condition", node);
        return {Pick::Kind::filter, clause, span, node};
    }

    [[nodiscard]] std::optional<std::int64_t> constant_integer(NodeId id) const {
        const Node& node = graph_[id];
        const bool fits = node.constant && node.values && node.type.is_integer() && node.type.cell() == CellKind::int64;
        return fits ? value_of<std::int64_t>(*node.values) : std::nullopt;
    }

    /// A key of GROUP BY or ORDER BY, where an integer literal counts the outputs from 1.
    MULLION_COLD Use key(std::string_view clause, ExpressionId id, Prefer prefer) {
        Use given = binder_.bind(id, prefer);
        const bool literal = std::holds_alternative<Literal>(statement_.expressions[id].form);
        if (const auto ordinal = literal ? constant_integer(given.node) : std::nullopt) {
            if (*ordinal < 1 || std::cmp_greater(*ordinal, outputs_.size())) {
                graph_.query().fail(ErrorCode::out_of_range, given.span, clause,
                                    " expects a column's place, from 1 to ", std::to_string(outputs_.size()),
                                    ", but found ", std::to_string(*ordinal));
            }
            given.node = outputs_[static_cast<std::size_t>(*ordinal - 1)].node;
        }
        return comparable(clause, given);
    }

    [[nodiscard]] Use comparable(std::string_view clause, Use given) const {
        const LogicalType& type = graph_[given.node].type;
        if (type.kind == TypeKind::opaque && (type.layout != TypeLayout::list || !graph_[given.node].name.empty())) {
            graph_.fail_type(given.span, std::string{clause} + " expects values that can be compared", given.node);
        }
        return given;
    }

    MULLION_COLD void bind_group_keys() {
        for (const ExpressionId id : select_.group_by) {
            const Use given = key("GROUP BY", id, Prefer::column);
            binder_.refuse_window(given, "GROUP BY", ExpressionBinder::by_subquery);
            binder_.refuse_aggregate(given, "GROUP BY", ExpressionBinder::by_subquery);
            binder_.group_keys.push_back(given.node);
            binder_.may_be_repeated(id);
        }
        std::optional<NodeId> fixed;  // A constant splits no group, but as the only key it makes none of no rows.
        for (std::size_t i = 0; select_.group_by_all && i < outputs_.size(); ++i) {
            const NodeId id = outputs_[i].node;
            if (graph_[id].constant) fixed = binding_.scalars.integer(0, spans_[i]);
            if (graph_[id].constant || binder_.reads_window(id) || binder_.reads_aggregate(id)) continue;
            binder_.group_keys.push_back(comparable("GROUP BY", {id, spans_[i]}).node);
        }
        if (fixed && binder_.group_keys.empty()) binder_.group_keys.push_back(*fixed);
    }

    /// DuckDB's and Spark's `ORDER BY ALL`, unless something has that name.
    [[nodiscard]] bool orders_by_all() {
        if (select_.order_by.size() != 1) return false;
        const Expression& only = statement_.expressions[select_.order_by.front().key];
        const auto* name = std::get_if<Name>(&only.form);
        return name != nullptr && same_word(graph_.query()[only.span], "ALL") && !binder_.scope.alias(*name) &&
               !binder_.scope.column(*name);
    }

    MULLION_COLD Pick bind_order() {
        if (select_.order_by.empty() && !select_.limit && !select_.offset) return {};
        Pick order{Pick::Kind::ordered, select_.order_by.empty() ? "LIMIT or OFFSET" : "ORDER BY"};
        const bool by_all = orders_by_all();
        for (SortKey written : select_.order_by) {
            order.span = statement_.expressions[written.key].span;
            for (std::size_t i = 0; i < (by_all ? outputs_.size() : 1); ++i) {
                written.key = by_all ? comparable("ORDER BY", {outputs_[i].node, spans_[i]}).node
                                     : key("ORDER BY", written.key, Prefer::alias).node;
                order.keys.order.push_back(written);
            }
        }
        if (select_.limit) order.count = row_count("LIMIT", *select_.limit, order);
        if (select_.offset) order.offset = row_count("OFFSET", *select_.offset, order);
        return order;
    }

    MULLION_COLD std::size_t row_count(std::string_view clause, ExpressionId id, Pick& order) {
        const auto [node, span] = binder_.bind(id);
        const std::optional<std::int64_t> count = constant_integer(binding_.scalars.whole(node));
        if (!count) graph_.fail_type(span, std::string{clause} + " expects a constant integer", node);
        if (*count < 0) {
            graph_.query().fail(ErrorCode::invalid_argument, span, clause, " expects 0 or more, but found ",
                                std::to_string(*count));
        }
        if (order.keys.order.empty()) order.span = span;
        return static_cast<std::size_t>(std::min(*count, std::int64_t{max_rows}));
    }

    static void add_reads(const Pick& pick, std::vector<Use>& reads) {
        if (pick.condition) reads.push_back({*pick.condition, pick.span});
        for (const SortKey& key : pick.keys.order) reads.push_back({key.key, pick.span});
    }

    MULLION_COLD void group(std::initializer_list<const Pick*> later) {
        std::vector<Use> reads;
        reads.reserve(outputs_.size());
        for (std::size_t i = 0; i < outputs_.size(); ++i) reads.push_back({outputs_[i].node, spans_[i]});
        for (const Pick* pick : later) add_reads(*pick, reads);
        std::vector<NodeId> settled = binder_.group_keys;
        for (const WindowCall& call : binder_.aggregates) settled.push_back(call.result);
        for (const WindowCall& call : binder_.windows) {
            settled.push_back(call.result);
            for (const NodeId id : inputs_of(call)) reads.push_back({id, graph_[call.result].span});
        }
        require_settled(binding_, binder_.scope, reads, std::move(settled),
                        " differs within a group: add it to GROUP BY, or put it in an aggregate such as any_value");
        const Span span = select_.group_by.empty() ? first_span() : statement_.expressions[select_.group_by[0]].span;
        add_groups(binding_, span, binder_.group_keys, std::move(binder_.aggregates));
    }

    MULLION_COLD void keep_distinct(const Pick& order) {
        std::vector<NodeId> keys;
        keys.reserve(outputs_.size());
        for (std::size_t i = 0; i < outputs_.size(); ++i) {
            keys.push_back(comparable("DISTINCT", {outputs_[i].node, spans_[i]}).node);
        }
        std::vector<Use> reads;
        add_reads(order, reads);
        require_settled(binding_, binder_.scope, reads, keys,
                        " is not selected, so DISTINCT rows cannot be ordered by it");
        binding_.pick({Pick::Kind::firsts, "DISTINCT", first_span(), {}, {keys, {}}});
    }

    [[nodiscard]] Span first_span() const { return spans_.empty() ? Span{} : spans_.front(); }

    Binding& binding_;
    Graph& graph_;
    const Statement& statement_;
    const Select& select_;
    bool is_last_;
    ExpressionBinder binder_;
    std::vector<NamedNode> outputs_;
    std::vector<Span> spans_;  // Of each output.
};

MULLION_COLD inline BoundStatement bind_statement(const TableData& table, QueryText text, const Statement& statement,
                                                  const Dialect& dialect) {
    Binding binding(table, text, dialect, statement.expressions.size());
    for (std::size_t i = 0; i < statement.selects.size(); ++i) SelectBinder(binding, statement, i).bind();
    binding.bound.has_from = statement.selects.back().from.has_value();
    return std::move(binding.bound);
}

}  // namespace mullion::detail::sql
