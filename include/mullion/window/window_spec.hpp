// A window: how rows are partitioned and ordered, and the frame its functions see by default.
#pragma once

#include <mullion/core/options.hpp>
#include <mullion/window/frame.hpp>
#include <mullion/window/frame_checks.hpp>
#include <mullion/window/order_key.hpp>

#include <tuple>
#include <utility>

namespace mullion {

/// SQL's `OVER (...)`, made by `partition_by`, `order_by` or `whole_table`. It only describes: its columns are read
/// when it is evaluated, and must live until then.
template <class PartitionKeys, class OrderKeys, class FrameType>
class WindowSpec {
public:
    /// This window ordered by `keys`. Tied rows keep their input order.
    template <class... Keys>
    [[nodiscard]] auto order_by(Keys&&... keys) const {
        static_assert(std::tuple_size_v<OrderKeys> == 0,
                      "this window already has an order: give all its keys to one .order_by(...), or start again from "
                      "its partition_by(...)");
        auto order = std::make_tuple(detail::make_order_key(std::forward<Keys>(keys))...);
        return detail::Access::make<WindowSpec<PartitionKeys, decltype(order), FrameType>>(
            inside_.partition, std::move(order), inside_.frame);
    }

    template <class... Keys>
    WindowSpec partition_by(const Keys&... /*keys*/) const {
        static_assert(detail::never<Keys...>,
                      "partition_by() comes first, and only once: write ml::partition_by(...).order_by(...)");
        return *this;
    }

    /// This window with a frame for the functions that name none. Ranking, offset and series functions ignore it. The
    /// default is RANGE from the start to the current row's last peer: without an order, the whole partition.
    template <class F>
    [[nodiscard]] auto frame([[maybe_unused]] F rows) const {
        if constexpr (detail::is_frame<F>) {
            if constexpr (std::tuple_size_v<OrderKeys> > 0) detail::check_frame<OrderKeys, F>();
            return detail::Access::make<WindowSpec<PartitionKeys, OrderKeys, F>>(inside_.partition, inside_.order,
                                                                                 std::move(rows));
        } else {
            static_assert(detail::never<F>,
                          ".frame() takes rows_between(...), range_between(...) or groups_between(...)");
            return *this;
        }
    }

private:
    friend detail::Access;

    WindowSpec(PartitionKeys partition, OrderKeys order, FrameType rows)
        : inside_{std::move(partition), std::move(order), std::move(rows)} {}

    struct {
        PartitionKeys partition;
        OrderKeys order;
        FrameType frame;
    } inside_;
};

/// A window over each group of rows with equal `keys`. Null is a key like any other.
template <class... Keys>
[[nodiscard]] auto partition_by(Keys&&... keys) {
    static_assert((!detail::is_instance<std::remove_cvref_t<Keys>, OrderKey> && ...),
                  "partition_by() takes columns: asc and desc belong in order_by()");
    auto partition = std::make_tuple(detail::make_order_key(std::forward<Keys>(keys))...);
    return detail::Access::make<WindowSpec<decltype(partition), std::tuple<>, detail::NoFrame>>(
        std::move(partition), std::tuple(), detail::NoFrame());
}

/// One window over all rows: `OVER ()`.
[[nodiscard]] inline auto whole_table() { return partition_by(); }

/// One window over all rows, ordered by `keys`: columns, `asc(...)`, `desc(...)` or `input_order`.
template <class... Keys>
[[nodiscard]] auto order_by(Keys&&... keys) {
    return whole_table().order_by(std::forward<Keys>(keys)...);
}

template <class Spec>
class Partitioner;

namespace detail {

template <class T>
concept Window = is_instance<T, WindowSpec> || is_instance<T, Partitioner>;

/// Stands where no window was given.
struct NoWindow {};

template <class W>
const auto& spec_of(const W& window) {
    if constexpr (is_instance<W, Partitioner>) {
        return Access::inside(window).spec;
    } else {
        return window;  // NOLINT(bugprone-return-const-ref-from-parameter): the caller's window outlives it.
    }
}

template <class W>
using SpecOf = std::remove_cvref_t<decltype(detail::spec_of(std::declval<const W&>()))>;

template <class Spec>
struct SpecTraits;

template <class... Partition, class... Order, class F>
struct SpecTraits<WindowSpec<std::tuple<OrderKey<Partition>...>, std::tuple<OrderKey<Order>...>, F>> {
    using OrderKeys = std::tuple<OrderKey<Order>...>;
    using FrameType = F;
    static constexpr bool ordered = sizeof...(Order) > 0;
};

/// Calls `visit(reader, role)` for each column that `spec` names.
template <class Spec>
void for_each_column(const Spec& spec, auto&& visit) {
    const auto& inside = Access::inside(spec);
    std::apply([&](const auto&... keys) { (visit(Access::inside(keys).reader, "a partition key"), ...); },
               inside.partition);
    std::apply([&](const auto&... keys) { (visit(Access::inside(keys).reader, "an order key"), ...); }, inside.order);
    detail::for_each_offset_column(inside.frame, [&](const auto& reader) { visit(reader, "a frame offset"); });
}

/// Learns a call's row count from its first column, and holds the others to it.
class RowCount {
public:
    MULLION_NOINLINE void add(std::size_t size, std::string_view role, std::string_view name = {}) {
        if (size != any_size && size > max_rows) {
            fail(ErrorCode::too_many_rows, role, name, " has ", size, " rows, but the limit is ", max_rows);
        }
        if (rows_ == any_size) rows_ = size;
        check_length(size, rows_, role, name);
    }

    [[nodiscard]] std::size_t rows() const { return rows_; }

private:
    std::size_t rows_ = any_size;
};

}  // namespace detail

}  // namespace mullion
