// Turns a typed call into the sources, frame and `Function` that the sweep runs, and its output into a column.
#pragma once

#include <mullion/evaluate/call.hpp>

#include <tuple>
#include <utility>

namespace mullion::detail {

template <class Filter>
struct ErasedFilter {
    ErasedFilter(const Filter& filter, Memory* memory) : source(filter, memory), condition(source) {}
    [[nodiscard]] const Presence* presence() const { return &condition; }

    ReaderSource<Filter> source;
    IsTrue condition;
};

template <>
struct ErasedFilter<NoFilter> {
    ErasedFilter(NoFilter /*filter*/, Memory* /*memory*/) {}
    static const Presence* presence() { return nullptr; }
};

template <class R, class Cell>
struct ErasedArgument {
    ErasedArgument(std::pair<const R&, Memory*> recipe) : source(recipe.first, recipe.second) {}

    ReaderSource<R, Cell> source;
};

template <class Spec, class C>
class ErasedCall;

template <class PartitionKeys, class OrderKeys, class WindowFrame, class K, class M, class... Readers>
class ErasedCall<WindowSpec<PartitionKeys, OrderKeys, WindowFrame>, Call<K, M, Readers...>> {
    using Spec = WindowSpec<PartitionKeys, OrderKeys, WindowFrame>;
    using Typed = Call<K, M, Readers...>;
    using OwnFrame = decltype(M::frame);
    using Filter = decltype(M::filter);
    using Key = typename SoleKey<OrderKeys>::Type;
    static constexpr bool framed = K::family == Family::value || K::family == Family::aggregate;
    static constexpr bool inherits_frame = framed && !is_frame<OwnFrame>;

    static_assert(framed || SpecTraits<Spec>::ordered,
                  "a ranking, offset or series function, such as rank() or lag(), needs an ordered window: add "
                  ".order_by(...), or .order_by(ml::input_order)");

    template <class R>
    using Argument = ErasedArgument<R, typename K::template Cell<typename R::Value>>;

public:
    static constexpr bool names_column =
        (!std::same_as<Readers, InputOrder> || ...) || !std::same_as<Filter, NoFilter> || has_offset_column<OwnFrame>;

    static void count_rows(const Typed& call, RowCount& count) {
        const auto& inside = Access::inside(call);
        std::apply([&](const auto&... readers) { (count.add(readers.size(), "argument of ", inside.kind.name), ...); },
                   inside.arguments);
        if constexpr (!std::same_as<Filter, NoFilter>)
            count.add(inside.modifiers.filter.size(), "filter of ", inside.kind.name);
        for_each_offset_column(inside.modifiers.frame, [&](const auto& reader) {
            count.add(reader.size(), "frame offset of ", inside.kind.name);
        });
    }

    ErasedCall(const Spec& spec, const Typed& call, Memory* memory)
        : ErasedCall(spec, Access::inside(call), memory, std::index_sequence_for<Readers...>()) {}

    [[nodiscard]] Function* function() { return &function_; }

    [[nodiscard]] auto result() {
        if constexpr (K::never_null && !M::limited) {
            return function_.output.take_column();
        } else {
            return function_.output.template take_nullable<typename K::Result>();
        }
    }

private:
    template <std::size_t... I>
    ErasedCall(const Spec& spec, const auto& call, Memory* memory, std::index_sequence<I...> /*indices*/)
        : frame_(choose_frame(spec, call.modifiers), memory),
          filter_(call.modifiers.filter, memory),
          arguments_(std::pair<const Readers&, Memory*>(std::get<I>(call.arguments), memory)...),
          function_(call.kind.template make<Key>(settings(call.modifiers, call.kind.name),
                                                 std::get<I>(arguments_).source...)) {
        K::template check_order<OrderKeys>();
    }

    static const auto& choose_frame([[maybe_unused]] const Spec& spec, [[maybe_unused]] const M& modifiers) {
        if constexpr (inherits_frame) {
            return Access::inside(spec).frame;
        } else {
            return modifiers.frame;
        }
    }

    [[nodiscard]] CallSettings settings(const M& modifiers, std::string_view name) const {
        if (modifiers.min_periods < 0) {
            fail(ErrorCode::invalid_argument, "min_periods of ", name, " is ", modifiers.min_periods,
                 ", but must be 0 or more");
        }
        return {frame_.rule, filter_.presence(), static_cast<std::size_t>(modifiers.min_periods),
                modifiers.ignore_nulls, modifiers.distinct};
    }

    ErasedFrame<std::conditional_t<inherits_frame, WindowFrame, OwnFrame>, OrderKeys> frame_;
    ErasedFilter<Filter> filter_;
    std::tuple<Argument<Readers>...> arguments_;
    decltype(std::declval<const K&>().template make<Key>(CallSettings(),
                                                         std::declval<Argument<Readers>&>().source...)) function_;
};

}  // namespace mullion::detail
