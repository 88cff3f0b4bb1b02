// Parts the arguments of `map` into columns, and scalars that are bound to its function.
#pragma once

#include <mullion/column/reader.hpp>

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <tuple>
#include <utility>

namespace mullion::detail {

/// Stands among the scalars where a column's value goes.
struct FromColumn {
    template <ColumnLike C>
    explicit FromColumn(C& /*column*/) {}
};

template <class Argument>
struct ArgumentTraits {
    using Value = std::conditional_t<Text<std::remove_cvref_t<Argument>>, std::string, std::decay_t<Argument>>;
    using Kept = Value;
};
template <ColumnLike Argument>
struct ArgumentTraits<Argument> {
    using Value = ValueOf<Argument&>;
    using Kept = FromColumn;
};

/// What the function sees of an argument. A scalar is copied, and text with its bytes.
template <class Argument>
using ArgumentValue = typename ArgumentTraits<Argument>::Value;

/// `F` as a function of the columns' values alone.
template <class F, class... Kept>
struct WithScalars {
    F f;
    std::tuple<Kept...> kept;

    decltype(auto) operator()(const auto&... values) const {
        return call(std::tie(values...), std::index_sequence_for<Kept...>());
    }

private:
    template <std::size_t... Index>
    [[nodiscard]] decltype(auto) call(const auto& values, std::index_sequence<Index...> /*indices*/) const {
        return std::invoke(f, argument<Index>(values)...);
    }

    template <std::size_t Index>
    [[nodiscard]] const auto& argument([[maybe_unused]] const auto& values) const {
        if constexpr (is_column[Index]) {
            return std::get<columns_before(Index)>(values);
        } else {
            return std::get<Index>(kept);
        }
    }

    static constexpr std::size_t columns_before(std::size_t place) {
        std::size_t count = 0;
        for (std::size_t i = 0; i < place; ++i) count += is_column[i] ? 1U : 0U;
        return count;
    }

    static constexpr std::array<bool, sizeof...(Kept)> is_column{std::same_as<Kept, FromColumn>...};
};

template <class F, class... Arguments>
auto with_scalars(F f, [[maybe_unused]] Arguments&... arguments) {
    if constexpr ((ColumnLike<Arguments> && ...)) {
        return f;
    } else {
        return WithScalars<F, typename ArgumentTraits<Arguments>::Kept...>{
            std::move(f), {static_cast<typename ArgumentTraits<Arguments>::Kept>(arguments)...}};
    }
}

/// A tuple of a reader for each of `arguments` that is a column.
template <class... Arguments>
auto readers_among(Arguments&&... arguments) {
    const auto reader_if_column = []<class Argument>([[maybe_unused]] Argument&& argument) {
        if constexpr (ColumnLike<Argument>) {
            return std::make_tuple(make_reader(std::forward<Argument>(argument)));
        } else {
            return std::tuple();
        }
    };
    return std::tuple_cat(reader_if_column(std::forward<Arguments>(arguments))...);
}

}  // namespace mullion::detail
