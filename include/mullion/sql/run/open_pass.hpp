// The keys and the calls of one pass, ready to run.
#pragma once

#include <mullion/partition/ties.hpp>
#include <mullion/sql/run/keys.hpp>
#include <mullion/sql/run/open_call.hpp>
#include <mullion/sql/run/relation.hpp>
#include <mullion/sql/run/shared_sorts.hpp>
#include <mullion/sweep/run.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <vector>

namespace mullion::detail::sql {

/// Raises the first failure in what the pass reads, all of which must be at hand.
MULLION_COLD inline std::list<OpenCall> open_calls(const Graph& graph, const Pass& pass, const Relation& relation,
                                                   Context& context) {
    for (const NodeId id : nodes_in(*pass.keys)) relation.check(id);
    std::list<OpenCall> calls;
    for (const WindowCall* call : pass.calls) {
        for (const NodeId id : controls_of(*call)) relation.check(id);
        for (const NodeId id : values_of(*call)) relation.check(id, call->filter);
        if (call->function->has(Trait::measures_key) &&
            WideKey::is_wide(relation[call->window.order.front().key], context.results())) {
            graph.fail_type(graph[call->result].span, "expected an ORDER BY key whose digits fit 64 bits",
                            call->window.order.front().key);
        }
        calls.emplace_back(*call, graph, relation, context);
    }
    return calls;
}

class OpenPass {
public:
    MULLION_COLD OpenPass(const Graph& graph, const Pass& pass, Relation& relation, Context& context)
        : pass_(pass),
          relation_(relation),
          context_(context),
          keys_(*pass.keys, relation, context, std::ranges::any_of(pass.calls, &WindowCall::measures_key)),
          calls_(open_calls(graph, pass, relation, context)) {
        for (const OpenCall& open : calls_) {
            const std::size_t key_count = open.call.window.order.size();
            if (sweeps_.empty() || sweeps_.back().key_count != key_count) sweeps_.push_back({key_count, {}});
            sweeps_.back().functions.push_back(&open.function());
        }
    }

    [[nodiscard]] const std::list<OpenCall>& calls() const { return calls_; }
    [[nodiscard]] bool sorts() const { return sweeps_.size() > 1 || !needs_no_sort(keys_.all(), functions()); }

    /// Puts the results at hand. `layout` holds the sort from one of its passes to the next.
    MULLION_NOINLINE void run(std::optional<Layout>& layout) const {
        const bool alone = !layout && pass_.last && sweeps_.back().key_count == pass_.keys->order.size();  // One sweep.
        if (alone || !sorts()) {
            run_window(context_, keys_.all(), relation_.rows(), functions());
        } else {
            if (!layout) layout = arrange_for(context_, keys_.all(), relation_.rows(), functions());
            run_sweeps(*layout);
        }
        if (pass_.last) layout.reset();
        for (const OpenCall& call : calls_) relation_.set(call.call.result, {call.take_result()});
    }

    /// The first `count` rows of each partition, in window order.
    [[nodiscard]] Buffer<std::size_t> top(std::size_t count, Ties ties) const {
        return top_rows(context_, keys_.all(), relation_.rows(), static_cast<std::int64_t>(count), ties);
    }

private:
    struct SameKeys {
        std::size_t key_count;
        std::vector<Function*> functions;
    };

    /// Those with the most order keys.
    [[nodiscard]] std::vector<Function*> functions() const {
        return sweeps_.empty() ? std::vector<Function*>{} : sweeps_.front().functions;
    }

    void run_sweeps(Layout& layout) const {
        const bool marked = layout.peers_marked;
        for (const auto& [key_count, functions] : sweeps_) {
            // Under fewer keys more rows are peers, which comparing those keys shows.
            layout.peers_marked = marked && key_count == pass_.keys->order.size();
            run_arranged(context_, keys_.first(key_count), layout, functions);
        }
        layout.peers_marked = marked;
    }

    const Pass& pass_;
    Relation& relation_;
    Context& context_;
    OpenKeys keys_;
    std::list<OpenCall> calls_;
    std::vector<SameKeys> sweeps_;
};

}  // namespace mullion::detail::sql
