// A column with no container: one field of whatever rows a query is later given.
#pragma once

#include <mullion/column/deferred.hpp>

#include <functional>
#include <type_traits>
#include <utility>

namespace mullion {

namespace detail {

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

    [[nodiscard]] bool same_as(const RowField& other) const {
        return stamp_ == other.stamp_ && detail::alike(projection, other.projection);
    }

    Projection projection;

private:
    [[no_unique_address]] StampUnless<Transparent<Projection>> stamp_;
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
