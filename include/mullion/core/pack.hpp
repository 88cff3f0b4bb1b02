// A few values side by side, for where a `std::tuple` would only slow the compiler.
#pragma once

#include <mullion/core/config.hpp>

#include <cstddef>
#include <utility>

namespace mullion::detail {

template <std::size_t Index, class T>
struct PackItem {
    T value;
};

template <class Indices, class... Types>
struct PackOf;

/// An aggregate, so its values are made from left to right: `Pack<A, B>{{a}, {b}}`.
template <std::size_t... Index, class... Types>
struct PackOf<std::index_sequence<Index...>, Types...> : PackItem<Index, Types>... {
    /// `f(values...)`.
    template <class F>
    auto give(F f) {
        return f(PackItem<Index, Types>::value...);
    }

    template <class F>
    auto give(F f) const {
        return f(PackItem<Index, Types>::value...);
    }
};

template <class... Types>
using Pack = PackOf<std::index_sequence_for<Types...>, Types...>;

template <std::size_t Index, class T>
const T& item(const PackItem<Index, T>& pack) {
    return pack.value;
}

template <std::size_t Index, class T>
T& item(PackItem<Index, T>& pack) {
    return pack.value;
}

}  // namespace mullion::detail
