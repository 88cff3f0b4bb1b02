// Turns the expressions of one select into nodes, and gathers the calls among them.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/binding/binding.hpp>
#include <mullion/sql/binding/call_binder.hpp>
#include <mullion/sql/binding/named_windows.hpp>
#include <mullion/sql/binding/scope.hpp>
#include <mullion/sql/binding/spellings.hpp>
#include <mullion/sql/parse/statement.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

namespace mullion::detail::sql {

class ExpressionBinder {
public:
    /// What a name means where it is both a column and an alias. Inside a call it is always the column.
    enum class Prefer : std::uint8_t { column, alias, key_then_alias };

    ExpressionBinder(Binding& binding, const Statement& statement, std::size_t index)
        : scope(binding, statement.selects[index].from, index == 0),
          binding_(binding),
          graph_(binding.bound.graph),
          expressions_(statement.expressions),
          select_(index + 1),
          named_(graph_.query(), statement.selects[index].windows),
          spellings_(statement.expressions) {}

    Scope scope;
    std::vector<WindowCall> windows;
    std::vector<WindowCall> aggregates;  ///< With no keys yet.
    std::vector<NodeId> group_keys;

    /// Walks with a stack of its own, since a long chain such as `a + b + ...` is as deep as it is long.
    MULLION_COLD Use bind(ExpressionId root, Prefer prefer = Prefer::column) {
        std::vector<ExpressionId> pending{root};
        while (!pending.empty()) {
            const ExpressionId id = pending.back();
            if (binding_.uses[id]) {
                pending.pop_back();
            } else if (const auto node = node_of(id, open_calls_.empty() ? prefer : Prefer::column, pending)) {
                binding_.uses[id] = Use{*node, expressions_[id].span};
            }
        }
        return use(root);
    }

    /// Notes a bound item or key. Written again in a clause where aliases come first, it still means what it does here:
    /// after `floor(age / 10) AS age`, that expression does not divide by ten twice.
    void may_be_repeated(ExpressionId id) {
        if (!std::holds_alternative<Name>(expressions_[id].form)) unnumbered_.push_back(id);
    }

    /// Checks a named window, which no call need use.
    void check(const WindowClause& window) {
        for (const ExpressionId id : expressions_in(named_.resolve(window))) bind(id);
    }

    /// Whether the node reads a call of this select. Those of its source are plain columns to it.
    [[nodiscard]] bool reads_window(NodeId id) { return binding_.reach(id).window == select_; }
    [[nodiscard]] bool reads_aggregate(NodeId id) { return binding_.reach(id).aggregate == select_; }

    void refuse_window(Use given, std::string_view place, std::string_view way_out) {
        if (reads_window(given.node)) refuse(given, "a window call", place, way_out);
    }

    void refuse_aggregate(Use given, std::string_view place, std::string_view way_out) {
        if (reads_aggregate(given.node)) refuse(given, "an aggregate", place, way_out);
    }

    static constexpr std::string_view by_subquery = "select it in a subquery first";

private:
    [[nodiscard]] Use use(ExpressionId id) const { return binding_.uses[id].value_or(Use{}); }

    [[nodiscard]] bool spans_rows(const Call& call) const { return call.over || !binding_.scalars.is_scalar(call); }

    /// A window call or an aggregate whose parts are being bound.
    struct UnfinishedCall {
        const Call* written;
        std::size_t place;  // In `pending`, from 1.
        WindowClause window;
    };

    /// Nothing if the expression has parts that are not yet bound. Those are added to `pending`.
    MULLION_COLD std::optional<NodeId> node_of(ExpressionId id, Prefer prefer, std::vector<ExpressionId>& pending) {
        const Expression& expression = expressions_[id];
        if (const auto* name = std::get_if<Name>(&expression.form)) return named(*name, prefer);
        const auto* call = std::get_if<Call>(&expression.form);
        if (call != nullptr && spans_rows(*call)) {
            if (open_calls_.empty() || open_calls_.back().place != pending.size()) {
                open(*call, expression.span, pending);
                return std::nullopt;
            }
            const WindowClause window = std::move(open_calls_.back().window);
            open_calls_.pop_back();
            return result_of(*call, expression.span, window);
        }
        if (prefer != Prefer::column && !std::holds_alternative<Literal>(expression.form)) {
            if (const std::optional<NodeId> earlier = repeated(id)) return earlier;
        }
        const std::vector<ExpressionId> ids = operands_in(expression);
        if (wait_for(ids, pending)) return std::nullopt;
        std::vector<Use> operands;
        operands.reserve(ids.size());
        for (const ExpressionId operand : ids) operands.push_back(use(operand));
        return binding_.scalars.bind(expression, operands);
    }

    /// Adds those that are not bound to `pending`, the first on top, and tells whether there were any.
    bool wait_for(const std::vector<ExpressionId>& ids, std::vector<ExpressionId>& pending) const {
        const std::size_t waiting = pending.size();
        for (std::size_t i = ids.size(); i-- > 0;) {
            if (!binding_.uses[ids[i]]) pending.push_back(ids[i]);
        }
        return pending.size() > waiting;
    }

    /// The node of an item or a key that this expression would equal if its names meant columns first.
    MULLION_COLD std::optional<NodeId> repeated(ExpressionId id) {
        const auto leaf = [&](ExpressionId part) -> std::optional<NodeId> {
            const auto& form = expressions_[part].form;
            const auto* call = std::get_if<Call>(&form);
            if (std::holds_alternative<Operation>(form) || (call != nullptr && !spans_rows(*call))) return std::nullopt;
            const auto* name = std::get_if<Name>(&form);
            return name != nullptr && !binding_.uses[part] ? scope.node(*name) : bind(part).node;
        };
        for (const ExpressionId earlier : std::exchange(unnumbered_, {}))
            by_spelling_.try_emplace(spellings_.number(earlier, leaf), use(earlier).node);
        if (by_spelling_.empty()) return std::nullopt;
        const auto found = by_spelling_.find(spellings_.number(id, leaf));
        return found != by_spelling_.end() ? std::optional{found->second} : std::nullopt;
    }

    MULLION_COLD NodeId named(const Name& name, Prefer prefer) {
        const std::optional<NodeId> alias = prefer != Prefer::column ? scope.alias(name) : std::nullopt;
        if (!alias) return scope.node(name);
        const std::optional<NodeId> column = prefer == Prefer::key_then_alias ? scope.column(name) : std::nullopt;
        return column && std::ranges::find(group_keys, *column) != group_keys.end() ? *column : *alias;
    }

    MULLION_COLD void open(const Call& written, Span span, std::vector<ExpressionId>& pending) {
        const QueryText text = graph_.query();
        if (written.over && binding_.scalars.is_scalar(written) && !is_window_function(written.function.text)) {
            text.fail(ErrorCode::invalid_argument, span, in_quotes(written.function.text),
                      " is a scalar function: leave out OVER, or put it on a call among the arguments");
        }
        const Family family = find_function(text, written.function, binding_.scalars.names()).family;
        if (!written.over && family != Family::aggregate && family != Family::value) {
            text.fail(ErrorCode::syntax, {span.end, span.end}, "expected OVER after ", printable(text[span]));
        }
        if (std::ranges::find(open_calls_, &written, &UnfinishedCall::written) != open_calls_.end()) {
            text.fail(ErrorCode::syntax, span, printable(text[span]), " is part of its own window");
        }
        if (open_calls_.size() > max_sql_depth) {  // Only named windows can take it past the parser's limit.
            text.fail(ErrorCode::limit_exceeded, span, "calls nest deeper than the limit of ",
                      std::to_string(max_sql_depth));
        }
        open_calls_.push_back(
            {&written, pending.size(), written.over ? named_.resolve(*written.over) : WindowClause{}});
        const WindowClause& window = open_calls_.back().window;
        binding_.expand(window.partition_by.size() + window.order_by.size(), span);
        wait_for(expressions_in(window), pending);
        wait_for(expressions_in(written), pending);
    }

    MULLION_COLD NodeId result_of(const Call& written, Span span, const WindowClause& window) {
        WindowCall bound = CallBinder(graph_, binding_.scalars, binding_.uses, written, span).bind(window);
        if (written.over) {
            // A default is mixed in by value, and the result is then given the column's order again.
            const bool has_default = bound.function->family == Family::offset && bound.columns.size() > 1;
            const NodeId column = has_default ? bound.columns.front() : 0;
            const NodeId result = binding_.result_of(std::move(bound), span, {.window = select_}, windows);
            return has_default && is_ordered(graph_[column].type) ? binding_.scalars.entry(result, column) : result;
        }
        for (const ExpressionId id : expressions_in(written)) {
            refuse_window(use(id), "an aggregate", by_subquery);
            refuse_aggregate(use(id), "another aggregate", "add OVER () to the outer one, or use a subquery");
        }
        return binding_.result_of(std::move(bound), span, {.aggregate = select_}, aggregates);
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

    Binding& binding_;
    Graph& graph_;
    const std::vector<Expression>& expressions_;
    std::size_t select_;
    NamedWindows named_;
    Spellings spellings_;
    std::vector<UnfinishedCall> open_calls_;
    std::vector<ExpressionId> unnumbered_;  // What may be repeated, and is not yet in `by_spelling_`.
    std::unordered_map<std::size_t, NodeId> by_spelling_;
};

}  // namespace mullion::detail::sql
