// A column with no container: one field of whatever rows a query is later given.
#pragma once

#include <mullion/column/deferred.hpp>

#include <cmath>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

namespace mullion {

namespace detail {

template <class Signature>
struct SoleParameter {
    using Type = void;
};
template <class Result, class Parameter>
struct SoleParameter<std::function<Result(Parameter)>> {
    using Type = std::remove_cvref_t<Parameter>;
};

/// The class of which `Projection` is a member, or that it takes. Void if it names none.
template <class Projection>
struct RowNamedBy {
    using Type = void;
};
template <class Member, class Class>
struct RowNamedBy<Member Class::*> {
    using Type = Class;
};
template <class Projection>
    requires(!std::is_member_pointer_v<Projection>) && requires(Projection callable) { std::function{callable}; }
struct RowNamedBy<Projection> : SoleParameter<decltype(std::function{std::declval<Projection>()})> {};

template <class Projection, class Row = typename RowNamedBy<Projection>::Type>
using ElementOfRow = std::remove_cvref_t<std::invoke_result_t<const Projection&, Row&>>;

template <class Projection>
class RowField : public Deferred<ValueIn<ElementOfRow<Projection>>, may_be_null<ElementOfRow<Projection>>, false> {
public:
    using RowType = typename RowNamedBy<Projection>::Type;
    using Slot = std::invoke_result_t<const Projection&, RowType&>;

    explicit RowField(Projection pick) : projection(std::move(pick)) {}

    /// The element in `row`, for `has_value` and `value_in`; a reference if it lies in the row.
    template <class R>
    [[nodiscard]] decltype(auto) of(R& row) const {
        return std::invoke(projection, row);
    }

    Projection projection;
};

/// The projection of a floating-point field, with NaN as null.
template <class Field>
struct UnlessNan {
    Field field;

    std::optional<typename Field::Value> operator()(const typename Field::RowType& row) const {
        const auto& element = field.of(row);
        if (!has_value(element) || std::isnan(value_in(element))) return std::nullopt;
        return value_in(element);
    }
};

}  // namespace detail

/// A column of any rows, for a `Query`: `projection` is a member pointer, or a callable whose one parameter names the
/// rows' type. The callable may return an `optional` or an owning string, and may be called repeatedly and
/// concurrently.
template <class Projection>
[[nodiscard]] auto field(Projection projection) {
    using Row = typename detail::RowNamedBy<Projection>::Type;
    if constexpr (std::is_invocable_v<const Projection&, std::add_lvalue_reference_t<Row>>) {
        return detail::RowField<Projection>(std::move(projection));
    } else {
        static_assert(detail::never<Projection>,
                      "field(f) takes a member pointer, or a callable that names its row type and is not mutable, as "
                      "in [](const Trade& trade) {...}: it cannot take auto");
        return detail::ConstantReader(0);
    }
}

}  // namespace mullion
