// What becomes of each of a query's own calls: a column that `evaluate` returns, or values in the caller's memory.
#pragma once

#include <mullion/evaluate/planner.hpp>

#include <memory>
#include <mutex>
#include <tuple>
#include <utility>
#include <vector>

namespace mullion::detail {

/// `cells` as the values of `T` for which they stand.
template <class T, class Cell>
Column<T> column_of(Column<Cell> cells, [[maybe_unused]] Memory* memory) {
    if constexpr (std::same_as<T, Cell>) {
        return cells;
    } else {
        Buffer<T> values(memory);
        values.reserve(cells.size());
        for (Cell& cell : cells) values.push_back(static_cast<T>(detail::release(cell)));
        return detail::make_column(std::move(values));
    }
}

template <class C>
struct KindOf : std::type_identity<Kind> {};
template <class K, class M, class... Readers>
struct KindOf<Call<K, M, Readers...>> : std::type_identity<K> {};

/// Each result is made in steps: `aim` once the plan is scheduled, `take` once it has run, and `deliver` once all are
/// taken. `deliver` gives a tuple of what `evaluate` returns for it.
template <class K, bool Nullable, class Term>
struct Returned {
    Term term;

    static void aim(Draft& /*draft*/) {}

    [[nodiscard]] auto take([[maybe_unused]] Memory* memory) const {
        auto& function = *term.function;
        if constexpr (requires { K::template take_result<Nullable>(function); }) {
            return K::template take_result<Nullable>(function);
        } else if constexpr (Nullable) {
            return function.output.template take_nullable<typename Term::Value>();
        } else {
            return detail::column_of<typename Term::Value>(function.output.take_column(), memory);
        }
    }

    template <class Taken>
    static std::tuple<Taken> deliver(Taken& column) {
        return std::tuple<Taken>(std::move(column));
    }
};

template <class C>
auto result_of_call(auto& walk, auto& /*planner*/, const C& call) {
    const auto term = walk.visit(call).handle;
    ++term.node->results;
    term.function->output.add_taker();
    return Returned<typename KindOf<C>::type, C::nullable, std::remove_const_t<decltype(term)>>{term};
}

template <class Each>
struct ReturnedList {
    std::span<Each> all;

    static void aim(Draft& /*draft*/) {}

    [[nodiscard]] auto take(Memory* memory) const {
        std::vector<decltype(all[0].take(memory))> columns;
        columns.reserve(all.size());
        for (const Each& each : all) columns.push_back(each.take(memory));
        return columns;
    }

    static auto deliver(auto& columns) { return Each::deliver(columns); }
};

template <class Row, class T>
auto result_of_call(auto& walk, auto& planner, const std::vector<AnyCall<Row, T>>& calls) {
    using Each = decltype(detail::result_of_call(walk, planner, calls[0]));
    const std::span all = planner.draft.arena.template array<Each>(calls.size());
    for (std::size_t i = 0; i < calls.size(); ++i) all[i] = detail::result_of_call(walk, planner, calls[i]);
    return ReturnedList<Each>{all};
}

/// The caller's column, as the sweep writes it. `Target` is its reader.
template <class Described, class Target, class Cell>
class TargetSink final : public Sink<Cell> {
    using Slot = typename Target::Slot;

public:
    TargetSink(const Described& into, const Target& target) : into_(into), target_(target) {}

    void write(Rows rows, Cell* cells, const std::uint8_t* valid) const override {
        const auto store = [&](std::size_t i, std::size_t row) {
            if (valid[i] != 0 && has_value(cells[i])) {
                into_.set(target_.slot(row), detail::release(cells[i]));
            } else {
                into_.set_null(target_.slot(row));
            }
        };
        if constexpr (std::is_lvalue_reference_v<Slot>) {
            if (rows.list != nullptr)
                return detail::visit_prefetched(
                    rows, [&](Row row) { return std::addressof(target_.slot(row)); }, store);
            for (std::size_t i = 0; i < rows.count; ++i) store(i, rows.first + i);
        } else {
            const std::lock_guard guard(lock_);  // Rows of a `vector<bool>` share their words.
            for (std::size_t i = 0; i < rows.count; ++i) store(i, rows[i]);
        }
    }

    [[nodiscard]] Cell* array() const override {
        if constexpr (Plain<Cell> && std::same_as<Slot, Cell&> && requires { target_.data(); }) {
            return std::ranges::data(target_.range());
        } else {
            return nullptr;
        }
    }

    void write_nulls(Rows rows) const override {
        for (std::size_t i = 0; i < rows.count; ++i) into_.set_null(target_.slot(rows[i]));
    }

private:
    const Described& into_;
    const Target& target_;
    mutable std::mutex lock_;
};

template <std::same_as<Placement> P>
void refuse_overlap(const P& target, std::string_view name, const Buffer<Draft::Placed>& others) {
    for (const auto& [other, role] : others) {
        if (!detail::overlap(target, other, others.memory())) continue;
        fail(ErrorCode::invalid_argument, "the .into() column of ", name, " overlaps ", role.name.empty() ? "" : "the ",
             role.what, role.name, ": give it memory of its own");
    }
}

/// The sweep writes the caller's column itself where nothing could read it afterwards. Otherwise the result is a column
/// first, and is copied once all inputs have been read.
template <class Described, class Target, class Inner>
struct Written {
    const Described& into;
    const Target& target;
    Inner inner;
    bool direct = false;

    void aim(Draft& draft) {
        const auto& [node, function] = inner.term;
        const std::string_view name = Access::inside(into).name;
        draft.rows.add(target.size(), "the .into() column of ", name);
        detail::refuse_overlap(detail::placement_of(target), name, draft.inputs);

        using Cell = typename decltype(inner.term)::Cell;
        using T = typename Target::Value;
        const bool may_be_viewed = !Plain<T> || sizeof(T) == 1;
        direct = draft.scope < (may_be_viewed ? ReadScope::bytes_elsewhere : ReadScope::anywhere) &&
                 node->results == 1 && !node->read_later && !(Optional<Cell> && node->held_until > 0);
        if (direct) function->output.into(draft.arena.make<TargetSink<Described, Target, Cell>>(into, target));
    }

    [[nodiscard]] auto take(Memory* memory) const {
        return direct ? decltype(inner.take(memory))() : inner.take(memory);
    }

    std::tuple<> deliver(const auto& column) const {
        for (std::size_t row = 0; row < column.size(); ++row) {
            const auto& element = column[row];
            has_value(element) ? into.set(target.slot(row), value_in(element)) : into.set_null(target.slot(row));
        }
        return {};
    }
};

template <class C, class Target, class Fill>
auto result_of_call(auto& walk, auto& planner, const Into<C, Target, Fill>& into) {
    auto inner = detail::result_of_call(walk, planner, Access::inside(into).call);
    const auto& target = planner.bound(Access::inside(into).target);
    const Draft::Placed placed{detail::placement_of(target), {".into() column of ", Access::inside(into).name}};
    detail::refuse_overlap(placed.placement, placed.role.name, planner.draft.targets);
    planner.draft.targets.push_back(placed);
    return Written<Into<C, Target, Fill>, std::remove_cvref_t<decltype(target)>, decltype(inner)>{into, target, inner};
}

/// Nothing, the one result, or the tuple of several.
template <class... Results>
MULLION_INLINE auto unwrapped([[maybe_unused]] std::tuple<Results...> results) {
    if constexpr (sizeof...(Results) == 1) {
        return std::get<0>(std::move(results));
    } else if constexpr (sizeof...(Results) > 1) {
        return results;
    }
}

/// Stands for a call's result once a `static_assert` has failed, so that the code which takes it adds no errors.
template <class C>
auto refused_result() {
    if constexpr (is_instance<C, Into>) {
        return std::tuple();
    } else if constexpr (is_instance<C, Call> || is_instance<C, AnyCall>) {
        using T = typename C::Value;
        return std::tuple<std::conditional_t<C::nullable, NullableColumn<T>, Column<T>>>();
    } else {
        return std::tuple<Column<double>>();
    }
}

template <class... Calls>
auto refused_results() {
    return detail::unwrapped(std::tuple_cat(detail::refused_result<Calls>()...));
}

}  // namespace mullion::detail
