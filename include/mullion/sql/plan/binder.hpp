// Turns a parsed query into a plan for one table.
#pragma once

#include <mullion/sql/expression/scalars.hpp>
#include <mullion/sql/plan/call_binder.hpp>
#include <mullion/sql/plan/names.hpp>
#include <mullion/sql/plan/plan.hpp>
#include <mullion/sql/scalar/row_numbers.hpp>
#include <mullion/table/table.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace mullion::detail::sql {

inline std::vector<ExpressionId> expressions_in(const WindowClause& window) {
    std::vector<ExpressionId> all = window.partition_by;
    for (const SortKey& key : window.order_by) all.push_back(key.key);
    if (window.frame && window.frame->start.offset) all.push_back(*window.frame->start.offset);
    if (window.frame && window.frame->end.offset) all.push_back(*window.frame->end.offset);
    return all;
}

class Binder {
public:
    Binder(const TableData& table, QueryText text, const Query& query)
        : table_(table), text_(text), query_(query), windows_(text, query.windows), uses_(query.expressions.size()) {
        for (std::size_t i = 0; i < table.columns.size(); ++i) columns_.add(table.columns[i].name, i);
    }

    MULLION_COLD Plan bind() && {
        for (const SelectItem& item : query_.items) {
            if (item.expression) {
                add_output(*item.expression, item.alias);
            } else {
                add_all_columns(item.except);
            }
        }
        if (query_.qualify) {
            const Use condition = bind(*query_.qualify);
            if (!is_truth(plan_.graph[condition.node].type)) {
                plan_.graph.fail_type(condition.span, "QUALIFY expects a condition", condition.node);
            }
            plan_.qualify = condition.node;
        }
        for (const NamedWindow& named : query_.windows)
            bind_inside_call(expressions_in(windows_.resolve(named.window)));
        return std::move(plan_);
    }

private:
    MULLION_COLD void add_output(ExpressionId id, const std::optional<Name>& alias) {
        auto [node, span] = bind(id);
        std::string name{text_[span]};
        if (const auto* written = std::get_if<Name>(&query_.expressions[id].form)) {
            const auto index = columns_.find(text_, *written);
            name = index ? table_.columns[*index].name : written->text;
        }
        if (alias) aliases_.add(alias->text, node);
        if (months_of(plan_.graph[node]) != 0)
            plan_.graph.fail_type(span, "expected a value that a column can hold", node);
        const LogicalType& type = plan_.graph[node].type;
        if (type.kind == TypeKind::duration && type.unit == TimeUnit::day) {  // Arrow has no such unit.
            node = scalars_.converted(node, LogicalType::duration(TimeUnit::second));
        }
        plan_.outputs.push_back({alias ? alias->text : name, node});
    }

    MULLION_COLD void add_all_columns(const std::vector<Name>& except) {
        std::vector<bool> left_out(table_.columns.size());
        for (const Name& name : except) {
            const auto index = columns_.find(text_, name);
            if (!index) fail_unknown(name);
            left_out[*index] = true;
        }
        for (std::size_t i = 0; i < left_out.size(); ++i) {
            if (!left_out[i]) plan_.outputs.push_back({table_.columns[i].name, column(i)});
        }
    }

    /// Walks with a stack of its own, since a long chain such as `a + b + ...` is as deep as it is long.
    MULLION_COLD Use bind(ExpressionId root) {
        std::vector<ExpressionId> pending{root};
        Use last = uses_[root].value_or(Use{});
        while (!pending.empty()) {
            const ExpressionId id = pending.back();
            const auto& [form, span] = query_.expressions[id];
            if (uses_[id]) {
                pending.pop_back();
            } else if (const auto* operation = std::get_if<Operation>(&form)) {
                const std::optional<Use> left = uses_[operation->left];
                const std::optional<Use> right = uses_[operation->right];
                if (left && right) {
                    uses_[id] = last = {scalars_.operation(operation->op, left->node, right->node, span), span};
                } else {
                    pending.push_back(left ? operation->right : operation->left);
                }
            } else if (const auto* literal = std::get_if<Literal>(&form)) {
                uses_[id] = last = {scalars_.literal(*literal, span), span};
            } else if (const auto* name = std::get_if<Name>(&form)) {
                uses_[id] = last = {named(*name), span};
            } else {
                uses_[id] = last = {call(std::get<Call>(form), span), span};
            }
        }
        return last;
    }

    NodeId column(std::size_t index, Span span = {}) {
        const auto& [name, values] = table_.columns[index];
        return plan_.graph.intern("column " + std::to_string(index),
                                  {.type = values.type(), .span = span, .name = name, .values = values});
    }

    MULLION_COLD NodeId named(const Name& name) {
        if (const auto index = columns_.find(text_, name)) return column(*index, name.span);
        if (const auto alias = aliases_.find(text_, name)) {
            if (inside_call_ && plan_.graph[*alias].windowed) fail_nested(name.span);
            return *alias;
        }
        if (!same_word(name.text, "input_order")) fail_unknown(name);
        const LogicalType type = LogicalType::integer();
        const AnyColumn numbers = column_of<std::int64_t>(std::make_shared<RowNumbers>(table_.rows), type);
        return plan_.graph.intern("input_order", {.type = type, .span = name.span, .values = numbers});
    }

    void bind_inside_call(const std::vector<ExpressionId>& expressions) {
        inside_call_ = true;
        for (const ExpressionId id : expressions) bind(id);
        inside_call_ = false;
    }

    MULLION_COLD NodeId call(const Call& written, Span span) {
        CallBinder binder(plan_.graph, scalars_, uses_, written, span);
        if (!written.over)
            text_.fail(ErrorCode::syntax, {span.end, span.end}, "expected OVER after ", printable(text_[span]));
        if (inside_call_) fail_nested(span);
        const WindowClause window = windows_.resolve(*written.over);
        bind_inside_call(expressions_in(written));
        bind_inside_call(expressions_in(window));

        WindowCall bound = binder.bind(window);
        const std::size_t known = plan_.graph.size();
        const Node node{.type = result_type(plan_.graph, bound), .span = span, .windowed = true};
        const NodeId result = bound.result = plan_.graph.intern(signature(bound), node);
        if (result == known) plan_.calls.push_back(std::move(bound));
        return result;
    }

    [[noreturn]] void fail_nested(Span span) const {
        text_.fail(ErrorCode::syntax, span, "window calls cannot be nested: select ", printable(text_[span]),
                   " first, then select again from that result");
    }

    [[noreturn]] void fail_unknown(const Name& name) const {
        std::vector<std::string_view> known = columns_.all();
        known.insert(known.end(), aliases_.all().begin(), aliases_.all().end());
        text_.fail(ErrorCode::unknown_name, name.span, "unknown column ", in_quotes(name.text),
                   text_[name.span].starts_with('"') ? " (text goes in single quotes)" : "",
                   nearest_hint(name.text, known));
    }

    const TableData& table_;
    QueryText text_;
    const Query& query_;
    NamedWindows windows_;
    Names columns_;
    Names aliases_;
    std::vector<std::optional<Use>> uses_;
    Plan plan_{Graph{text_}};
    Scalars scalars_{plan_.graph};
    bool inside_call_ = false;
};

}  // namespace mullion::detail::sql
