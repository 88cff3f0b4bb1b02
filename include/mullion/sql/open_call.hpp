// What one call holds while it runs: its sources, its frame, the evaluator's function and the way to its result.
#pragma once

#include <mullion/evaluate/function.hpp>
#include <mullion/sql/frame_binder.hpp>
#include <mullion/sql/keys.hpp>
#include <mullion/sql/plan.hpp>
#include <mullion/sql/values.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>

namespace mullion::detail::sql {

/// `make_function` completes it.
class OpenCall {
public:
    using Decode = std::function<AnyColumn(const AnyColumn&)>;

    OpenCall(const WindowCall& planned, const Graph& graph, const Values& values, Context& running)
        : call(planned),
          type(graph[planned.result].type),
          context(running),
          setup{.frame = planned.frame.rule, .ignore_nulls = planned.ignore_nulls, .distinct = planned.distinct},
          values_(values) {
        setup.frame.start.offsets = offsets(call.frame.start);
        setup.frame.end.offsets = offsets(call.frame.end);
        if (call.filter) setup.filter = &keeper.make<IsTrue>(keeper.keep(values[*call.filter].source<bool>(memory())));
    }

    const WindowCall& call;
    const LogicalType type;  // Of the result.
    Context& context;
    Setup setup;
    Keeper keeper;

    [[nodiscard]] Memory* memory() const { return context.results(); }
    [[nodiscard]] const AnyColumn& column(std::size_t index = 0) const { return values_[call.columns[index]]; }

    template <class Cell>
    const Source<Cell>& source(std::size_t index = 0) {
        return keeper.keep(column(index).source<Cell>(memory()));
    }

    /// Makes the function, whose cells are those of the result.
    template <class F, class... Arguments>
    void use(Arguments&&... arguments) {
        adopt(keeper.make<F>(std::forward<Arguments>(arguments)...), nullptr);
    }

    /// Makes the function, which gives int64 or float64 values that `decode` turns into the result.
    template <class F, class... Arguments>
    void use_then(const Decode& decode, Arguments&&... arguments) {
        adopt(keeper.make<F>(std::forward<Arguments>(arguments)...), decode);
    }

    [[nodiscard]] Function& function() const { return *function_; }

    /// Once the function has run. Its output is taken over, not copied.
    [[nodiscard]] AnyColumn take_result() const { return take_result_(); }

private:
    template <class Cell>
    void adopt(FunctionOf<Cell>& made, const Decode& decode) {
        using enum FunctionId;
        const FunctionId id = call.function->id;
        const bool never_null = call.columns.empty() || id == count || id == count_if;
        LogicalType own = type;
        if (decode) own = std::same_as<Cell, double> ? LogicalType::floating() : LogicalType::integer();
        function_ = &made;
        take_result_ = [&output = made.output, never_null, own, decode] {
            const AnyColumn cells =
                never_null ? column_of(output.take_column(), own) : column_of(output.take_nullable(), own);
            return decode ? decode(cells) : cells;
        };
    }

    const Offsets* offsets(const std::optional<OffsetColumn>& offset) {
        if (!offset) return nullptr;
        return visit_offsets(
            values_[offset->node], memory(), [&]<class Cell>(const SharedSource<Cell>& counts) -> const Offsets* {
                return &keeper.make<ColumnOffsets<Cell>>(keeper.keep(counts), offset->numerator, offset->denominator);
            });
    }

    const Values& values_;
    Function* function_ = nullptr;
    std::function<AnyColumn()> take_result_;
};

}  // namespace mullion::detail::sql
