// Turns the expressions of one select into nodes, and gathers the calls among them.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/parse/statement.hpp>
#include <mullion/sql/plan/call_binder.hpp>
#include <mullion/sql/plan/named_windows.hpp>
#include <mullion/sql/plan/planner.hpp>
#include <mullion/sql/plan/scope.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace mullion::detail::sql {

class ExpressionBinder {
public:
    /// What a name means where it is both a column and an alias. Inside a call it is always the column.
    enum class Prefer : std::uint8_t { column, alias, key_then_alias };

    ExpressionBinder(Planner& planner, const Statement& statement, std::size_t index)
        : scope(planner, statement.selects[index].from, index == 0),
          planner_(planner),
          graph_(planner.plan.graph),
          expressions_(statement.expressions),
          select_(index + 1),
          named_(graph_.query(), statement.selects[index].windows) {}

    Scope scope;
    std::vector<WindowCall> windows;
    std::vector<WindowCall> aggregates;  ///< With no keys yet.
    std::vector<NodeId> group_keys;

    /// Walks with a stack of its own, since a long chain such as `a + b + ...` is as deep as it is long.
    MULLION_COLD Use bind(ExpressionId root, Prefer prefer = Prefer::column) {
        std::vector<ExpressionId> pending{root};
        while (!pending.empty()) {
            const ExpressionId id = pending.back();
            const Expression& expression = expressions_[id];
            const auto* call = std::get_if<Call>(&expression.form);
            if (planner_.uses[id]) {
                pending.pop_back();
            } else if (const auto* name = std::get_if<Name>(&expression.form)) {
                planner_.uses[id] = Use{named(*name, prefer), expression.span};
            } else if (call != nullptr && (call->over || !planner_.scalars.is_scalar(*call))) {
                planner_.uses[id] = Use{result_of(*call, expression.span), expression.span};
            } else if (const auto operands = operands_of(expression, pending)) {
                planner_.uses[id] = Use{planner_.scalars.bind(expression, *operands), expression.span};
            }
        }
        return use(root);
    }

    /// Checks a named window, which no call need use.
    void check(const WindowClause& window) { bind_all(expressions_in(named_.resolve(window))); }

    /// Whether the node reads a call of this select. Those of its source are plain columns to it.
    [[nodiscard]] bool reads_window(NodeId id) { return planner_.reach(id).window == select_; }
    [[nodiscard]] bool reads_aggregate(NodeId id) { return planner_.reach(id).aggregate == select_; }

    void refuse_window(Use given, std::string_view place, std::string_view way_out) {
        if (reads_window(given.node)) refuse(given, "a window call", place, way_out);
    }

    void refuse_aggregate(Use given, std::string_view place, std::string_view way_out) {
        if (reads_aggregate(given.node)) refuse(given, "an aggregate", place, way_out);
    }

    static constexpr std::string_view by_subquery = "select it in a subquery first";

private:
    [[nodiscard]] Use use(ExpressionId id) const { return planner_.uses[id].value_or(Use{}); }

    /// The operands, if all are bound. Otherwise it adds the others to `pending`, the first on top.
    std::optional<std::vector<Use>> operands_of(const Expression& expression,
                                                std::vector<ExpressionId>& pending) const {
        const std::vector<ExpressionId> ids = operands_in(expression);
        const std::size_t waiting = pending.size();
        for (std::size_t i = ids.size(); i-- > 0;) {
            if (!planner_.uses[ids[i]]) pending.push_back(ids[i]);
        }
        if (pending.size() > waiting) return std::nullopt;
        std::vector<Use> operands;
        operands.reserve(ids.size());
        for (const ExpressionId id : ids) operands.push_back(use(id));
        return operands;
    }

    MULLION_COLD NodeId named(const Name& name, Prefer prefer) {
        const std::optional<NodeId> alias = prefer != Prefer::column ? scope.alias(name) : std::nullopt;
        if (!alias) return scope.node(name);
        const std::optional<NodeId> column = prefer == Prefer::key_then_alias ? scope.column(name) : std::nullopt;
        return column && std::ranges::find(group_keys, *column) != group_keys.end() ? *column : *alias;
    }

    void bind_all(const std::vector<ExpressionId>& ids) {
        for (const ExpressionId id : ids) bind(id);
    }

    MULLION_COLD NodeId result_of(const Call& written, Span span) {
        const QueryText text = graph_.query();
        if (written.over && planner_.scalars.is_scalar(written) && !is_window_function(written.function.text)) {
            text.fail(ErrorCode::invalid_argument, span, in_quotes(written.function.text),
                      " is a scalar function: leave out OVER, or put it on a call among the arguments");
        }
        const Family family = find_function(text, written.function, planner_.scalars.names()).family;
        if (!written.over && family != Family::aggregate && family != Family::value) {
            text.fail(ErrorCode::syntax, {span.end, span.end}, "expected OVER after ", printable(text[span]));
        }
        if (std::ranges::find(open_calls_, &written) != open_calls_.end()) {
            text.fail(ErrorCode::syntax, span, printable(text[span]), " is part of its own window");
        }
        if (open_calls_.size() > max_sql_depth) {  // Only named windows can take it past the parser's limit.
            text.fail(ErrorCode::limit_exceeded, span, "calls nest deeper than the limit of ",
                      std::to_string(max_sql_depth));
        }
        open_calls_.push_back(&written);
        const WindowClause window = written.over ? named_.resolve(*written.over) : WindowClause{};
        planner_.expand(window.partition_by.size() + window.order_by.size(), span);
        bind_all(expressions_in(written));
        bind_all(expressions_in(window));
        open_calls_.pop_back();

        WindowCall bound = CallBinder(graph_, planner_.scalars, planner_.uses, written, span).bind(window);
        if (written.over) return planner_.result_of(std::move(bound), span, {.window = select_}, windows);
        for (const ExpressionId id : expressions_in(written)) {
            refuse_window(use(id), "an aggregate", by_subquery);
            refuse_aggregate(use(id), "another aggregate", "add OVER () to the outer one, or use a subquery");
        }
        return planner_.result_of(std::move(bound), span, {.aggregate = select_}, aggregates);
    }

    static bool is_window_function(std::string_view name) {
        bool found = false;
        for_each_function_name([&](std::string_view known, const FunctionInfo&) { found |= same_word(known, name); });
        return found;
    }

    [[noreturn]] void refuse(Use given, std::string_view what, std::string_view place, std::string_view way_out) const {
        graph_.query().fail(ErrorCode::syntax, given.span, place, " cannot hold ", what, ", but found ",
                            printable(graph_.query()[given.span]), ": ", way_out);
    }

    Planner& planner_;
    Graph& graph_;
    const std::vector<Expression>& expressions_;
    std::size_t select_;
    NamedWindows named_;
    std::vector<const Call*> open_calls_;  // Those whose parts are being bound.
};

}  // namespace mullion::detail::sql
