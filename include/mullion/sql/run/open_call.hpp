// What one call holds while it runs: its sources, its frame, the evaluator's function and the way to its result.
#pragma once

#include <mullion/sql/plan/frame_binder.hpp>
#include <mullion/sql/plan/plan.hpp>
#include <mullion/sql/run/keys.hpp>
#include <mullion/sql/run/relation.hpp>
#include <mullion/sweep/function.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>

namespace mullion::detail::sql {

class OpenCall {
public:
    using Decode = std::function<AnyColumn(const AnyColumn&)>;

    MULLION_COLD OpenCall(const WindowCall& planned, const Graph& graph, const Relation& values, Context& running)
        : call(planned),
          type(graph[planned.result].type),
          context(running),
          settings{.frame = planned.frame.rule, .ignore_nulls = planned.ignore_nulls, .distinct = planned.distinct},
          values_(values) {
        settings.frame.start.offsets = offsets(call.frame.start);
        settings.frame.end.offsets = offsets(call.frame.end);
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

    /// Makes the function, whose cells are those of the result.
    template <class F, class... Arguments>
    void use(Arguments&&... arguments) {
        adopt(keeper.make<F>(std::forward<Arguments>(arguments)...), nullptr);
    }

    /// Makes the function, which gives plain numbers that `decode` turns into the result.
    template <class F, class... Arguments>
    void use_then(const Decode& decode, Arguments&&... arguments) {
        adopt(keeper.make<F>(std::forward<Arguments>(arguments)...), decode);
    }

    [[nodiscard]] Function& function() const { return *function_; }

    /// Once the function has run. Its output is taken over, not copied.
    [[nodiscard]] AnyColumn take_result() const { return decode_ ? decode_(take_cells_(*this)) : take_cells_(*this); }

private:
    template <class Cell>
    MULLION_NOINLINE void adopt(FunctionOf<Cell>& made, const Decode& decode) {
        function_ = &made;
        decode_ = decode;
        take_cells_ = [](const OpenCall& open) {
            Output<Cell>& output = static_cast<FunctionOf<Cell>&>(open.function()).output;
            const LogicalType own = open.decode_ ? widest_type(cell_kind<Cell>) : open.type;
            if constexpr (std::same_as<Cell, std::int64_t> || std::same_as<Cell, double>) {
                if (open.call.never_null()) return column_of(output.take_column(), own);
            }
            return column_of(output.take_nullable(), own);
        };
    }

    static LogicalType widest_type(CellKind cell) {
        if (cell == CellKind::decimal) return LogicalType::decimal(max_decimal_digits, 0);
        return cell == CellKind::float64 ? LogicalType::floating() : LogicalType::integer();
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
