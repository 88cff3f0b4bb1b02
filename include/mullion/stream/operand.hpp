// A column or a call as a stream reads it: one element for each row that arrives.
#pragma once

#include <mullion/stream/framed.hpp>
#include <mullion/sweep/erased_frame.hpp>

#include <optional>
#include <tuple>
#include <utility>

namespace mullion::detail::online {

/// Runs a kind of call that reads no frame. A specialisation has a constructor from `(site, kind, modifiers)`, a
/// partition's `State`, and `step(state, arrival, elements...)`, which gives an `optional` result.
template <class Site, class K, class... Readers>
class Stepper;

/// The element of `reader`, which is no call, in row `number` of a stream.
inline constexpr auto element_of = []<class R>([[maybe_unused]] const R& reader, [[maybe_unused]] auto& row,
                                               [[maybe_unused]] std::uint64_t number) -> decltype(auto) {
    if constexpr (is_instance<R, RowField>) {
        return reader.of(row);
    } else if constexpr (std::same_as<R, NoFilter>) {
        return true;
    } else {
        return reader.value(static_cast<std::size_t>(number));
    }
};

/// A field, a constant, `input_order` or `NoFilter`.
template <class Site, class R>
class Operand {
public:
    struct State {};

    Operand(const Site& /*site*/, const R& reader) : reader_(reader) {}

    MULLION_INLINE decltype(auto) step(State& /*state*/, const Arrival& arrival, auto& row) const {
        return element_of(reader_, row, arrival.number);
    }

private:
    R reader_;
};

/// An element of the reader `R` as its users expect it: a call's result owns text that they take as a view.
template <class R>
MULLION_INLINE decltype(auto) as_declared(const auto& element) {
    using Value = typename R::Value;
    if constexpr (!R::is_call || std::same_as<Owned<Value>, Value>) {
        return element;
    } else {
        const auto viewed = [](const Owned<Value>& owned) {
            if constexpr (Text<Value>) {
                return Value(owned);
            } else {
                return Value(owned.begin(), owned.end());
            }
        };
        return has_value(element) ? std::optional(viewed(value_in(element))) : std::nullopt;
    }
}

/// The frame in which a call runs. The default one is valid here only where no rows tie.
template <class Site, class OwnFrame>
auto frame_for([[maybe_unused]] const Site& site, [[maybe_unused]] const OwnFrame& own) {
    if constexpr (is_frame<OwnFrame>) {
        return own;
    } else if constexpr (is_frame<typename Site::Frame>) {
        return site.frame;
    } else {
        return running;
    }
}

template <class Site, class K, class M, class... Readers>
class Operand<Site, Call<K, M, Readers...>> {
    using Filter = decltype(M::filter);
    using F = decltype(online::frame_for(std::declval<Site>(), std::declval<M>().frame));
    using Step = std::conditional_t<reads_frame<K>, Framed<Site, K, M, F, Readers...>, Stepper<Site, K, Readers...>>;
    using Value = Owned<typename K::Result>;

public:
    using Result = std::conditional_t<Call<K, M, Readers...>::nullable, std::optional<Value>, Value>;

    struct State {
        [[no_unique_address]] typename Step::State own{};
        [[no_unique_address]] std::tuple<typename Operand<Site, Readers>::State...> arguments;
        [[no_unique_address]] typename Operand<Site, Filter>::State filter;
    };

    Operand(const Site& site, const Call<K, M, Readers...>& call)
        : arguments_(std::apply([&](const Readers&... reader) { return Arguments({site, reader}...); },
                                detail::parts_of(call).arguments)),
          filter_(site, detail::parts_of(call).modifiers.filter),
          step_(make_step(site, detail::parts_of(call).kind, detail::parts_of(call).modifiers)) {}

    MULLION_INLINE Result step(State& state, const Arrival& arrival, auto& row) {
        std::optional<Value> result = run(state, arrival, row, std::index_sequence_for<Readers...>());
        if constexpr (std::same_as<Result, Value>) {
            return std::move(*result);  // NOLINT(bugprone-unchecked-optional-access): this kind is never null.
        } else {
            return result;
        }
    }

private:
    using Arguments = std::tuple<Operand<Site, Readers>...>;

    static Step make_step(const Site& site, const K& kind, const M& modifiers) {
        checked_min_periods(modifiers.min_periods, kind.name);
        if constexpr (reads_frame<K>) {
            return {site, kind, modifiers,
                    detail::frame_rule<typename Site::Key>(online::frame_for(site, modifiers.frame))};
        } else {
            return {site, kind, modifiers};
        }
    }

    template <std::size_t Index>
    MULLION_INLINE decltype(auto) argument(State& state, const Arrival& arrival, auto& row) {
        return std::get<Index>(arguments_).step(std::get<Index>(state.arguments), arrival, row);
    }

    /// A call inside sees every row, whatever the outer call's filter.
    template <std::size_t... Index>
    MULLION_INLINE std::optional<Value> run(State& state, const Arrival& arrival, auto& row,
                                            std::index_sequence<Index...> /*indices*/) {
        if constexpr (reads_frame<K>) {
            const auto& condition = filter_.step(state.filter, arrival, row);
            return step_.step(state.own, arrival, has_value(condition) && value_in(condition),
                              online::as_declared<Readers>(argument<Index>(state, arrival, row))...);
        } else {
            return step_.step(state.own, arrival,
                              online::as_declared<Readers>(argument<Index>(state, arrival, row))...);
        }
    }

    Arguments arguments_;
    Operand<Site, Filter> filter_;
    Step step_;
};

}  // namespace mullion::detail::online
