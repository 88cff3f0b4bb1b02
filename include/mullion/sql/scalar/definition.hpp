// Makes a kernel of a caller's own function.
#pragma once

#include <mullion/sql/scalar/kernel.hpp>
#include <mullion/table/read_back.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

struct Definition {
    std::string name;
    std::vector<LogicalType> parameters;
    Kernel kernel;
};

/// The `T` for a cell of `logical_type_of<T>()`. Nothing for a time that is not a whole number of `T`'s ticks.
template <class T>
std::optional<T> argument_of(WidenedCell<T> cell) {
    if constexpr (Time<T>) {
        return detail::time_from_ticks<T>(cell, unit_of<T>());
    } else {
        return static_cast<T>(cell);
    }
}

template <class T>
void set_result(Batch& batch, std::size_t row, const T& value) {
    if constexpr (is_instance<T, std::optional>) {
        if (value) return sql::set_result(batch, row, *value);
        batch.valid[row] = 0;
    } else if constexpr (std::is_pointer_v<T>) {
        sql::set_result(batch, row, value != nullptr ? std::optional<std::string_view>(value) : std::nullopt);
    } else if constexpr (Text<T>) {
        batch.out<std::string_view>()[row] = batch.text.copy(value);
    } else if constexpr (Time<T>) {
        const std::optional<std::int64_t> ticks = detail::ticks_of(value);
        batch.out<std::int64_t>()[row] = ticks.value_or(0);
        if (!ticks) batch.reject(row);
    } else {
        batch.out<WidenedCell<T>>()[row] = static_cast<WidenedCell<T>>(value);
    }
}

/// Only the rows that are marked valid are run, and only their cells are written.
template <class F, class... Parameters, std::size_t... Index>
void run_definition(Batch& batch, std::index_sequence<Index...> /*indices*/) {
    const F& callable = *static_cast<const F*>(batch.kernel.state.get());
    for (std::size_t row = 0; row < batch.count; ++row) {
        if (batch.valid[row] == 0) continue;
        [&](std::optional<Parameters>... arguments) {
            if (!(arguments && ...)) return batch.reject(row);
            sql::set_result(batch, row, callable(*std::move(arguments)...));
        }(sql::argument_of<Parameters>(batch.operands[Index].template as<WidenedCell<Parameters>>()[row])...);
    }
}

template <class T>
struct WithoutOptional : std::type_identity<T> {};
template <class T>
struct WithoutOptional<std::optional<T>> : std::type_identity<T> {};

template <class F, class Result, class... Parameters>
Definition definition_of(std::string name, F callable, std::function<Result(Parameters...)>* /*signature*/) {
    using Value = typename WithoutOptional<std::remove_cvref_t<Result>>::type;
    if constexpr (!((TableValue<std::remove_cvref_t<Parameters>> && !std::is_pointer_v<Parameters>) && ...)) {
        static_assert(never<F>,
                      "define() takes parameters that are bool, numbers, strings or chrono values: no optional "
                      "is needed, since the function is not called where an argument is null");
    } else if constexpr (!TableValue<Value>) {
        static_assert(never<F>,
                      "define() needs a result that is bool, a number, text or a chrono value, or an optional");
    } else if constexpr (!std::is_invocable_v<const F&, std::remove_cvref_t<Parameters>...>) {
        static_assert(never<F>,
                      "define() needs a callable that is const and does not change its arguments: threads "
                      "may call it at once");
    } else {
        Kernel kernel = make_kernel(logical_type_of<Value>(), {}, [](Batch& batch) {
            sql::run_definition<F, std::remove_cvref_t<Parameters>...>(batch, std::index_sequence_for<Parameters...>{});
        });
        kernel.reads = {cell_kind<WidenedCell<std::remove_cvref_t<Parameters>>>...};
        kernel.state = std::make_shared<const F>(std::move(callable));
        kernel.foreign = true;
        return {std::move(name), {logical_type_of<std::remove_cvref_t<Parameters>>()...}, std::move(kernel)};
    }
    return {};
}

template <class F>
Definition make_definition(std::string name, F callable) {
    if constexpr (requires { typename std::type_identity<decltype(std::function{std::declval<F>()})>; }) {
        using Signature = decltype(std::function{std::declval<F>()});
        return sql::definition_of(std::move(name), std::move(callable), static_cast<Signature*>(nullptr));
    } else {
        static_assert(never<F>, "define() needs a callable that names its parameters' types: no auto, no overloads");
        return {};
    }
}

}  // namespace mullion::detail::sql
