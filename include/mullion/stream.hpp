// A `Query` on rows that arrive one at a time.
#pragma once

#include <mullion/mullion.hpp>
#include <mullion/stream/checks.hpp>
#include <mullion/stream/engine.hpp>

#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

namespace mullion {

namespace detail::online {

/// Stands in once a `static_assert` has failed, so that it is the only error.
template <class... Calls>
struct Refused {
    Refused(const auto&... /*query*/) {}

    static auto push(const auto& /*row*/) {
        return std::tuple<std::conditional_t<true, std::optional<double>, Calls>...>();
    }
    static auto push_all(const auto& /*rows*/) {
        return std::tuple<std::conditional_t<true, NullableColumn<double>, Calls>...>();
    }
    static bool accepts(const auto& /*row*/) { return false; }
    static std::size_t forget(const auto&... /*keys*/) { return 0; }
    static std::size_t forget_before(const auto& /*value*/) { return 0; }
    static std::size_t partition_count() { return 0; }
    static void clear() {}
};

template <class Q>
struct StreamTraits {
    static_assert(never<Q>, "the parameter of Stream is the type of a Query, as in ml::Stream<decltype(query)>");
};

template <class Spec, class... Calls>
struct StreamTraits<Query<Spec, Calls...>> {
    using All = SummaryOf<Spec, Calls...>;
    using Runner = std::conditional_t<online::can_stream<Spec, Calls...>(), Engine<Spec, Calls...>, Refused<Calls...>>;
    using OrderKeys = typename SpecTraits<Spec>::OrderKeys;
    static constexpr bool writes = (writes_field<Calls> || ...);

    template <class Range>
    static constexpr bool takes_range() {
        return QueryParts<Spec, Calls...>::template check_on<Range>();
    }
};

}  // namespace detail::online

/// Answers each row as it arrives with what `evaluate` gives that row, whatever rows follow. `Q` is the type of a
/// `Query` that needs no later row; any other is refused. Rows must be in order within their own partition only.
///
/// It is a value: a copy is a snapshot, in the same memory resource. It owns all that it keeps, and one thread uses it
/// at a time. After an exception other than `out_of_order`, the partition concerned refuses rows until it is forgotten.
template <class Q>
class Stream {
    using Traits = detail::online::StreamTraits<std::remove_cvref_t<Q>>;
    using RowType = typename Traits::All::RowType;

public:
    explicit Stream(const Q& query) : Stream(Options(), query) {}

    /// Of the options it uses `memory`, which must outlive it.
    Stream(const Options& options, const Q& query)
        : engine_(std::in_place, options.memory != nullptr ? options.memory : std::pmr::get_default_resource(),
                  detail::Access::inside(query).window, detail::Access::inside(query).calls) {}

    template <detail::Window W, class... Calls>
    Stream(const W& /*window*/, const Calls&... /*calls*/) {
        static_assert(detail::never<W>, "a Stream is made from a Query: ml::Stream{ml::Query{window, calls...}}");
    }

    Stream(const Stream&) = default;
    Stream(Stream&&) = default;  // NOLINT(performance-noexcept-move-constructor): it is if the query's is.
    ~Stream() = default;

    // A query may hold lambdas, which cannot be assigned.
    Stream& operator=(const Stream& other) {
        if (this != &other) *this = Stream(other);
        return *this;
    }

    /// If moving the query throws, this stream may only be assigned to or destroyed.
    Stream& operator=(Stream&& other) noexcept(std::is_nothrow_move_constructible_v<typename Traits::Runner>) {
        if (this != &other) engine_.emplace(std::move(*other.engine_));
        return *this;
    }

    /// That row's results: a value for one call and a tuple for several, `optional` where `evaluate`'s column is
    /// nullable. A call with `.into()` writes to the row instead. A row out of order is an error, and changes nothing.
    template <class Row = RowType>
    MULLION_INLINE auto push(Row&& row) {
        constexpr bool can_write = !Traits::writes || !std::is_const_v<std::remove_reference_t<Row>>;
        static_assert(can_write, "this Query writes to its rows by .into(), so they cannot be const");
        if constexpr (takes<Row>() && can_write) return detail::unwrapped(engine_->push(row));
    }

    /// The same for each of `rows`, a sized random-access range, as the columns that `evaluate` gives. If one is out
    /// of order, none is taken.
    template <class Range>
    auto push_all(Range&& rows) {
        if constexpr (Traits::template takes_range<std::remove_reference_t<Range>>())
            return detail::unwrapped(engine_->push_all(rows));
    }

    /// Whether this row is in order, and no exception has stopped its partition.
    template <class Row = RowType>
    [[nodiscard]] bool accepts([[maybe_unused]] Row&& row) const {
        if constexpr (takes<Row>()) return engine_->accepts(row);
        return false;
    }

    /// Drops the partition with these keys, so that its next row starts anew. Returns 1, or 0 if there was none.
    template <class... Keys>
    std::size_t forget([[maybe_unused]] const Keys&... keys) {
        if constexpr (requires { engine_->forget(keys...); }) {
            return engine_->forget(keys...);
        } else {
            static_assert(detail::never<Keys...>,
                          "forget() takes one value for each partition key, of that key's type");
            return 0;
        }
    }

    /// Drops each partition whose last row comes before `value` of the first order key, and returns how many.
    /// O(partitions).
    template <class Value>
    std::size_t forget_before([[maybe_unused]] const Value& value) {
        if constexpr (requires { engine_->forget_before(value); }) {
            return engine_->forget_before(value);
        } else {
            static_assert(detail::never<Value>,
                          "forget_before() takes a value of the first order key's type: floor a time to its unit");
            return 0;
        }
    }

    [[nodiscard]] std::size_t partition_count() const { return engine_->partition_count(); }

    /// Drops every partition.
    void clear() { engine_->clear(); }

private:
    template <class Row>
    static constexpr bool takes() {
        constexpr bool fits = Traits::All::template suits<std::remove_cvref_t<Row>>;
        static_assert(fits,
                      "this row is not of the class that the Query's fields name, nor derived from it; a range of rows "
                      "goes to push_all()");
        return fits;
    }

    std::optional<typename Traits::Runner> engine_;
};

template <detail::Window W, class... Calls>
Stream(const W&, const Calls&...) -> Stream<Query<W, Calls...>>;

}  // namespace mullion
