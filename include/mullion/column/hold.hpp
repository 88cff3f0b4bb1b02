// How a reader keeps hold of the caller's range, and what is said of something that is no such range.
#pragma once

#include <mullion/column/column.hpp>
#include <mullion/core/error.hpp>

#include <memory>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace mullion::detail {

template <class T>
concept RowRange =
    std::ranges::random_access_range<T&> && std::ranges::sized_range<T&> && !Text<std::remove_const_t<T>>;

template <class T>
concept ResultColumn = is_instance<T, Column> || is_instance<T, NullableColumn>;

/// A view held by value, behind the syntax of a pointer. Some views can only be read through a non-const object.
template <class View>
struct HeldView {
    mutable View view;
    View& operator*() const { return view; }
};

/// An empty column of `T`, to stand for one that was refused so that no further errors follow.
template <class T>
HeldView<std::span<T>> no_rows() {
    return {};
}

template <class T>
auto refuse_as_column() {
    if constexpr (Text<T>) {
        static_assert(never<T>, "text is a scalar, not a column: pass the column itself, not its name");
        return no_rows<int>();
    } else if constexpr (std::ranges::range<T&>) {
        static_assert(never<T>,
                      "a column must be a sized random-access range: copy a list, a set or a filtered view into a "
                      "std::vector");
        return no_rows<std::ranges::range_value_t<T&>>();
    } else if constexpr (std::is_pointer_v<T>) {
        static_assert(never<T>, "a pointer has no length: pass std::span{pointer, size} as the column");
        return no_rows<std::conditional_t<std::is_object_v<std::remove_pointer_t<T>>, std::remove_pointer_t<T>, int>>();
    } else if constexpr (requires { requires T::has_target; }) {
        static_assert(never<T>, "a call with .into() cannot be an argument: put .into() on the outermost call");
        return no_rows<double>();
    } else if constexpr (SelfContained<T>) {
        static_assert(never<T>, "a single value stands where a column is needed: pass a vector, a span or a field");
        return no_rows<T>();
    } else {
        static_assert(never<T>,
                      "this is not a column: pass a vector, a span, field(rows, f) or a call, or in a Query a member "
                      "pointer or field(f)");
        return no_rows<int>();
    }
}

/// Borrows a container, copies a view or takes over a temporary result. Dereference it to reach the range.
inline constexpr auto hold = []<class Range>([[maybe_unused]] Range&& range) {
    using Bare = std::remove_cvref_t<Range>;
    if constexpr (!RowRange<std::remove_reference_t<Range>> && !RowRange<Bare>) {
        return refuse_as_column<Bare>();
    } else if constexpr (std::ranges::view<Bare> && std::copy_constructible<Bare>) {
        return HeldView<Bare>{std::forward<Range>(range)};
    } else if constexpr (ResultColumn<Bare> && !std::is_lvalue_reference_v<Range>) {
        return std::make_shared<const Bare>(std::forward<Range>(range));
    } else {
        static_assert(std::is_lvalue_reference_v<Range>,
                      "a temporary container would die before it is read: give it a name first");
        return std::addressof(range);
    }
};

}  // namespace mullion::detail
