// Describes how a statement would run.
#pragma once

#include <mullion/plan/sorts_text.hpp>
#include <mullion/sql/run/execute.hpp>
#include <mullion/sql/run/schedule.hpp>

#include <algorithm>
#include <cstddef>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mullion::detail::sql {

/// It runs every pass on no rows, so that each function tells its own algorithm.
class Explanation {
public:
    Explanation(const BoundStatement& bound, const TableData& table, Context& context)
        : bound_(bound), graph_(bound.graph), table_(table), context_(context), execution_(bound, table, 0, context) {}

    MULLION_COLD std::string text(const Schedule& schedule) && {
        execution_.relation.keep(TakenRows(Buffer<Row>(), context_.scratch()));
        if (bound_.has_from) describe_source(schedule);
        for (const Job& job : schedule.jobs) {
            if (job.pick == nullptr) {
                execution_.run(job, [&](const plan::Graph& windows) { describe(windows); });
                for (const NodeId id : job.columns) described_[id] = true;
                continue;
            }
            describe_steps(job);
            execution_.prepare(job);
            if (job.pick->kind == Pick::Kind::firsts) describe_aggregates(job);
            if (job.last) describe(*job.pick);
        }
        return text_.empty() ? "no window\n" : std::move(text_);
    }

private:
    static void add_to_list(std::string& list, std::string_view opening, const std::string& entry) {
        list.append(list.empty() ? opening : ", ").append(entry);
    }

    static std::string written(std::string_view text) { return printable(text, 200); }
    [[nodiscard]] std::string written(Span span) const { return written(graph_.query()[span]); }

    [[nodiscard]] MULLION_COLD std::string keys_text(const WindowKeyNodes& window) const {
        const std::vector<NodeId> ids = nodes_in(window);
        std::vector<Direction> directions(window.order.size());
        std::ranges::transform(window.order, directions.begin(), direction_of);
        return plan::keys_text(window.partition.size(), directions, [&](std::size_t i) { return graph_.text(ids[i]); });
    }

    void add_steps(const std::string& steps) {
        if (bound_.has_from && !steps.empty()) text_.append(steps).append("\n");
    }

    void add_call(const std::string& call, std::string_view algorithm, std::string_view note = {}) {
        text_.append("  ").append(call).append(": ").append(algorithm).append(note).append("\n");
    }

    MULLION_COLD void describe_source(const Schedule& schedule) {
        std::string read;
        std::size_t untouched = 0;
        for (std::size_t i = 0; i < bound_.columns.size(); ++i) {
            if (const std::optional<NodeId> leaf = bound_.columns[i]; leaf && schedule.read[*leaf]) {
                add_to_list(read, "", printable(table_.columns[i].name));
            } else {
                ++untouched;
            }
        }
        text_.append("read: ").append(read.empty() ? "no column" : read);
        text_ += untouched > 0 ? " (" + std::to_string(untouched) + " more untouched)\n" : "\n";
    }

    /// The expressions that become whole columns. All that is under them runs a batch at a time.
    MULLION_COLD void describe_steps(const Job& job) {
        std::string steps;
        for (const NodeId id : job.columns) {
            if (!graph_[id].step || described_[id]) continue;
            described_[id] = true;
            add_to_list(steps, "compute in batches: ", written(graph_[id].span));
        }
        add_steps(steps);
    }

    /// The passes of one level on one sort have one heading.
    MULLION_COLD void describe(const plan::Graph& windows) {
        plan::Turn headed;
        plan::for_each_pass(windows, [&](plan::Pass pass) {
            const auto [level, window] = pass.front()->turn;
            std::string steps;
            for (const plan::Node* node : pass) {
                if (window == nullptr && node->is_stored())
                    add_to_list(steps, "compute in batches: ", written(node->name));
            }
            if (window == nullptr) return add_steps(steps);

            const bool sorts = !pass.front()->algorithm.empty();
            if (const plan::Turn own{level, &window->sort()}; std::exchange(headed, own) != own)
                text_ += sorts_.heading(window->sort(), sorts, pass.front()->steps,
                                        [](const plan::Node& key) { return printable(key.name); });
            for (const plan::Node* node : pass) {
                add_call(written(node->name), sorts ? node->algorithm : "one pass",
                         window->borrows_from != nullptr ? ", on a prefix of the order" : "");
            }
        });
        sorts_.forget_windows();
    }

    MULLION_COLD void describe_aggregates(const Job& job) {
        std::list<OpenCall> calls;
        bool sorts = false;
        for (const WindowCall* call : job.aggregates)
            sorts = !calls.emplace_back(*call, execution_.relation).function().needs_no_sort() || sorts;
        sorted_ = sorted_ && grouping_;
        if (sorts) {
            text_ += std::exchange(sorted_, true) ? "already in order" : sorts_.next_sort();
        } else {
            text_ += grouping_ ? "the same grouping" : "grouping";
        }
        grouping_ = !job.last;
        text_.append(": ").append(keys_text(job.pick->keys)).append("\n");
        for (const OpenCall& open : calls)
            add_call(written(graph_[open.call.result].span), sorts ? open.function().algorithm() : "one pass");
        execution_.run(job);
    }

    MULLION_COLD void describe(const Pick& pick) {
        using Kind = Pick::Kind;
        const std::string count = std::to_string(pick.count);
        if (pick.kind == Kind::filter) {
            text_ += lower(pick.clause) + ": " + written(pick.span) + "\n";
            if (pick.count < max_rows) text_ += "  stops at " + count + " rows\n";
        } else if (pick.kind == Kind::firsts) {
            text_ += lower(pick.clause) + ": one row for each partition\n";
        } else if (pick.kind == Kind::top_n) {
            text_ += "top_n: " + keys_text(pick.keys) + "\n  keeps the rows where " + written(pick.span);
            text_ += " <= " + count + "\n";
        } else if (pick.kind == Kind::ordered) {
            const bool limited = pick.count < max_rows;
            text_ += pick.keys.order.empty() ? "slice" : limited ? "top_n" : sorts_.next_sort();
            text_ += ": " + (pick.keys.order.empty() ? "the rows as they stand" : keys_text(pick.keys)) + "\n";
            if (pick.offset > 0) text_ += "  skips " + std::to_string(pick.offset) + "\n";
            if (limited) text_ += "  keeps " + count + "\n";
        }
    }

    const BoundStatement& bound_;
    const Graph& graph_;
    const TableData& table_;
    Context& context_;
    Execution execution_;
    std::string text_;
    plan::SortsText sorts_;
    bool grouping_ = false;  // Whether a GROUP BY has aggregates to come,
    bool sorted_ = false;    // and whether it has sorted.
    std::vector<bool> described_ = std::vector<bool>(graph_.size());
};

}  // namespace mullion::detail::sql
