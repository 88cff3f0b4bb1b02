// The one traversal of a query's calls. It shows an engine each distinct column, window and call once, the inner first.
#pragma once

#include <mullion/call/parts.hpp>
#include <mullion/call/terms.hpp>
#include <mullion/core/pack.hpp>

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>
#include <tuple>
#include <utility>

namespace mullion::detail {

/// What a column is to a query, for messages: "argument of " and "sum".
struct Role {
    std::string_view what;
    std::string_view name = {};
};

/// Two terms of one type are the same if they read the same terms and these say so.
template <class R>
struct SameColumn {
    const R* reader;

    bool operator==(const SameColumn& other) const { return reader->same_as(*other.reader); }
};

/// An array, or one member of an array of structs, whatever container it is reached through.
template <class Element>
struct SameArray {
    const void* first;
    std::size_t stride, size;

    bool operator==(const SameArray&) const = default;
};

template <class Part>
struct SameAddress {
    const void* address;

    bool operator==(const SameAddress&) const = default;
};

template <std::size_t PartitionKeys, std::size_t OrderKeys>
struct SameWindow {
    std::array<const void*, PartitionKeys> partition;
    std::array<const void*, OrderKeys> order;
    std::array<Direction, OrderKeys> directions;

    bool operator==(const SameWindow&) const = default;
};

template <class K, class F, std::size_t Operands>
struct SameCall {
    const K* kind;
    StampUnless<std::equality_comparable<K>> stamp;
    const F* frame;
    Settings settings;
    std::array<const void*, Operands> operands;

    bool operator==(const SameCall& other) const {
        if constexpr (std::equality_comparable<K>) {
            if (!(*kind == *other.kind)) return false;
        }
        return stamp == other.stamp && settings == other.settings && operands == other.operands &&
               detail::same_frame(*frame, *other.frame);
    }
};

/// `Builder` makes what an engine runs. Each of these gives a handle, a small value that later ones are given:
///
///     column(reader, role)
///     window<OrderKeys>(partition, order, directions)    two tuples of handles, and an array
///     scalar(rule, operands...)                          see `ScalarRule`
///     call<Spec>(kind, modifiers, frame, window, filter, arguments...)    `filter` may be `NoFilter`
///
/// `meet(window, handle)` is called for each place where a window is named. What the builder is shown by reference
/// lasts as long as the query does. `Default` is the query's window, or `NoWindow`.
template <class Builder, class Default>
class Walk {
public:
    /// Nested `AnyCall`s, beyond which the stack might not hold the walk.
    static constexpr std::size_t deepest = 1000;

    Walk(Terms& terms, Builder& builder, const Default& window) : terms_(terms), builder_(builder), default_(window) {}

    /// The default window. It must be met before any call is.
    auto default_window() {
        using Made = decltype(window(default_));
        return terms_
            .once(SameAddress<Default>{&default_}, nullptr,
                  [&] {
                      const Made made = window(default_);
                      if (terms_.window_calls > 0) {
                          fail(ErrorCode::unsupported,
                               "a window function cannot be a key of the default window, a Partitioner or top_n");
                      }
                      return made;
                  })
            .handle;
    }

    /// A column or a call. If `Lenient`, one that may fail gives an `Outcome`.
    template <bool Lenient = false, class R>
    auto visit(const R& reader, [[maybe_unused]] Role role = {}) {
        if constexpr (Lenient && !is_fallible<R>) {
            return visit(reader, role);
        } else if constexpr (!R::is_call) {
            return column(reader, role);
        } else if constexpr (!std::remove_cvref_t<decltype(Access::inside(reader))>::shared) {
            return call<Lenient>(reader);
        } else {
            const void* address = std::addressof(*Access::inside(reader));
            using Same = SameAddress<std::pair<R, std::bool_constant<Lenient>>>;
            return terms_.once(Same{address}, address, [&] { return call<Lenient>(reader); }).handle;
        }
    }

    /// The operation `Op`, which has no state, on terms that have been met. Its results are of type `T`.
    template <class Op, class T, bool Lenient = false>
    auto apply(const auto&... operands) {
        static constexpr ScalarKind<Op, T, false> kind{};
        return scalar<Lenient>(kind, NoStamp(), operands...);
    }

private:
    template <class R>
    auto column(const R& reader, Role role) {
        auto met = terms_.once(SameColumn<R>{&reader}, nullptr, [&] { return builder_.column(reader, role); });
        if constexpr (requires { reader.first_element(); }) {
            using Range = std::remove_reference_t<decltype(reader.range())>;
            const SameArray<std::remove_cvref_t<typename R::Slot>> array{
                reader.size() > 0 ? reader.first_element() : nullptr, sizeof(std::ranges::range_value_t<Range&>),
                reader.size()};
            met.id = terms_.id_of(array, array.first);
        } else if constexpr (is_instance<R, RowField>) {
            met.id = terms_.id_of(SameColumn<R>{&reader}, nullptr);  // Inside an `AnyCall` too.
        }
        return met;
    }

    template <class W>
    auto window(const W& named) {
        const auto& spec = Access::inside(detail::spec_of(named));
        const auto met = window(spec.partition, std::make_index_sequence<std::tuple_size_v<decltype(spec.partition)>>(),
                                spec.order, std::make_index_sequence<std::tuple_size_v<decltype(spec.order)>>());
        builder_.meet(named, met.handle);
        return met;
    }

    template <class... Partition, std::size_t... By, class... Order, std::size_t... Then>
    auto window([[maybe_unused]] const std::tuple<Partition...>& partition, std::index_sequence<By...> /*indices*/,
                [[maybe_unused]] const std::tuple<Order...>& order, std::index_sequence<Then...> /*indices*/) {
        [[maybe_unused]] const Pack<decltype(key(std::get<By>(partition), ""))...> by{
            {key(std::get<By>(partition), "a partition key")}...};
        [[maybe_unused]] const Pack<decltype(key(std::get<Then>(order), ""))...> then{
            {key(std::get<Then>(order), "an order key")}...};
        SameWindow<sizeof...(By), sizeof...(Then)> same{{detail::item<By>(by).id...},
                                                        {detail::item<Then>(then).id...},
                                                        {Access::inside(std::get<Then>(order)).direction...}};
        if constexpr (sizeof...(By) > 1) std::sort(same.partition.begin(), same.partition.end(), std::less());
        return terms_.once(same, nullptr, [&] {
            return builder_.template window<std::tuple<Order...>>(
                std::tuple<decltype(detail::item<By>(by).handle)...>(detail::item<By>(by).handle...),
                std::tuple<decltype(detail::item<Then>(then).handle)...>(detail::item<Then>(then).handle...),
                same.directions);
        });
    }

    template <class R>
    auto key(const OrderKey<R>& given, std::string_view what) {
        return visit(Access::inside(given).reader, {what});
    }

    template <bool Lenient, class Row, class T>
    auto call(const AnyCall<Row, T>& erased) {
        if (++terms_.depth > deepest) fail(ErrorCode::limit_exceeded, "AnyCalls nest more than ", deepest, " deep");
        const auto met = (*Access::inside(erased)).template enter<Lenient>(terms_, builder_);
        --terms_.depth;
        return met;
    }

    template <bool Lenient, class K, class M, class... Readers>
    auto call(const Call<K, M, Readers...>& described) {
        if constexpr (!Lenient && is_fallible<Call<K, M, Readers...>> &&
                      requires { requires decltype(K::op)::is_callers; }) {
            // Only in its lenient form, so that it is not called again where that is needed too.
            return apply<Itself<typename K::Result>, typename K::Result>(visit<true>(described));
        } else {
            return call<Lenient>(detail::parts_of(described), std::index_sequence_for<Readers...>());
        }
    }

    /// Every compiler meets the operands from left to right.
    template <bool Lenient, class K, class M, class... Readers, std::size_t... Index>
    auto call(const CallParts<K, M, Readers...>& parts, std::index_sequence<Index...> /*indices*/) {
        [[maybe_unused]] const Role role{"argument of ", parts.kind.name};
        if constexpr (K::family == Family::scalar) {
            using Op = decltype(K::op);
            const Pack<decltype(visit<(Lenient || Op::may_skip(Index))>(detail::item<Index>(parts.arguments)))...>
                operands{{visit<(Lenient || Op::may_skip(Index))>(detail::item<Index>(parts.arguments), role)}...};
            return scalar<Lenient>(parts.kind, parts.stamp, detail::item<Index>(operands)...);
        } else {
            const auto over = window_for(parts.modifiers);
            const auto filter = filter_of(parts.modifiers.filter, parts.kind.name);
            [[maybe_unused]] const Pack<decltype(argument(detail::item<Index>(parts.arguments), filter, role))...>
                arguments{{argument(detail::item<Index>(parts.arguments), filter, role)}...};
            const auto& frame = detail::frame_of<K>(parts.modifiers, default_);
            const SameCall<K, FrameOf<K, M, Default>, 2 + sizeof...(Index)> same{
                &parts.kind,
                parts.stamp,
                &frame,
                parts.modifiers.settings(),
                {over.id, filter.id, detail::item<Index>(arguments).id...}};
            ++terms_.window_calls;
            return terms_.once(same, same.operands.back(), [&] {
                return builder_.template call<SpecOf<WindowOf<M, Default>>>(parts.kind, parts.modifiers, frame,
                                                                            over.handle, filter.handle,
                                                                            detail::item<Index>(arguments).handle...);
            });
        }
    }

    template <bool Lenient, class K, class... Handles>
    auto scalar(const K& kind, const StampUnless<std::equality_comparable<K>>& stamp, const Met<Handles>&... operands) {
        static constexpr NoFrame no_frame;
        const SameCall<K, NoFrame, sizeof...(Handles)> same{&kind, stamp, &no_frame, {}, {operands.id...}};
        return terms_.once(same, same.operands.front(), [&] {
            using Rule = ScalarRule<decltype(K::op), typename K::Result, Lenient, K::never_null>;
            return builder_.scalar(Rule{kind.name, &kind.op}, operands.handle...);
        });
    }

    template <class M>
    auto window_for([[maybe_unused]] const M& modifiers) {
        if constexpr (Window<decltype(M::window)>) {
            return window(modifiers.window);
        } else {
            return default_window();
        }
    }

    template <class R>
    auto filter_of([[maybe_unused]] const R& filter, [[maybe_unused]] std::string_view name) {
        if constexpr (std::same_as<R, NoFilter>) {
            return Met<NoFilter>{{}, nullptr};
        } else {
            return visit(filter, {"filter of ", name});
        }
    }

    /// A fault counts only in the rows that the filter keeps.
    template <class R, class Filter>
    auto argument(const R& reader, [[maybe_unused]] const Met<Filter>& filter, Role role) {
        if constexpr (is_fallible<R> && !std::same_as<Filter, NoFilter>) {
            return apply<OnlyWhere<typename R::Value>, typename R::Value>(visit<true>(reader, role), filter);
        } else {
            return visit(reader, role);
        }
    }

    Terms& terms_;
    Builder& builder_;
    const Default& default_;
};

}  // namespace mullion::detail
