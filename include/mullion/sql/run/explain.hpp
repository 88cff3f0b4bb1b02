// Describes how a plan would run.
#pragma once

#include <mullion/sql/run/execute.hpp>
#include <mullion/sql/run/schedule.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mullion::detail::sql {

/// It runs every pass on no rows, so that each function tells its own algorithm.
class Explanation {
public:
    Explanation(const Plan& plan, const TableData& table, Context& context)
        : plan_(plan), graph_(plan.graph), table_(table), context_(context), execution_(plan, table, 0, context) {}

    MULLION_COLD std::string text(const Schedule& schedule) && {
        execution_.relation.keep(TakenRows(Buffer<Row>(), context_.scratch()));
        if (plan_.has_from) describe_source(schedule);
        for (const Job& job : schedule.jobs) {
            if (plan_.has_from) describe_steps(job);
            execution_.prepare(job);
            if (job.pick == nullptr || job.pick->kind == Pick::Kind::firsts) describe_pass(job);
            if (job.pick != nullptr && job.pass.last) describe(*job.pick);
        }
        return text_.empty() ? "no window\n" : std::move(text_);
    }

private:
    static void add_to_list(std::string& list, std::string_view opening, const std::string& entry) {
        list.append(list.empty() ? opening : ", ").append(entry);
    }

    [[nodiscard]] std::string written(Span span) const {
        constexpr std::size_t longest = 200;
        return printable(graph_.query()[span], longest);
    }

    [[nodiscard]] MULLION_COLD std::string keys_text(const WindowKeyNodes& window) const {
        std::string partition;
        for (const NodeId id : window.partition) add_to_list(partition, "partition by ", graph_.text(id));
        std::string order;
        for (const auto& [id, descending, nulls_first] : window.order) {
            add_to_list(order, "order by ", graph_.text(id) + (descending ? " desc" : ""));
            if (nulls_first == descending) order += nulls_first ? " nulls first" : " nulls last";
        }
        if (partition.empty() && order.empty()) return "the whole table";
        return partition + (partition.empty() || order.empty() ? "" : " ") + order;
    }

    MULLION_COLD void describe_source(const Schedule& schedule) {
        std::string read;
        std::size_t untouched = 0;
        for (std::size_t i = 0; i < plan_.columns.size(); ++i) {
            if (const std::optional<NodeId> leaf = plan_.columns[i]; leaf && schedule.read[*leaf]) {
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
        if (!steps.empty()) text_.append(steps).append("\n");
    }

    MULLION_COLD void describe_pass(const Job& job) {
        const Pass& pass = job.pass;
        const OpenPass open(graph_, pass, execution_.relation, context_);
        if (job.pick != nullptr && !grouping_) sorted_.clear();
        sorted_.resize(std::max(sorted_.size(), pass.sort + 1));
        if (open.sorts() && sorted_[pass.sort]) {
            text_ += "already in order";
        } else {
            text_ += open.sorts() ? "sort " + std::to_string(++sorts_) : grouping_ ? "the same grouping" : "grouping";
            sorted_[pass.sort] = sorted_[pass.sort] || open.sorts();
        }
        grouping_ = job.pick != nullptr && !pass.last;
        text_.append(": ").append(keys_text(*pass.keys)).append("\n");
        for (const OpenCall& call : open.calls()) {
            text_.append("  ").append(written(graph_[call.call.result].span));
            text_.append(": ").append(open.sorts() ? call.function().algorithm() : "one pass");
            text_ += call.call.window.order.size() < pass.keys->order.size() ? ", on a prefix of the order\n" : "\n";
        }
        if (job.pick != nullptr) return execution_.run(job);
        std::optional<Layout> layout;
        open.run(layout);
    }

    MULLION_COLD void describe(const Pick& pick) {
        using Kind = Pick::Kind;
        sorted_.clear();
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
            text_ += pick.keys.order.empty() ? "slice" : limited ? "top_n" : "sort " + std::to_string(++sorts_);
            text_ += ": " + (pick.keys.order.empty() ? "the rows as they stand" : keys_text(pick.keys)) + "\n";
            if (pick.offset > 0) text_ += "  skips " + std::to_string(pick.offset) + "\n";
            if (limited) text_ += "  keeps " + count + "\n";
        }
    }

    const Plan& plan_;
    const Graph& graph_;
    const TableData& table_;
    Context& context_;
    Execution execution_;
    std::string text_;
    std::size_t sorts_ = 0;
    bool grouping_ = false;     // Whether a GROUP BY has aggregates to come.
    std::vector<bool> sorted_;  // Which of the stage's sorts have been made.
    std::vector<bool> described_ = std::vector<bool>(graph_.size());
};

}  // namespace mullion::detail::sql
