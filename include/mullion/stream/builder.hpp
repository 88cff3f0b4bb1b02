// Makes the windows and nodes of a stream: it is what a `Walk` shows a query to. For a checkpoint it also describes
// them.
#pragma once

#include <mullion/call/walk.hpp>
#include <mullion/stream/checkpoint/description.hpp>
#include <mullion/stream/checks.hpp>
#include <mullion/stream/contenders.hpp>
#include <mullion/stream/framed.hpp>
#include <mullion/stream/graph.hpp>
#include <mullion/stream/keyed_partitions.hpp>
#include <mullion/stream/nodes.hpp>
#include <mullion/stream/picks.hpp>
#include <mullion/stream/series.hpp>
#include <mullion/stream/tallies.hpp>

#include <array>
#include <string>
#include <tuple>

namespace mullion::detail::online {

/// What is being built.
struct Site {
    Graph& graph;
    Description* description;  ///< Null unless it is for a checkpoint.
    std::size_t columns = 0;   ///< How many distinct ones have been met.
};

template <class T>
struct Settled : std::type_identity<T> {};
template <class T>
struct Settled<Outcome<T>> : std::type_identity<T> {};

/// An operand in a description. If its values are `Held` they must be of a type that can be saved.
template <bool Held, class O>
std::string operand_words(const O& operand, bool marks_nulls = true) {
    using T = typename Settled<typename O::Value>::type;
    std::string type;
    if constexpr (Held) {
        type = online::saved_type<SavedAs<T>>();
    } else {
        type = TypeSpeller<false>::plain<T>();
    }
    if (O::nullable && marks_nulls) type += '?';
    if constexpr (is_instance<O, CallOperand>) {
        return Description::name_of(operand.node->line) + ' ' + type;
    } else if constexpr (std::same_as<O, ColumnOperand<InputOrder>>) {
        return "input_order";
    } else if constexpr (requires { operand.reader().projection; }) {
        return "field " + type;
    } else {
        return "constant " + type + online::spelled_if_seen(operand.reader().value(0));
    }
}

MULLION_NOINLINE inline std::string listed(std::initializer_list<std::string> words) {
    std::string all;
    for (const std::string& each : words) all.append(all.empty() ? "" : ", ").append(each);
    return '(' + all + ')';
}

/// Counts one more reader of each operand, and returns whether any holds a window function.
template <class... Operands>
bool read(const Operands&... operands) {
    bool has_window_call = false;
    [[maybe_unused]] const auto each = [&]<class O>([[maybe_unused]] const O& operand) {
        if constexpr (is_instance<O, CallOperand>) {
            ++operand.node->readers;
            has_window_call = has_window_call || operand.node->has_window_call;
        }
    };
    (each(operands), ...);
    return has_window_call;
}

/// `Input` is the class of the rows that the calls being walked read, and `path` leads to it.
template <class Input>
class Builder {
public:
    Site& site;
    const RowPath* path = nullptr;

    /// The builder for what an `AnyCall` on `Base` holds.
    template <class Base>
    [[nodiscard]] Builder<Base> inside() const {
        if constexpr (std::same_as<Base, Input>) {
            return *this;
        } else {
            const auto to_base = [](const void* row) -> const void* {
                return static_cast<const Base*>(static_cast<const Input*>(row));
            };
            return {site, &site.graph.make<RowPath>(RowPath{path, to_base})};
        }
    }

    template <class R>
    ColumnOperand<R> column(const R& reader, Role /*role*/) {
        ++site.columns;
        return ColumnOperand<R>(reader);
    }

    template <class OrderKeys, class Keys, class Order>
    using WindowType = KeyedPartitions<Input, Keys, Order, Measurable<typename SoleKey<OrderKeys>::Type>>;

    template <class OrderKeys, class... Keys, class... Order>
    Partitions* window(std::tuple<Keys...> keys, std::tuple<Order...> order,
                       const std::array<Direction, sizeof...(Order)>& directions) {
        const auto read_all = [](const auto&... each) { return online::read(each...); };
        if (std::apply(read_all, keys) || std::apply(read_all, order))
            fail(ErrorCode::unsupported, "in a Stream no key may hold a window function");
        std::size_t key = 0;
        if (((directions[key++].descending && std::same_as<Order, ColumnOperand<InputOrder>>) || ...))
            fail(ErrorCode::unsupported,
                 "a stream cannot go by desc(input_order), where each row comes before the last: use input_order");

        using First = std::tuple_element_t<0, std::tuple<Order...>>;
        using Type = std::conditional_t<std::same_as<First, ColumnOperand<InputOrder>>, InputOrder,
                                        Named<typename First::Value>>;
        Partitions& made = site.graph.make<WindowType<OrderKeys, std::tuple<Keys...>, std::tuple<Order...>>>(
            site.graph.memory, path, keys, order, directions, &type_tag<Type>);
        site.graph.windows.push_back(&made);
        if (site.description != nullptr) {
            const auto words = [](const auto&... each) { return listed({online::operand_words<true>(each)...}); };
            std::string line = "partition_by" + std::apply(words, keys) + " order_by" + std::apply(words, order);
            for (const Direction direction : directions) line += direction_words(direction);
            made.line = site.description->add(line);
        }
        return &made;
    }

    static void meet(const auto& /*named*/, Partitions* /*made*/) {}

    template <class Rule, class First, class... Others>
    auto scalar(Rule rule, First first, Others... others) {
        auto& node = site.graph.make<ScalarNode<Rule, First, Others...>>(rule, first, others...);
        node.has_window_call = online::read(first, others...);
        if constexpr (is_instance<First, CallOperand>) node.line = first.node->line;
        // One that has no name is the walk's own, and stands for its first operand.
        if (site.description != nullptr && !rule.name.empty()) {
            node.line = site.description->add_once(
                std::string(rule.name) +
                listed({online::operand_words<false>(first, false), online::operand_words<false>(others, false)...}));
        }
        return CallOperand<std::remove_reference_t<decltype(node)>>{&node};
    }

    template <class Spec, class K, class M, class F, class Filter, class... Operands>
    auto call(const K& kind, const M& modifiers, [[maybe_unused]] const F& frame, Partitions* over, Filter filter,
              Operands... operands) {
        using Order = OrderingOf<Spec>;
        constexpr bool nullable = !K::never_null || M::limited;
        const Settings& settings = modifiers;
        checked_min_periods(settings.min_periods, kind.name);
        check_state<K, typename Operands::Value...>(kind);
        online::read(filter, operands...);

        const auto add = [&]<class Stepper>(std::type_identity<Stepper> /*stepper*/, const FrameRule* rule,
                                            const auto&... rest) {
            using Made = WindowNode<K, nullable, Stepper, Filter, Operands...>;
            Made& node =
                site.graph.make<Made>(filter, Pack<Operands...>{{operands}...}, *over, kind, settings, rest...);
            node.has_window_call = true;
            if (site.description != nullptr)
                node.line = describe(kind, modifier_words(settings, M::limited), rule, over->line, filter, operands...);
            return CallOperand<Made>{&node};
        };
        if constexpr (reads_frame<K>) {
            // The default frame is allowed only where no rows tie, and there it is `running`.
            using Given = std::conditional_t<is_frame<F>, F, std::remove_const_t<decltype(running)>>;
            const FrameRule rule =
                is_frame<F> ? detail::frame_rule<typename Order::OrderValue>(frame) : detail::frame_rule<void>(running);
            return add(std::type_identity<
                           typename FramedFor<Order, K, !std::same_as<Filter, NoFilter>, M::limited, Given,
                                              Argument<typename Operands::Value, Operands::nullable>...>::Type>(),
                       &rule, rule, over->direction, Order::has_peers);
        } else {
            return add(
                std::type_identity<Series<Order, K, Argument<typename Operands::Value, Operands::nullable>...>>(),
                nullptr, over->direction);
        }
    }

    /// `inner`, a call whose results are of type `T`, with its type erased.
    template <class T, class Inner>
    CallOperand<ErasedNode<Input, T>> erased(Inner inner) {
        auto& node = site.graph.make<typename ErasedNode<Input, T>::template Of<Inner>>(inner);
        node.has_window_call = online::read(inner);
        node.line = inner.node->line;
        node.path = path;
        site.graph.stages.push_back(&node);
        return {&node};
    }

private:
    /// For an `AnyCall`, whose `serialize` no `static_assert` has looked into.
    template <class K, class... Values>
    static void check_state([[maybe_unused]] const K& kind) {
        if constexpr (!std::is_void_v<OwnState<K>> && has_text<Values...>) {
            TypeSpeller<false> speller;
            speller.type<OwnState<K>>(online::sample_of(kind));
            if (!speller.has_form)
                fail(ErrorCode::unsupported,
                     "in a Stream, a State that is given text must hold no view of it: use std::string");
        }
    }

    template <class K, class Filter, class... Operands>
    MULLION_COLD std::size_t describe(const K& kind, const std::string& modifiers, const FrameRule* frame,
                                      std::size_t window, [[maybe_unused]] const Filter& filter,
                                      const Operands&... operands) {
        std::string line = std::string(kind.name) + listed({online::operand_words<retains_arguments<K>>(operands)...}) +
                           online::constant_words(kind) + modifiers;
        if constexpr (!std::is_void_v<OwnState<K>>)
            line += " state " + online::saved_type<OwnState<K>>(online::sample_of(kind));
        if constexpr (!std::same_as<Filter, NoFilter>)
            line += " filter" + listed({online::operand_words<false>(filter)});
        line += " over " + Description::name_of(window);
        return site.description->add(frame != nullptr ? line + frame_words(*frame) : line);
    }
};

}  // namespace mullion::detail::online
