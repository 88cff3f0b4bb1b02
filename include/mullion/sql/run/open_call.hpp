// What one call holds while it runs: its sources, its frame, the evaluator's function and the way to its result.
#pragma once

#include <mullion/algorithms/second_order.hpp>
#include <mullion/sql/binding/frame_binder.hpp>
#include <mullion/sql/binding/window_call.hpp>
#include <mullion/sql/run/decimal_offsets.hpp>
#include <mullion/sql/run/first_of_each.hpp>
#include <mullion/sql/run/keys.hpp>
#include <mullion/sql/run/list_rules.hpp>
#include <mullion/sql/run/relation.hpp>
#include <mullion/sql/scalar/type_rules.hpp>
#include <mullion/sweep/function.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

namespace mullion::detail::sql {

/// Present where both are. `values` may be null.
class Filtered final : public Presence {
public:
    Filtered(const Presence* values, const Presence& filter) : values_(values), filter_(filter) {}

    [[nodiscard]] std::size_t size() const override { return filter_.size(); }
    [[nodiscard]] bool nullable() const override { return true; }

    void clear_nulls(Rows rows, std::uint8_t* mask) const override {
        filter_.clear_nulls(rows, mask);
        if (values_ != nullptr) values_->clear_nulls(rows, mask);
    }

private:
    const Presence* values_;
    const Presence& filter_;
};

/// Raises the first failure in what the call reads, all of which must be at hand.
MULLION_COLD inline void check_inputs(const WindowCall& call, const Relation& values) {
    for (const NodeId id : nodes_in(call.window)) values.check(id);
    for (const NodeId id : settings_of(call)) values.check(id);
    for (const NodeId id : values_of(call)) values.check(id, call.filter);
}

/// Takes over a function's output. It has no validity bits if it is known to have no nulls.
template <class Cell>
MULLION_NOINLINE AnyColumn take_column(Output<Cell>& output, const LogicalType& type, bool never_null = false) {
    if constexpr (std::is_arithmetic_v<Cell>) {
        if (never_null || !output.may_have_nulls()) return column_of(output.take_column(), type);
    }
    return column_of(output.take_nullable(), type);
}

class OpenCall {
public:
    using Decode = std::function<AnyColumn(const AnyColumn&)>;

    MULLION_COLD OpenCall(const WindowCall& bound_call, const Relation& values)
        : call(bound_call),
          type(values.graph[bound_call.result].type),
          context(values.context),
          settings{
              .frame = bound_call.frame.rule, .ignore_nulls = bound_call.ignore_nulls, .distinct = bound_call.distinct},
          values_(values) {
        check_inputs(call, values);
        const Graph& graph = values.graph;
        if (call.function->has(Trait::measures_key) &&
            WideKey::is_wide(node(call.window.order.front().key), memory())) {
            graph.fail_type(graph[call.result].span, "expected an ORDER BY key whose digits fit 64 bits",
                            call.window.order.front().key);
        }
        settings.frame.start.offsets = offsets(call.frame.start);
        settings.frame.end.offsets = offsets(call.frame.end);
        if (call.frame.in_digits[0] || call.frame.in_digits[1]) open_decimal_offsets(graph);
        if (call.filter)
            settings.filter = &keeper.make<IsTrue>(keeper.keep(values[*call.filter].source<bool>(memory())));
        call.function->make(*this);
    }

    const WindowCall& call;
    const LogicalType type;  // Of the result.
    Context& context;
    CallSettings settings;
    Keeper keeper;

    [[nodiscard]] Memory* memory() const { return context.results(); }
    [[nodiscard]] const AnyColumn& column(std::size_t index = 0) const { return values_[call.columns[index]]; }

    template <class Cell>
    MULLION_NOINLINE const Source<Cell>& source(std::size_t index = 0) {
        return keeper.keep(column(index).source<Cell>(memory()));
    }

    [[nodiscard]] const AnyColumn& node(NodeId id) const { return values_[id]; }

    /// Row numbers that are null where the first column is.
    MULLION_NOINLINE const Source<std::int64_t>& numbers_of_values() {
        return keeper.make<RowNumbers>(column().size(), column().presence(memory()));
    }

    /// Integers that sort and tie as the values of a node do.
    MULLION_NOINLINE const Source<std::int64_t>& codes(NodeId id) {
        return keeper.keep(coded(node(id), context).codes);
    }

    MULLION_COLD SecondOrder second_order() {
        SecondOrder order;
        for (const SortKey& key : call.second_order) {
            const AnyColumn& values = node(key.key);
            if (is_own_key(values.type()) && values.type().cell() == CellKind::float64) {
                order.keys.emplace_back(keeper.keep(values.source<double>(memory())), direction_of(key));
            } else {
                order.keys.emplace_back(codes(key.key), direction_of(key));
            }
        }
        return order;
    }

    /// Narrows the filter to the rows where column `index` is not null.
    void count_only_values_of(std::size_t index) {
        settings.filter = &keeper.make<Filtered>(settings.filter, keeper.keep(column(index).presence(memory())));
    }

    /// Tries to do the work of DISTINCT without a sort, by narrowing the filter to one row of each value. The function
    /// must not care which row that is, nor in what order it gets them.
    MULLION_COLD bool count_each_value_once() {
        if (!covers_partition(call) || !context.tuning.shortcuts) return false;
        WindowKeyNodes pairs{call.window.partition, {}};
        pairs.partition.push_back(call.columns.front());
        const std::shared_ptr<const Presence> firsts =
            first_of_each(context, OpenKeys(pairs, values_).all().partition, values_.rows(), settings.filter);
        if (firsts == nullptr) return false;
        settings.filter = &keeper.keep(firsts);
        settings.distinct = false;
        return true;
    }

    /// Makes the function, whose cells are those of the result.
    template <class F, class... Arguments>
    void use(Arguments&&... arguments) {
        adopt_cells(keeper.make<F>(std::forward<Arguments>(arguments)...), nullptr);
    }

    /// Makes the function, which gives plain numbers that `decode` turns into the result.
    template <class F, class... Arguments>
    void use_then(const Decode& decode, Arguments&&... arguments) {
        adopt_cells(keeper.make<F>(std::forward<Arguments>(arguments)...), decode);
    }

    /// The same for a function that `use` has made.
    void then(Decode decode) { decode_ = std::move(decode); }

    /// Takes a function that `keeper` holds, whose result `take` gives once it has run.
    void adopt(Function& made, AnyColumn (*take)(const OpenCall&)) {
        function_ = &made;
        take_cells_ = take;
    }

    [[nodiscard]] Function& function() const { return *function_; }

    /// Once the function has run. Its output is taken over, not copied.
    [[nodiscard]] AnyColumn take_result() const { return decode_ ? decode_(take_cells_(*this)) : take_cells_(*this); }

private:
    template <class Cell>
    MULLION_NOINLINE void adopt_cells(FunctionOf<Cell>& made, const Decode& decode) {
        function_ = &made;
        decode_ = decode;
        take_cells_ = [](const OpenCall& open) {
            Output<Cell>& output = static_cast<FunctionOf<Cell>&>(open.function()).output;
            const LogicalType own = open.decode_ ? type_of_cell(cell_kind<Cell>) : open.type;
            return take_column(output, own, open.call.never_null());
        };
    }

    /// A constant one needs them only on a wide key.
    MULLION_COLD void open_decimal_offsets(const Graph& graph) {
        const SortKey& order = call.window.order.front();
        const AnyColumn& key = node(order.key);
        const WideKey* wide = WideKey::is_wide(key, memory()) ? &keeper.make<WideKey>(key, memory()) : nullptr;
        for (const bool is_end : {false, true}) {
            const std::optional<DigitsOffset>& offset = call.frame.in_digits[is_end ? 1 : 0];
            if (!offset || (wide == nullptr && graph[offset->node].constant)) continue;
            BoundRule& bound = is_end ? settings.frame.end : settings.frame.start;
            const bool follows = bound.kind == BoundKind::following;
            bound.offsets = &keeper.make<DecimalOffsets>(node(offset->node).source<Int128>(memory()), offset->places,
                                                         wide, follows != order.descending, follows == is_end);
        }
    }

    const Offsets* offsets(const std::optional<OffsetColumn>& offset) {
        if (!offset) return nullptr;
        return visit_offsets(
            values_[offset->node], memory(), [&]<class Cell>(const SharedSource<Cell>& counts) -> const Offsets* {
                return &keeper.make<ColumnOffsets<Cell>>(keeper.keep(counts), offset->numerator, offset->denominator);
            });
    }

    const Relation& values_;
    Function* function_ = nullptr;
    AnyColumn (*take_cells_)(const OpenCall&) = nullptr;
    Decode decode_;
};

}  // namespace mullion::detail::sql
