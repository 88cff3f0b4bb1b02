// Turns a typed call into the sources, frame and `Function` that the sweep runs, and its output into a column.
#pragma once

#include <mullion/call/call.hpp>

#include <cstddef>
#include <tuple>
#include <utility>

namespace mullion::detail {

/// What the calls of one `evaluate` share.
struct Site {
    Context& context;
    const FrameRule& frame;  ///< The window's.
};

/// What a part of a call is erased from. It is one value, since a tuple's elements are made from one each.
template <class Part>
struct Recipe {
    const Part& part;
    const Site& site;
};

/// A column as a source of `Cell`. Each erased part says how many `functions` it has, and lists them, the inner first.
template <class R, class Cell>
struct ErasedArgument {
    static constexpr std::size_t functions = 0;

    ErasedArgument(Recipe<R> recipe) : source(recipe.part, recipe.site.context.scratch()) {}
    static void list(Function**& /*next*/) {}

    ReaderSource<R, Cell> source;
};

template <class R>
struct ErasedFilter : ErasedArgument<R, bool> {
    explicit ErasedFilter(Recipe<R> recipe) : ErasedArgument<R, bool>(recipe), condition(this->source) {}
    [[nodiscard]] const Presence* presence() const { return &condition; }

    IsTrue condition;
};

template <>
struct ErasedFilter<NoFilter> {
    static constexpr std::size_t functions = 0;

    explicit ErasedFilter(Recipe<NoFilter> /*recipe*/) {}
    static void list(Function**& /*next*/) {}
    static const Presence* presence() { return nullptr; }
};

// In nested_call.hpp.
template <class Key, class C, class Cell, class Step>
class NestedArgument;
template <class Key, class C>
class NestedFilter;

inline std::size_t checked_min_periods(std::int64_t count, std::string_view name) {
    if (count < 0) fail(ErrorCode::invalid_argument, "min_periods of ", name, " is ", count, ", but must be 0 or more");
    return static_cast<std::size_t>(count);
}

/// The value for which a cell of a result stands, to be moved from if the cell owns it.
template <class Cell>
decltype(auto) release(Cell& cell) {
    if constexpr (Optional<Cell>) {
        return std::move(*cell);  // NOLINT(bugprone-unchecked-optional-access): the row is not null.
    } else {
        return from_cell(cell);
    }
}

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

/// How a call of kind `K` takes `R` as an argument. `Step` is a function that it passes through if it is a call.
template <class Key, class K, class R, class Step = void, class Cell = typename K::template Cell<typename R::Value>>
using ArgumentOf = std::conditional_t<R::is_call, NestedArgument<Key, R, Cell, Step>, ErasedArgument<R, Cell>>;

template <class Key, class K, class... Readers>
struct ErasedArguments {
    using Tuple = std::tuple<>;
    using Made = decltype(std::declval<const K&>().template make<Key>(CallSettings()));
    static constexpr std::size_t functions = 0;
};

template <class Key, class K, class First, class... Rest>
struct ErasedArguments<Key, K, First, Rest...> {
    using Head = ArgumentOf<Key, K, First, typename K::FirstIfNested>;
    using Tuple = std::tuple<Head, ArgumentOf<Key, K, Rest>...>;
    using Made = decltype(std::declval<const K&>().template make<Key>(
        CallSettings(), std::declval<Head&>().source, std::declval<ArgumentOf<Key, K, Rest>&>().source...));
    static constexpr std::size_t functions = (Head::functions + ... + ArgumentOf<Key, K, Rest>::functions);
};

/// `Key` is the `SoleKey` of the window. Nothing else of the window's type is here, so windows share the code.
template <class Key, class C>
class ErasedCall;

template <class Key, class K, class M, class... Readers>
class ErasedCall<Key, Call<K, M, Readers...>> {
    using OwnFrame = decltype(M::frame);
    using FilterReader = decltype(M::filter);
    using Filter = std::conditional_t<is_instance<FilterReader, Call>, NestedFilter<Key, FilterReader>,
                                      ErasedFilter<FilterReader>>;
    using Arguments = ErasedArguments<Key, K, Readers...>;

public:
    static constexpr std::size_t functions = Arguments::functions + Filter::functions + 1;
    static constexpr bool returns = true;

    ErasedCall(const Call<K, M, Readers...>& call, const Site& site)
        : ErasedCall(Access::inside(call), site, std::index_sequence_for<Readers...>()) {}

    void list(Function**& next) {
        if constexpr (functions > 1) {
            std::apply([&](auto&... arguments) { (arguments.list(next), ...); }, arguments_);
            filter_.list(next);
        }
        *next++ = &function_;
    }

    [[nodiscard]] auto& output() { return function_.output; }

    [[nodiscard]] auto result([[maybe_unused]] Memory* memory) {
        if constexpr (requires { K::template take_result<M::limited>(function_); }) {
            return K::template take_result<M::limited>(function_);
        } else if constexpr (K::never_null && !M::limited) {
            return detail::column_of<typename K::Result>(function_.output.take_column(), memory);
        } else {
            return function_.output.template take_nullable<typename K::Result>();
        }
    }

private:
    template <std::size_t... Index>
    ErasedCall(const auto& call, const Site& site, std::index_sequence<Index...> /*indices*/)
        : frame_(call.modifiers.frame, site.context.scratch()),
          filter_({call.modifiers.filter, site}),
          arguments_(Recipe<Readers>{std::get<Index>(call.arguments), site}...),
          function_(call.kind.template make<Key>(
              CallSettings{reads_frame<K> && !is_frame<OwnFrame> ? site.frame : frame_.rule, filter_.presence(),
                           checked_min_periods(call.modifiers.min_periods, call.kind.name), call.modifiers.ignore_nulls,
                           call.modifiers.distinct},
              std::get<Index>(arguments_).source...)) {}

    ErasedFrame<OwnFrame, Key> frame_;
    Filter filter_;
    typename Arguments::Tuple arguments_;
    typename Arguments::Made function_;
};

}  // namespace mullion::detail
