// A `Query` on rows that arrive one at a time.
#pragma once

#include <mullion/mullion.hpp>
#include <mullion/stream/engine.hpp>

#include <cstddef>
#include <istream>
#include <memory>
#include <optional>
#include <ostream>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace mullion {

namespace detail::online {

/// The first order key of a part of a query, or void if it is no window.
template <class Part>
struct FirstOrderOf : std::type_identity<void> {};
template <class Keys, class First, class... Order, class F>
struct FirstOrderOf<WindowSpec<Keys, std::tuple<OrderKey<First>, Order...>, F>>
    : std::conditional<std::same_as<First, InputOrder>, First, Argument<Named<typename First::Value>, true>> {};

/// Those of all `Parts`, each once, after void.
template <class... Parts>
auto first_orders(TypeSet<Parts...> /*parts*/) -> AllParts<void, typename FirstOrderOf<Parts>::type...>;

template <class Default, class... Given>
inline constexpr bool names_partition = false;
template <class... Keys, class Order, class F, class... Given>
    requires(sizeof...(Keys) == sizeof...(Given))
inline constexpr bool names_partition<WindowSpec<std::tuple<OrderKey<Keys>...>, Order, F>, Given...> =
    (Names<Given, Keys> && ...);

template <class Parts>
struct StreamTraits;

template <class Default, class... Calls>
struct StreamTraits<QueryParts<Default, Calls...>> {
    using Main = Default;
    using All = AllParts<Default, Calls...>;

    static constexpr bool writes = (writes_field<Calls> || ...);

    /// Whether the rest may be compiled, since no `static_assert` has failed.
    static constexpr bool fit = [] {
        if constexpr (QueryParts<Default, Calls...>::check())
            return online::first_refusal<true, Default>(All()).empty();
        return false;
    }();

    // What stands for the results if not, so that the code which takes them adds no errors.
    static auto no_answers() {
        return detail::unwrapped(std::tuple<std::conditional_t<true, std::optional<double>, Calls>...>());
    }
    static auto no_columns() { return detail::refused_results<Calls...>(); }
};

}  // namespace detail::online

/// Answers each row as it arrives with what `evaluate` gives that row, whatever rows follow. `Q` is the type of a
/// `Query` that needs no later row; any other is refused. Rows must be in order within their own partitions only.
///
/// It is a value: a copy is a snapshot, in the same memory resource. It owns all that it holds. One thread uses it at a
/// time, its const members too. After an exception other than `out_of_order`, the partitions concerned refuse rows
/// until they are forgotten.
template <class Q>
class Stream {
    static_assert(detail::is_instance<std::remove_cvref_t<Q>, Query>,
                  "the parameter of Stream is the type of a Query, as in ml::Stream<decltype(query)>");

    using Parts = detail::PartsOfQuery<Q>;
    using Traits = detail::online::StreamTraits<Parts>;
    using Engine = std::conditional_t<Traits::fit, detail::online::Engine<Parts>, int>;
    using RowType = typename Parts::All::RowType;

public:
    explicit Stream(const Q& query) : Stream(Options(), query) {}

    /// Of the options it uses `memory`, which must outlive it.
    Stream(const Options& options, const Q& query)
        : memory_(options.memory != nullptr ? options.memory : std::pmr::get_default_resource()),
          query_(
              std::allocate_shared<Parts>(std::pmr::polymorphic_allocator<>(memory_), detail::Access::inside(query))) {
        if constexpr (Traits::fit) {
            detail::online::assert_all_held<false>(typename Traits::All());
            engine();
        }
    }

    template <detail::Window W, class... Calls>
    Stream(const W& /*window*/, const Calls&... /*calls*/) {
        static_assert(detail::never<W>, "a Stream is made from a Query: ml::Stream{ml::Query{window, calls...}}");
    }

    Stream(const Stream&) = default;
    ~Stream() = default;

    /// Leaves `other` with its query and no partitions.
    // NOLINTNEXTLINE(performance-move-constructor-init, cert-oop11-cpp)
    Stream(Stream&& other) noexcept : memory_(other.memory_), query_(other.query_), engine_(std::move(other.engine_)) {}

    Stream& operator=(const Stream& other) {
        if (this != &other) *this = Stream(other);
        return *this;
    }

    Stream& operator=(Stream&& other) noexcept {
        if (this == &other) return *this;
        engine_ = std::move(other.engine_);
        query_ = other.query_;
        memory_ = other.memory_;
        return *this;
    }

    /// That row's results: a value for one call and a tuple for several, `optional` where `evaluate`'s column is
    /// nullable. A call with `.into()` writes to the row instead. A row that is out of order in any window is an error,
    /// and changes nothing.
    template <class Row = RowType>
    MULLION_INLINE auto push([[maybe_unused]] Row&& row) {
        constexpr bool can_write = !Traits::writes || !std::is_const_v<std::remove_reference_t<Row>>;
        static_assert(can_write, "this Query writes to its rows by .into(), so they cannot be const");
        if constexpr (takes<Row>() && can_write) {
            return engine().push(row);
        } else {
            return Traits::no_answers();
        }
    }

    /// What `push(row)` would return or throw. It changes nothing, writes no `.into()` and stops no partition. It costs
    /// a copy of that row's partitions.
    template <class Row = RowType>
    [[nodiscard]] auto peek([[maybe_unused]] const Row& row) const {
        if constexpr (takes<Row>()) {
            return engine().peek(row);
        } else {
            return Traits::no_answers();
        }
    }

    /// `push` for each of `rows`, a sized random-access range, as the columns that `evaluate` gives. If one is out of
    /// order, none is taken.
    template <class Range>
    auto push_all([[maybe_unused]] Range&& rows) {
        if constexpr (Parts::template check_on<std::remove_reference_t<Range>>() && Traits::fit) {
            return engine().push_all(rows);
        } else {
            return Traits::no_columns();
        }
    }

    /// Whether this row is in order in every window, and no exception has stopped any of its partitions.
    template <class Row = RowType>
    [[nodiscard]] bool accepts([[maybe_unused]] const Row& row) const {
        if constexpr (takes<Row>()) return engine().accepts(row);
        return false;
    }

    /// Drops the partition of the default window that has these keys, so that its next row starts anew. Returns 1, or
    /// 0 if there was none.
    template <class... Keys>
    std::size_t forget([[maybe_unused]] const Keys&... keys) {
        constexpr bool named = detail::online::names_partition<typename Traits::Main, Keys...>;
        static_assert(
            named, "forget() takes one value for each partition key, of that key's type, and needs a default window");
        if constexpr (named && Traits::fit) return engine().forget(keys...);
        return 0;
    }

    /// Drops each partition, of any window, whose last row comes before `value` of the first order key. Returns how
    /// many. O(partitions).
    template <class Value>
    std::size_t forget_before(const Value& value) {
        return expire(value, std::nullopt, decltype(detail::online::first_orders(typename Traits::All()))());
    }

    /// The same for about `budget` partitions, going on from where the last such call stopped. O(budget).
    template <class Value>
    std::size_t forget_before(const Value& value, std::size_t budget) {
        return expire(value, budget, decltype(detail::online::first_orders(typename Traits::All()))());
    }

    /// Of all its windows.
    [[nodiscard]] std::size_t partition_count() const {
        if constexpr (Traits::fit) return engine_.find() != nullptr ? engine().graph().partition_count() : 0;
        return 0;
    }

    /// Drops every partition.
    void clear() {
        if constexpr (Traits::fit) engine().graph().clear();
    }

    /// Writes all its state, as a checkpoint that this and every later release can load. `label` is the caller's name
    /// for what a checkpoint cannot see of the query: its lambdas, its zones, and which members it reads.
    void save([[maybe_unused]] std::ostream& out, [[maybe_unused]] std::string_view label) const {
        if constexpr (Traits::fit) {
            detail::online::assert_all_held<true>(typename Traits::All());
            engine().save(out, label);
        }
    }

    /// Replaces its state by a checkpoint's, and reads no further. One of another query or label, or one that is
    /// damaged, is an error, `bad_checkpoint`. After any exception the stream is as it was.
    void load([[maybe_unused]] std::istream& in, [[maybe_unused]] std::string_view label) {
        if constexpr (Traits::fit) {
            detail::online::assert_all_held<true>(typename Traits::All());
            detail::online::Description description;
            detail::online::Box<Engine> loaded;
            loaded.get(memory_, memory_, query_.get(), &description).load(in, label, description);
            engine_ = std::move(loaded);
        }
    }

private:
    MULLION_INLINE Engine& engine() const { return engine_.find() != nullptr ? *engine_.find() : new_engine(); }

    /// Also for a stream that was moved from.
    MULLION_COLD Engine& new_engine() const { return engine_.get(memory_, memory_, query_.get()); }

    template <class Row>
    static constexpr bool takes() {
        constexpr bool fits = Parts::All::template suits<std::remove_cvref_t<Row>>;
        static_assert(fits,
                      "this row is not of the class that the Query's fields name, nor derived from it; a range of rows "
                      "goes to push_all()");
        return fits && Traits::fit;
    }

    /// `Order` are the first order keys of the windows that are written out.
    template <class Value, class... Order>
    std::size_t expire([[maybe_unused]] const Value& value, [[maybe_unused]] std::optional<std::size_t> budget,
                       detail::TypeSet<void, Order...> /*keys*/) {
        using detail::online::KeyValue;
        constexpr bool alike = sizeof...(Order) <= 1;
        constexpr bool named = (detail::online::Names<Value, Order> && ...);
        static_assert(alike, "forget_before() needs the first order keys of all windows to be of one type");
        static_assert(named || !alike,
                      "forget_before() takes a value of the first order key's type: floor a time to its unit");
        if constexpr (!Traits::fit || !alike || !named) {
            return 0;
        } else if constexpr (sizeof...(Order) == 0) {
            return engine().graph().forget_before(KeyValue(value), budget);
        } else {
            return engine().graph().forget_before(KeyValue(detail::online::key_named<typename Order::Value>(value)...),
                                                  budget);
        }
    }

    detail::Memory* memory_ = nullptr;
    std::shared_ptr<const Parts> query_;
    mutable detail::online::Box<Engine> engine_;
};

template <detail::Window W, class... Calls>
Stream(const W&, const Calls&...) -> Stream<Query<W, Calls...>>;

}  // namespace mullion
