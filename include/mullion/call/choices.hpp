// The operations that look at nulls, or that use only some of their operands.
#pragma once

#include <mullion/call/scalar.hpp>

#include <optional>

namespace mullion::detail {

/// `||`, which a true decides, or `&&`, which a false does. The right side is not used where the left decides.
template <bool Deciding>
struct Connective : Operation {
    using Out = bool;

    static constexpr bool may_skip(std::size_t operand) { return operand == 1; }

    std::optional<bool> operator()(Faults& faults, const auto* left, const auto* right) const {
        const bool* a = faults.use(left);
        if (a != nullptr && *a == Deciding) return Deciding;
        const bool* b = faults.use(right);
        if (b != nullptr && *b == Deciding) return Deciding;
        return a != nullptr && b != nullptr ? std::optional(!Deciding) : std::nullopt;
    }
};

template <class T>
struct IfElse : Operation {
    using Out = Chosen<T>;

    static constexpr bool selects = true;
    static constexpr bool may_skip(std::size_t operand) { return operand > 0; }

    std::optional<Out> operator()(Faults& faults, const auto* condition, const auto* then, const auto* other) const {
        const bool* flag = faults.use(condition);
        return flag != nullptr && *flag ? detail::chosen<Out>(faults.use(then), "an arm of if_else")
                                        : detail::chosen<Out>(faults.use(other), "an arm of if_else");
    }
};

template <class T>
struct Coalesce : Operation {
    using Out = Chosen<T>;

    static constexpr bool may_skip(std::size_t operand) { return operand == 1; }

    std::optional<Out> operator()(Faults& faults, const auto* first, const auto* fallback) const {
        const auto* value = faults.use(first);
        return value != nullptr ? detail::chosen<Out>(value, "")
                                : detail::chosen<Out>(faults.use(fallback), "the fallback of coalesce");
    }
};

struct IsNull : Operation {
    using Out = bool;

    std::optional<bool> operator()(Faults& faults, const auto* operand) const { return faults.use(operand) == nullptr; }
};

}  // namespace mullion::detail
