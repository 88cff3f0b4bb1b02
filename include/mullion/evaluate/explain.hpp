// Describes how typed calls would run.
#pragma once

#include <mullion/evaluate/evaluate.hpp>
#include <mullion/plan/sorts_text.hpp>
#include <mullion/sweep/run.hpp>

#include <span>
#include <string>

namespace mullion {

namespace detail {

/// Columns have no names in C++, so they are numbered as they first appear, and so are the calls. It is a template
/// only so that a program that does not use it does not compile it.
template <std::same_as<plan::Graph> Graph>
class PlanText {
public:
    explicit PlanText(const Graph& graph) : numbers_(graph.nodes.size(), 0, std::pmr::get_default_resource()) {
        plan::for_each_pass(graph, [&](plan::Pass pass) { describe(pass); });
    }

    std::string text;

private:
    void describe(plan::Pass pass) {
        plan::Window* window = pass.front()->turn.window;
        const auto named = [&](const plan::Node& key) { return name(key); };
        const Buffer<Function*> opened = plan::open_calls(pass, std::pmr::get_default_resource());
        const bool steps = window != nullptr && steps_by_input_order(window->open(), {opened.data(), opened.size()});
        std::string heading =
            window != nullptr ? sorts_.heading(window->sort(), window->sorts, steps, named) : "compute in batches\n";
        for (plan::Node* node : pass) {
            if (node->name.empty()) continue;
            numbers_[node->place] = ++calls_;
            text.append(std::exchange(heading, "")).append("  ").append(name(*node)).append(" = ");
            text.append(written(*node)).append(": ");
            text.append(window == nullptr || window->sorts ? opened[node->place - pass.front()->place]->algorithm()
                                                           : "one pass")
                .append("\n");
        }
    }

    std::string written(const plan::Node& call) {
        const bool is_symbol = call.name.front() < 'a' || call.name.front() > 'z';
        std::string made(is_symbol && call.operands.size() == 2 ? "" : call.name);
        made += is_symbol ? "" : "(";
        for (const plan::Operand& operand : call.operands) {
            if (&operand != call.operands.data()) is_symbol ? made.append(" ").append(call.name) += ' ' : made += ", ";
            made += name(*operand.node);
        }
        return made += is_symbol ? "" : ")";
    }

    std::string name(const plan::Node& node) {
        if (!node.is_column)
            return node.name.empty() ? name(*node.operands.front().node) : '$' + std::to_string(numbers_[node.place]);
        if (!node.name.empty()) return std::string(node.name);
        std::size_t before = 0;
        while (before < columns_.size() && columns_[before] != &node) ++before;
        if (before == columns_.size()) columns_.push_back(&node);
        return std::string("column ").append(std::to_string(before + 1));
    }

    Buffer<std::size_t> numbers_;  // By place.
    Buffer<const plan::Node*> columns_{std::pmr::get_default_resource()};
    plan::SortsText sorts_;
    std::size_t calls_ = 0;
};

template <class Default, class... Calls>
constexpr bool can_explain() {
    constexpr bool valid = detail::check_calls<Default, Calls...>();
    if constexpr (valid && SummaryOf<Default, Calls...>::has_fields) return detail::check_fields<Default, Calls...>();
    return valid;
}

template <class First, class... Calls>
std::string explain_calls([[maybe_unused]] const First& first, [[maybe_unused]] const Calls&... calls) {
    using All = SummaryOf<First, Calls...>;
    if constexpr (CallLike<First>) {
        return detail::explain_calls(NoWindow(), first, calls...);
    } else if constexpr (!detail::can_explain<First, Calls...>()) {
        return {};
    } else {
        Context context;
        Draft draft(context, any_size);
        std::span<std::conditional_t<All::has_fields, typename All::RowType, int>> no_rows;
        static_cast<void>(detail::plan_calls(draft, &no_rows, first, calls...));
        return PlanText(draft.graph).text;
    }
}

}  // namespace detail

/// The sorts that `evaluate` would make for these arguments, and the calls on each. It computes nothing. The wording is
/// for people, and may change.
template <detail::WindowOrCall First, class... Calls>
[[nodiscard]] std::string explain(const First& first, const Calls&... calls) {
    return detail::explain_calls(first, calls...);
}

template <class... Parts>
[[nodiscard]] std::string explain(const Query<Parts...>& query) {
    const auto& parts = detail::Access::inside(query);
    return parts.calls.give([&](const auto&... calls) { return detail::explain_calls(parts.window, calls...); });
}

}  // namespace mullion
