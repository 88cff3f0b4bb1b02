// Finds the type of row that a query's fields name, and gives them a container.
#pragma once

#include <mullion/call/call.hpp>
#include <mullion/column/adaptors.hpp>
#include <mullion/column/row_field.hpp>

#include <concepts>
#include <tuple>
#include <type_traits>

namespace mullion::detail {

/// Stands among the classes that a query names for a column that has a container.
struct HasContainer {};

template <class... Classes>
struct Named {
    static constexpr bool has_container = (std::same_as<Classes, HasContainer> || ...);

    template <class Row>
    static constexpr bool all_bases_of = ((std::same_as<Row, Classes> || std::derived_from<Row, Classes>) && ...);

    template <class... More>
    Named<Classes..., More...> operator+(Named<More...> /*more*/) const {
        return {};
    }
};

/// The first of `Candidates` that derives from all of `All`, or void.
template <class All, class Candidates = All>
struct MostDerived {
    using type = void;
};
template <class All, class First, class... Rest>
struct MostDerived<All, Named<First, Rest...>>
    : std::conditional_t<All::template all_bases_of<First>, std::type_identity<First>,
                         MostDerived<All, Named<Rest...>>> {};

/// For each part of a query: the `Classes` that its fields name, and `on(part, rows)`, the same part with each field
/// reading `*rows`. The primary template is for parts that hold no field.
template <class Part>
struct Fields {
    static constexpr bool stored =
        Reader<Part> && !std::same_as<Part, InputOrder> && !is_instance<Part, ConstantReader>;
    using Classes = std::conditional_t<stored, Named<HasContainer>, Named<>>;

    static Part on(const Part& part, auto* /*rows*/) { return part; }
};

template <class... Lists>
auto joined(Lists... lists) {
    return (Named<>() + ... + lists);
}

template <class... Parts>
using ClassesIn = decltype(detail::joined(typename Fields<Parts>::Classes()...));

inline constexpr auto on_rows = []<class Part>(const Part& part, auto* rows) { return Fields<Part>::on(part, rows); };

template <class Projection>
struct Fields<RowField<Projection>> {
    using Classes = Named<typename RowField<Projection>::RowType>;

    template <class Range>
    static auto on(const RowField<Projection>& field, Range* rows) {
        return RangeReader<Range*, Projection>(rows, field.projection);
    }
};

/// As `nan_as_null` of a column with a container, so that `.into()` can tell where its values lie.
template <class Field>
struct Fields<RowField<UnlessNan<Field>>> {
    using Classes = typename Fields<Field>::Classes;

    static auto on(const RowField<UnlessNan<Field>>& field, auto* rows) {
        return MaskedReader(on_rows(field.projection.field, rows), ByNan());
    }
};

template <class... Parts>
struct Fields<std::tuple<Parts...>> {
    using Classes = ClassesIn<Parts...>;

    static auto on(const std::tuple<Parts...>& parts, [[maybe_unused]] auto* rows) {
        return std::apply([&](const Parts&... part) { return std::make_tuple(on_rows(part, rows)...); }, parts);
    }
};

template <class R>
struct Fields<OrderKey<R>> {
    using Classes = ClassesIn<R>;

    static auto on(const OrderKey<R>& key, auto* rows) {
        auto reader = on_rows(Access::inside(key).reader, rows);
        return Access::make<OrderKey<decltype(reader)>>(std::move(reader), Access::inside(key).direction);
    }
};

template <BoundKind Kind, class R, bool Zoned>
struct Fields<OffsetBound<Kind, R, Zoned>> {
    using Classes = ClassesIn<R>;

    static auto on(const OffsetBound<Kind, R, Zoned>& bound, auto* rows) {
        auto reader = on_rows(bound.reader, rows);
        return OffsetBound<Kind, decltype(reader), Zoned>{std::move(reader), bound.is_exclusive, bound.zone};
    }
};

template <Unit U, class Start, class End>
struct Fields<Frame<U, Start, End>> {
    using Classes = ClassesIn<Start, End>;

    static auto on(const Frame<U, Start, End>& frame, auto* rows) {
        auto start = on_rows(Access::inside(frame).start, rows);
        auto end = on_rows(Access::inside(frame).end, rows);
        return Access::make<Frame<U, decltype(start), decltype(end)>>(std::move(start), std::move(end),
                                                                      Access::inside(frame).exclude);
    }
};

template <class... Parts>
struct Fields<WindowSpec<Parts...>> {
    using Classes = ClassesIn<Parts...>;

    static auto on(const WindowSpec<Parts...>& spec, auto* rows) {
        const auto& [partition, order, frame] = Access::inside(spec);
        return Access::make<WindowSpec<decltype(on_rows(std::declval<Parts>(), rows))...>>(
            on_rows(partition, rows), on_rows(order, rows), on_rows(frame, rows));
    }
};

template <class K, class F, class Filter, bool Limited, class... Readers>
struct Fields<Call<K, Modifiers<F, Filter, Limited>, Readers...>> {
    using Classes = ClassesIn<F, Filter, Readers...>;

    static auto on(const Call<K, Modifiers<F, Filter, Limited>, Readers...>& call, auto* rows) {
        const auto& [kind, old, arguments] = Access::inside(call);
        using M = Modifiers<decltype(on_rows(old.frame, rows)), decltype(on_rows(old.filter, rows)), Limited>;
        return Access::make<Call<K, M, decltype(on_rows(std::declval<Readers>(), rows))...>>(
            kind,
            M{on_rows(old.frame, rows), on_rows(old.filter, rows), old.min_periods, old.ignore_nulls, old.distinct},
            on_rows(arguments, rows));
    }
};

/// A target may have a container of its own.
template <class C, class Target, class Fill>
struct Fields<Into<C, Target, Fill>> {
    using Classes = std::conditional_t<is_instance<Target, RowField>, ClassesIn<C, Target>, ClassesIn<C>>;

    static auto on(const Into<C, Target, Fill>& into, auto* rows) {
        const auto& [call, target, fill] = Access::inside(into);
        return Access::make<Into<decltype(on_rows(call, rows)), decltype(on_rows(target, rows)), Fill>>(
            on_rows(call, rows), on_rows(target, rows), fill);
    }
};

}  // namespace mullion::detail
