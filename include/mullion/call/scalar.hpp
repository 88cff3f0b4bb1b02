// Calls that see only their own row, and how one fails in some rows without failing in all.
//
// `if_else(n < 100, n * n, 0)` must not fail where `n * n` overflows in the arm that is not chosen. So that arm is
// computed *leniently*: each row gives an `Outcome`, a value or a fault, and the fault is raised only by a reader that
// uses the row. Everywhere else a call is strict, and raises its fault at once.
#pragma once

#include <mullion/call/call.hpp>

#include <functional>
#include <optional>
#include <string_view>
#include <utility>

namespace mullion::detail {

struct Fault {
    ErrorCode code;
    std::string_view message;
};

/// Holds a value or a fault.
template <class T>
struct Outcome {
    std::optional<T> value;
    const Fault* fault = nullptr;
};

/// The fault, if any, of the row being computed.
struct Faults {
    const Fault* found = nullptr;

    /// Takes up an operand, and its fault if it has one. Null stands for a null.
    template <class T>
    const T* use(const T* operand) const {
        return operand;
    }

    template <class T>
    const T* use(const Outcome<T>* operand) {
        if (operand != nullptr && operand->fault != nullptr) found = operand->fault;
        return operand != nullptr && operand->value ? std::addressof(*operand->value) : nullptr;
    }
};

/// The defaults for an operation. It is called as `op(faults, operands...)`, with a pointer to each operand's value or
/// `Outcome`, and gives an `optional<Out>`. `Out` is the result's type, or a view of an operand's text.
struct Operation {
    /// Whether it finds faults of its own.
    static constexpr bool can_fail = false;
    /// Whether it is a function of the caller's, which is given text as the column's own type and not as a view.
    static constexpr bool is_callers = false;
    /// If not void, a function of the operands' values that gives its result and is harmless on whatever lies under a
    /// null, so that it vectorises.
    using Total = void;
    /// Whether it gives its second operand where the first is true, and otherwise its third.
    static constexpr bool selects = false;

    /// Whether some rows leave this operand unused.
    static constexpr bool may_skip(std::size_t /*operand*/) { return false; }
};

/// `F` of the operands' values, and null where one is null or `F` gives a null.
template <class F, class T>
struct NullForNull : Operation {
    using Out = T;

    [[no_unique_address]] F f;

    bool operator==(const NullForNull& other) const
        requires Transparent<F>
    {
        return detail::alike(f, other.f);
    }

    MULLION_INLINE std::optional<T> operator()(Faults& faults, const auto*... operands) const {
        return on_values(faults.use(operands)...);
    }

private:
    [[nodiscard]] MULLION_INLINE std::optional<T> on_values(const auto*... values) const {
        if (!(values && ...)) return std::nullopt;
        auto&& result = std::invoke(f, *values...);
        if constexpr (may_be_null<std::remove_cvref_t<decltype(result)>>) {
            return has_value(result) ? std::optional<T>(std::in_place, value_in(result)) : std::nullopt;
        } else {
            return std::optional<T>(std::in_place, std::forward<decltype(result)>(result));
        }
    }
};

template <class Op, class T, bool NeverNull>
struct ScalarKind : Kind {
    using Result = T;
    static constexpr Family family = Family::scalar;
    static constexpr bool never_null = NeverNull;
    static constexpr bool is_col = requires { requires Op::is_col; };

    std::string_view name;
    Op op;

    bool operator==(const ScalarKind&) const = default;
};

/// The call of `op`, whose results are of type `T`, on these readers.
template <class T, bool NeverNull, class Op, class... Readers>
auto scalar_call(std::string_view name, Op op, Readers... readers) {
    return detail::make_call(ScalarKind<Op, T, NeverNull>{{}, name, std::move(op)}, std::move(readers)...);
}

/// The reader of an operand: a call, a column, or a scalar, which is copied with any text in it.
template <class X>
auto operand_of(X&& operand) {
    if constexpr (ColumnLike<X>) {
        return make_reader(std::forward<X>(operand));
    } else if constexpr (Text<std::remove_cvref_t<X>>) {
        return ConstantReader(std::string(std::string_view(operand)));
    } else {
        return ConstantReader<std::decay_t<X>>(std::forward<X>(operand));
    }
}

/// An operation as an engine runs it: `rule(operands...)` gives an `optional<Out>` that stands for a `Result`. It
/// borrows the operation.
template <class Op, class T, bool Lenient, bool NeverNull = false>
struct ScalarRule {
    static constexpr bool never_null = NeverNull;

    using Result = std::conditional_t<Lenient, Outcome<T>, T>;
    using Out = std::conditional_t<Lenient, Outcome<T>, typename Op::Out>;
    using Total = std::conditional_t<Lenient, void, typename Op::Total>;
    static constexpr bool selects = Op::selects;

    /// What it is given a pointer to, for an operand of this type.
    template <class Value>
    using Seen = std::conditional_t<Text<Value> && !Op::is_callers, std::string_view, Value>;

    std::string_view name;
    const Op* op;

    MULLION_INLINE std::optional<Out> operator()(const auto*... operands) const {
        Faults faults;
        auto result = (*op)(faults, operands...);
        if constexpr (Lenient) {
            if (faults.found != nullptr) return Out{std::nullopt, faults.found};
            if (!result) return std::nullopt;
            return Out{std::optional<T>(std::in_place, std::move(*result))};
        } else {
            if (faults.found != nullptr) fail(faults.found->code, faults.found->message);
            return result;
        }
    }
};

/// An operand's value as the `Out` of a choice among operands. An integer must fit.
template <class Out>
std::optional<Out> chosen(const auto* value, std::string_view role) {
    if (value == nullptr) return std::nullopt;
    return detail::as_stand_in<Out>(*value, role);
}

/// The `Out` of an operation that gives one of its operands as a `T`.
template <class T>
using Chosen = std::conditional_t<Text<T>, std::string_view, T>;

/// Its operand, as a `T`. `col` runs it only where it is itself a result.
template <class T>
struct Itself : Operation {
    using Out = Chosen<T>;
    static constexpr bool is_col = true;

    std::optional<Out> operator()(Faults& faults, const auto* operand) const {
        return detail::chosen<Out>(faults.use(operand), "");
    }
};

/// Its first operand where the second is `When`, and otherwise null. A null condition counts as false.
template <class T, bool When = true>
struct OnlyWhere : Operation {
    using Out = Chosen<T>;

    static constexpr bool may_skip(std::size_t operand) { return operand == 0; }

    std::optional<Out> operator()(Faults& faults, const auto* value, const auto* condition) const {
        const bool* flag = faults.use(condition);
        if ((flag != nullptr && *flag) != When) return std::nullopt;
        return detail::chosen<Out>(faults.use(value), "");
    }
};

}  // namespace mullion::detail
