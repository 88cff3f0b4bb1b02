// The calls of one pass, ready to run on their sort.
#pragma once

#include <mullion/sql/run/keys.hpp>
#include <mullion/sql/run/open_call.hpp>
#include <mullion/sql/run/relation.hpp>
#include <mullion/sql/run/shared_sorts.hpp>
#include <mullion/sweep/run.hpp>

#include <cstddef>
#include <list>
#include <optional>
#include <vector>

namespace mullion::detail::sql {

class OpenPass {
public:
    /// All that the calls read must be at hand.
    MULLION_COLD OpenPass(const Graph& graph, const Pass& pass, Relation& relation, Context& context)
        : pass_(pass), relation_(relation), context_(context), keys_(*pass.keys, relation, context.results()) {
        for (const WindowCall* call : pass.calls) {
            for (const NodeId id : controls_of(*call)) relation.check(id);
            for (const NodeId id : call->columns) relation.check(id, call->filter);
            if (call->measures_key && keys_.first(1).order.size() > 1) {
                graph.fail_type(graph[call->result].span, "expected an ORDER BY key whose digits fit 64 bits",
                                call->window.order.front().key);
            }
            calls_.emplace_back(*call, graph, relation, context);
            const std::size_t key_count = call->window.order.size();
            if (sweeps_.empty() || sweeps_.back().key_count != key_count) sweeps_.push_back({key_count, {}});
            sweeps_.back().functions.push_back(&calls_.back().function());
        }
    }

    [[nodiscard]] const std::list<OpenCall>& calls() const { return calls_; }
    [[nodiscard]] bool sorts() const {
        return sweeps_.size() > 1 || !needs_no_sort(keys_.all(), sweeps_.front().functions);
    }

    /// Puts the results at hand. `layout` holds the sort from one of its passes to the next.
    MULLION_NOINLINE void run(std::optional<Layout>& layout) const {
        const bool alone = !layout && pass_.last && sweeps_.back().key_count == pass_.keys->order.size();  // One sweep.
        if (alone || !sorts()) {
            run_window(context_, keys_.all(), relation_.rows(), sweeps_.front().functions);
        } else {
            if (!layout) layout = arrange_for(context_, keys_.all(), relation_.rows(), sweeps_.front().functions);
            run_sweeps(*layout);
        }
        if (pass_.last) layout.reset();
        for (const OpenCall& call : calls_) relation_.set(call.call.result, {call.take_result()});
    }

private:
    struct SameKeys {
        std::size_t key_count;
        std::vector<Function*> functions;
    };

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
