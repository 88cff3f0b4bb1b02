// What stands for a column that is not there yet: a call, or a field with no container.
#pragma once

#include <mullion/column/reader.hpp>

#include <cstddef>
#include <cstdlib>
#include <type_traits>

namespace mullion::detail {

template <bool IsCall>
constexpr void refuse_to_read() {
    static_assert(!IsCall, "a call is not a column yet: pass it to evaluate(), and use the result here");
    static_assert(IsCall,
                  "a member pointer or field(f) has no rows of its own: use it in a Query and call evaluate(query, "
                  "rows), or write field(rows, &Row::member)");
}

namespace formula {

/// A base of every call, through which the operators are found for calls and for nothing else.
struct Operand {};

}  // namespace formula

/// Their base. It has the members of a reader only so that whatever tries to read one gets a single error.
template <class T, bool Nullable, bool IsCall>
struct Deferred : ReaderBase {
    using Value = T;
    static constexpr bool nullable = Nullable;
    static constexpr bool is_call = IsCall;
    static constexpr bool is_deferred = true;

    [[nodiscard]] std::size_t size() const { return valid(0) ? 1 : 0; }
    [[nodiscard]] bool valid(std::size_t /*row*/) const { return refuse_to_read<IsCall>(), false; }
    [[noreturn]] const T& value(std::size_t /*row*/) const { std::abort(); }
    void for_each_store(auto&& /*visit*/) const {}
};

template <class T>
concept DeferredColumn = FieldName<std::remove_cvref_t<T>> || std::remove_cvref_t<T>::is_deferred;

}  // namespace mullion::detail
