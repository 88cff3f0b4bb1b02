// A query's distinct columns and calls as a stream runs them. Each call is one node, which its readers point to by its
// own type, so a row is pulled through them with no virtual call.
#pragma once

#include <mullion/call/scalar.hpp>
#include <mullion/core/pack.hpp>
#include <mullion/stream/graph.hpp>

#include <new>
#include <optional>
#include <utility>

namespace mullion::detail::online {

// An operand is what the builder gives for a column or a call. It has a `Value`, says whether it is `nullable`, and
// `get(turn, row)` gives that row's element, for `has_value` and `value_in`. Its `weight` is about how many calls it
// would take in line. A turn is a `Turn` or a `SoleTurn`.

/// A field, a constant or `input_order`.
template <class R>
class ColumnOperand {
public:
    using Value = typename R::Value;
    static constexpr bool nullable = R::nullable;
    static constexpr std::size_t weight = 0;

    explicit ColumnOperand(const R& described) {
        if constexpr (is_small) {
            held_.emplace(described);
        } else {
            held_ = &described;
        }
    }

    [[nodiscard]] const R& reader() const { return *held_; }  // NOLINT(bugprone-unchecked-optional-access)

    template <class Input>
    [[nodiscard]] MULLION_INLINE decltype(auto) get([[maybe_unused]] Turn turn,
                                                    [[maybe_unused]] const Input& row) const {
        if constexpr (std::same_as<R, InputOrder>) {
            return static_cast<Value>(turn.number);
        } else if constexpr (!is_instance<R, RowField>) {
            return reader().value(0);
        } else if constexpr (std::is_invocable_v<const decltype(R::projection)&, const Input&>) {
            return reader().of(row);
        } else {
            return reader().of(const_cast<Input&>(row));  // A getter that is not marked const.
        }
    }

private:
    static constexpr bool is_small = std::is_trivially_copyable_v<R> && sizeof(R) <= 2 * sizeof(void*);

    std::conditional_t<is_small, std::optional<R>, const R*> held_;
};

/// The type in which a node holds a result of type `T`.
template <class T>
struct Stored : std::type_identity<Owned<T>> {};
template <class T>
struct Stored<Outcome<T>> : std::type_identity<Outcome<Owned<T>>> {};

/// An element as an `optional<To>`, where one of the two owns the text that the other views.
template <class To>
std::optional<To> recast(const auto& element) {
    if (!has_value(element)) return std::nullopt;
    const auto& value = value_in(element);
    if constexpr (is_instance<To, Outcome>) {
        return To{online::recast<typename decltype(To::value)::value_type>(value.value), value.fault};
    } else if constexpr (Text<To>) {
        return To(value);
    } else {
        return To(value.begin(), value.end());
    }
}

/// The base of a call whose results are of type `T`. It has `compute(turn, row)`, which must run once for each row.
template <class T, bool Nullable, class... Operands>
struct Node {
    using Value = T;
    using Result = std::optional<typename Stored<T>::type>;
    static constexpr bool nullable = Nullable;
    static constexpr std::size_t weight = std::min<std::size_t>((1 + ... + Operands::weight), 100);

    Result result;
    std::uint64_t serial = 0;  ///< Of the turn that `result` is for.
    std::size_t readers = 0;
    std::size_t line = 0;  ///< In a description.
    bool has_window_call = false;
};

/// A result of type `Value` as its readers expect it: it owns text that they take as a view.
template <class Value>
MULLION_INLINE decltype(auto) as_declared(const auto& result) {
    if constexpr (std::same_as<typename Stored<Value>::type, Value>) {
        return result;
    } else {
        return online::recast<Value>(result);
    }
}

template <class N>
struct CallOperand {
    using Value = typename N::Value;
    static constexpr bool nullable = N::nullable;
    static constexpr std::size_t weight = N::weight;

    N* node;

    [[nodiscard]] MULLION_INLINE decltype(auto) get(const auto& turn, const auto& row) const {
        if constexpr (nullable) {
            return online::as_declared<Value>(shared(turn, row));
        } else {
            return online::as_declared<Value>(*shared(turn, row));  // NOLINT(bugprone-unchecked-optional-access)
        }
    }

    /// Gives `out`, a number or an empty `optional`, the result. If there is no other reader, and `InLine`, the node
    /// runs here and stores nothing.
    template <bool InLine>
    MULLION_INLINE void take(const auto& turn, const auto& row, auto& out) const {
        if constexpr (InLine) {
            if (node->readers == 1) [[likely]]
                return run(turn, row, out);
        }
        if (node->serial != turn.serial) store_out_of_line(turn, row);
        if (node->result) node->readers == 1 ? put(out, std::move(*node->result)) : put(out, *node->result);
    }

private:
    [[nodiscard]] MULLION_INLINE const typename N::Result& shared(const auto& turn, const auto& row) const {
        if (node->serial == turn.serial) return node->result;
        if constexpr (std::same_as<decltype(turn), const SoleTurn&> && N::weight <= 4) {
            store(turn, row);
        } else {
            store_out_of_line(turn, row);
        }
        return node->result;
    }

    /// Or a call that is read twice at each level would be compiled twice as often at the next.
    MULLION_NOINLINE void store_out_of_line(Turn turn, const auto& row) const { store(turn, row); }

    MULLION_INLINE void store(const auto& turn, const auto& row) const {
        node->result.reset();
        run(turn, row, node->result);
        node->serial = turn.serial;
    }

    /// To copy a whole `optional` that was just written would stall the processor.
    MULLION_INLINE void run(const auto& turn, const auto& row, auto& out) const {
        if (auto result = node->compute(turn, row)) put(out, std::move(*result));
    }

    template <class Out, class V>
    static MULLION_INLINE void put(Out& out, V&& value) {
        if constexpr (Optional<Out>) {
            out.emplace(std::forward<V>(value));
        } else {
            out = value;
        }
    }
};

/// An element as a pointer to a `Seen`, which is made only if the element holds none. Null stands for a null.
template <class Seen, class Element>
class Shown {
    static constexpr bool converts = !std::same_as<decltype(value_in(std::declval<const Element&>())), const Seen&>;

public:
    explicit MULLION_INLINE Shown(const Element& element) {
        if constexpr (converts) {
            if (has_value(element)) value_.emplace(value_in(element));
        } else {
            if (has_value(element)) value_ = std::addressof(value_in(element));
        }
    }

    [[nodiscard]] MULLION_INLINE const Seen* get() const { return value_ ? std::addressof(*value_) : nullptr; }

private:
    std::conditional_t<converts, std::optional<Seen>, const Seen*> value_ = {};
};

/// `Rule` is a `ScalarRule`.
template <class Rule, class... Operands>
class ScalarNode : public Node<typename Rule::Result, !Rule::never_null, Operands...> {
public:
    using typename ScalarNode::Node::Result;

    explicit ScalarNode(Rule rule, Operands... operands) : rule_(rule), operands_{{operands}...} {}

    MULLION_INLINE Result compute(const auto& turn, const auto& row) const {
        return compute(turn, row, std::index_sequence_for<Operands...>());
    }

private:
    template <std::size_t... Index>
    MULLION_INLINE Result compute(const auto& turn, const auto& row, std::index_sequence<Index...> /*indices*/) const {
        return of_elements(detail::item<Index>(operands_).get(turn, row)...);
    }

    template <class... Elements>
    [[nodiscard]] MULLION_INLINE Result of_elements(const Elements&... elements) const {
        return owned(rule_(Shown<typename Rule::template Seen<typename Operands::Value>, Elements>(elements).get()...));
    }

    static MULLION_INLINE Result owned(std::optional<typename Rule::Out> out) {
        if constexpr (std::same_as<decltype(out), Result>) {
            return out;
        } else {
            return online::recast<typename Result::value_type>(out);
        }
    }

    Rule rule_;
    Pack<Operands...> operands_;
};

/// A `Framed` or a `Series`, with its state in each partition of a window.
template <class Stepper>
class Resident final : public Tenant {
    using State = typename Stepper::State;

public:
    explicit Resident(Partitions& window, const auto&... arguments)
        : window_(window), offset_(window.let(*this, sizeof(State), alignof(State))), stepper_(arguments...) {}

    MULLION_INLINE auto step(const SoleTurn& turn, const auto&... elements) {
        return stepper_.step(state_in(turn.partition), turn.arrival, elements...);
    }

    MULLION_INLINE auto step(const Turn& /*turn*/, const auto&... elements) {
        return stepper_.step(state_in(*window_.current), window_.arrival, elements...);
    }

    void create(Partition& partition) const override { ::new (address_in(partition)) State(); }
    void destroy(Partition& partition) const noexcept override { state_in(partition).~State(); }
    void transfer(Saver& saver, Partition& partition) const override { stepper_.transfer(saver, state_in(partition)); }
    void transfer(Loader& loader, Partition& partition) const override {
        stepper_.transfer(loader, state_in(partition));
    }

    std::uint64_t assign(Partition& to, Partition* from) const override {
        State& state = state_in(to);
        if (from != nullptr) {
            state = state_in(*from);
        } else {
            state = State();
        }
        if constexpr (requires { Stepper::rows_held(state); }) return Stepper::rows_held(state);
        return 0;
    }

private:
    [[nodiscard]] void* address_in(Partition& partition) const {
        return reinterpret_cast<std::byte*>(&partition) + offset_;
    }

    [[nodiscard]] State& state_in(Partition& partition) const { return *static_cast<State*>(address_in(partition)); }

    Partitions& window_;
    std::size_t offset_;
    Stepper stepper_;
};

/// A call that reads no frame has no filter. A call inside sees every row, whatever the filter.
template <class K, bool Nullable, class Stepper, class Filter, class... Operands>
class WindowNode : public Node<typename K::Result, Nullable, Operands...> {
public:
    using typename WindowNode::Node::Result;

    /// `arguments` are for the stepper.
    WindowNode(Filter filter, Pack<Operands...> operands, Partitions& window, const auto&... arguments)
        : filter_(filter), operands_(operands), resident_(window, arguments...) {}

    MULLION_INLINE Result compute(const auto& turn, const auto& row) {
        return compute(turn, row, std::index_sequence_for<Operands...>());
    }

private:
    template <std::size_t... Index>
    MULLION_INLINE Result compute([[maybe_unused]] const auto& turn, [[maybe_unused]] const auto& row,
                                  std::index_sequence<Index...> /*indices*/) {
        if constexpr (!reads_frame<K>) {
            return resident_.step(turn, detail::item<Index>(operands_).get(turn, row)...);
        } else if constexpr (std::same_as<Filter, NoFilter>) {
            return resident_.step(turn, true, detail::item<Index>(operands_).get(turn, row)...);
        } else {
            const auto& condition = filter_.get(Turn(turn), row);
            return resident_.step(turn, has_value(condition) && value_in(condition),
                                  detail::item<Index>(operands_).get(turn, row)...);
        }
    }

    [[no_unique_address]] Filter filter_;
    Pack<Operands...> operands_;
    Resident<Stepper> resident_;
};

/// The call inside an `AnyCall` on rows of type `Input`. This is where types stop, at one virtual call a row.
template <class Input, class T>
class ErasedNode : public Node<T, true>, public Stage {
public:
    using typename ErasedNode::Node::Result;

    /// A key is needed before the stages have run.
    MULLION_INLINE Result compute(const auto& turn, const Input& row) {
        if (this->serial != turn.serial) store(turn, std::addressof(row));
        return this->result;
    }

    template <class Inner>
    class Of;

protected:
    ~ErasedNode() = default;
};

template <class Input, class T>
template <class Inner>
class ErasedNode<Input, T>::Of final : public ErasedNode {
public:
    explicit Of(Inner inner) : inner_(inner) {}

    void store(Turn turn, const void* input) override {
        if (this->serial == turn.serial) return;
        this->result.reset();
        inner_.template take<true>(turn, *static_cast<const Input*>(input), this->result);
        this->serial = turn.serial;
    }

private:
    Inner inner_;
};

}  // namespace mullion::detail::online
