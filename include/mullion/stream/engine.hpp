// Finds each row's partition, holds the rows to their order, and runs a query's calls on them.
#pragma once

#include <mullion/stream/checks.hpp>
#include <mullion/stream/finally.hpp>
#include <mullion/stream/outlet.hpp>
#include <mullion/stream/partitions.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <tuple>
#include <type_traits>
#include <utility>

namespace mullion::detail::online {

/// An element of the reader `R`, as the caller names one.
template <class R, class T = std::conditional_t<Text<typename R::Value>, std::string_view, typename R::Value>>
using Given = std::conditional_t<R::nullable, std::optional<T>, T>;

/// A fraction names no integer: cut short, it would drop the wrong partitions.
template <class V, class R>
concept Names = std::convertible_to<const V&, Given<R>> && !(std::floating_point<V> && Integer<typename R::Value>);

template <class R, Names<R> V>
Given<R> given(const V& value) {
    using T = typename R::Value;
    if constexpr (Integer<V> && Integer<T>) {
        if (!detail::narrow_exactly<T>(value))
            fail(ErrorCode::invalid_argument, "cannot forget by ", +value, ", which the key's type cannot hold");
    }
    if constexpr (std::is_arithmetic_v<V>) {
        return static_cast<T>(value);
    } else {
        return value;
    }
}

template <class Spec, class... Calls>
class Engine;

template <class... Partition, class... Order, class F, class... Calls>
class Engine<WindowSpec<std::tuple<OrderKey<Partition>...>, std::tuple<OrderKey<Order>...>, F>, Calls...> {
    using Spec = WindowSpec<std::tuple<OrderKey<Partition>...>, std::tuple<OrderKey<Order>...>, F>;
    using Window = Site<Spec>;
    using FirstOrder = std::tuple_element_t<0, std::tuple<Order...>>;
    using Each = std::index_sequence_for<Calls...>;

public:
    Engine(Memory* memory, const Spec& spec, const std::tuple<Calls...>& calls)
        : memory_(memory),
          partition_(Access::inside(spec).partition),
          order_(Access::inside(spec).order),
          directions_(
              std::apply([](const auto&... key) { return Directions{Access::inside(key).direction...}; }, order_)),
          outlets_(std::apply(
              [&](const Calls&... call) {
                  return Outlets({Window{Access::inside(spec).frame, directions_[0].descending}, call}...);
              },
              calls)),
          partitions_(memory) {
        if constexpr ((writes_field<Calls> || ...)) {
            std::apply(
                [&](const Calls&... all) {
                    const auto check = [&](const auto& call) { online::check_target(call, spec, all...); };
                    (check(all), ...);
                },
                calls);
        }
        std::size_t key = 0;
        if (((directions_[key++].descending && std::same_as<Order, InputOrder>) || ...))
            fail(ErrorCode::unsupported,
                 "a stream cannot go by desc(input_order), where each row comes before the last: use input_order");
    }

    /// This and `push_all` give a tuple, in which a call with `.into()` has no place.
    MULLION_INLINE auto push(auto& row) {
        const auto keys = elements(partition_, row, taken_);
        const auto order = elements(order_, row, taken_);
        Progress* progress = partitions_.find(keys);
        if (progress == nullptr) [[unlikely]]
            progress = start(keys, order);
        const int sign = online::compare_keys(order, progress->last, directions_.data());
        if (sign < 0 || progress->failed) [[unlikely]]
            refuse(*progress, std::nullopt);
        auto results = step(*progress, sign != 0, order, row, Each());
        return std::apply([](auto&... result) { return std::tuple_cat(Outlet<Window, Calls>::returned(result)...); },
                          results);
    }

    /// A first pass finds each row's partition and checks its order, and is undone if one is refused.
    template <class Range>
    auto push_all(Range& rows) {
        const auto size = static_cast<std::size_t>(std::ranges::size(rows));
        const auto row_at = [&](std::size_t i) -> decltype(auto) {
            return std::ranges::begin(rows)[static_cast<std::ranges::range_difference_t<Range&>>(i)];
        };
        std::tuple<Gathered<Outlet<Window, Calls>>...> results{Gathered<Outlet<Window, Calls>>(size, memory_)...};
        const Buffer<Progress*> progress = admit(size, row_at);
        // The caller cannot tell how far a range got, so an exception leaves every partition in it in doubt.
        Finally doubt([&] {
            for (Progress* each : progress) each->failed = true;
        });
        for (std::size_t i = 0; i < size; ++i) {
            auto&& row = row_at(i);
            const auto order = elements(order_, row, taken_);
            const bool later = online::compare_keys(order, progress[i]->last, directions_.data()) != 0;
            gather(results, step(*progress[i], later, order, row, Each()), Each());
        }
        auto columns = std::apply([](auto&... each) { return std::tuple_cat(each.column()...); }, results);
        doubt.dismiss();
        return columns;
    }

    [[nodiscard]] bool accepts(auto& row) const {
        const Progress* progress = partitions_.find(elements(partition_, row, taken_));
        return progress == nullptr ||
               (!progress->failed &&
                online::compare_keys(elements(order_, row, taken_), progress->last, directions_.data()) >= 0);
    }

    template <class... Keys>
        requires(sizeof...(Keys) == sizeof...(Partition) && (Names<Keys, Partition> && ...))
    std::size_t forget(const Keys&... values) {
        const std::tuple<Given<Partition>...> keys{online::given<Partition>(values)...};
        if (partitions_.find(keys) == nullptr) return 0;
        partitions_.erase(keys);
        return 1;
    }

    std::size_t forget_before(const Names<FirstOrder> auto& value) {
        const auto edge = online::given<FirstOrder>(value);
        const std::size_t before = partitions_.size();
        partitions_.erase_if(
            [&](const Progress& progress) { return compare(std::get<0>(progress.last), edge, directions_[0]) < 0; });
        return before - partitions_.size();
    }

    [[nodiscard]] std::size_t partition_count() const { return partitions_.size(); }

    void clear() {
        partitions_.clear();
        taken_ = 0;
    }

private:
    using Directions = std::array<Direction, sizeof...(Order)>;
    using Outlets = std::tuple<Outlet<Window, Calls>...>;

    /// How far one partition has got.
    struct Progress {
        KeptKeys<Order...> last;  ///< The keys of its last row, or until it has one, of its first.
        std::uint64_t rows : 62 = 0;
        std::uint64_t failed : 1 = 0;   ///< An exception came while it took a row.
        std::uint64_t touched : 1 = 0;  ///< `admit` has put its `last` aside.
        [[no_unique_address]] std::tuple<typename Outlet<Window, Calls>::State...> states;
    };

    /// The elements of `keys` in a row: references where they lie in it.
    template <class... Keys>
    static MULLION_INLINE auto elements(const std::tuple<Keys...>& keys, auto& row,
                                        [[maybe_unused]] std::uint64_t number) {
        return std::apply(
            [&](const Keys&... key) {
                return std::tuple<decltype(element_of(Access::inside(key).reader, row, number))...>(
                    element_of(Access::inside(key).reader, row, number)...);
            },
            keys);
    }

    MULLION_NOINLINE Progress* start(const auto& keys, const auto& order) {
        auto first = online::keep_keys<Order...>(order, memory_);
        Progress* progress = partitions_.add(keys);
        progress->last = std::move(first);
        return progress;
    }

    [[noreturn]] static MULLION_COLD void refuse(const Progress& progress, std::optional<std::size_t> in_range) {
        if (progress.failed) {
            fail(ErrorCode::invalid_argument,
                 "an exception has left this row's partition incomplete: forget() it, or clear() the stream");
        }
        constexpr std::string_view why = " is out of order: it comes before the last row of its partition";
        if (in_range) fail(ErrorCode::out_of_order, "row ", *in_range, why, ", so no row of the range was taken");
        fail(ErrorCode::out_of_order, "this row", why, ". accepts() tells beforehand");
    }

    template <std::size_t... Index>
    MULLION_INLINE auto step(Progress& progress, bool later, const auto& order, auto& row,
                             std::index_sequence<Index...> /*calls*/) {
        Finally doubt([&] { progress.failed = true; });
        const bool has_all_keys = std::apply([](const auto&... key) { return (has_value(key) && ...); }, order);
        const Arrival arrival{
            memory_, taken_++, progress.rows, later || progress.rows == 0, has_all_keys, place_of(std::get<0>(order))};
        if (later || std::is_trivially_destructible_v<KeptKeys<Order...>>)
            progress.last = online::keep_keys<Order...>(order, memory_);
        ++progress.rows;
        std::tuple<typename Outlet<Window, Calls>::Result...> results{
            std::get<Index>(outlets_).step(std::get<Index>(progress.states), arrival, row)...};
        (std::get<Index>(outlets_).write(std::get<Index>(results), row),
         ...);  // Only now, so that no call reads another's.
        doubt.dismiss();
        return results;
    }

    template <std::size_t... Index>
    static void gather(auto& results, auto made, std::index_sequence<Index...> /*calls*/) {
        (std::get<Index>(results).add(std::move(std::get<Index>(made))), ...);
    }

    [[nodiscard]] MULLION_INLINE Place place_of([[maybe_unused]] const auto& key) const {
        if constexpr (Measurable<typename Window::Key>) {
            if (!has_value(key)) return {directions_[0].nulls_first ? Place::first_nulls : Place::last_nulls, 0};
            return to_ordinal(value_in(key)) ^ (directions_[0].descending ? highest_ordinal : 0);
        } else {
            return {};
        }
    }

    /// The partition of each of some rows, if all are in order. If not, it leaves the stream as it was.
    Buffer<Progress*> admit(std::size_t size, const auto& row_at) {
        Buffer<Progress*> found(size, memory_);
        Buffer<std::pair<Progress*, KeptKeys<Order...>>> put_aside(memory_);
        Finally undo([this, known = partitions_.size()] {
            if (partitions_.size() > known)
                partitions_.erase_if([](const Progress& progress) { return progress.rows == 0 && !progress.failed; });
        });
        const Finally restore([&] {
            for (auto& [progress, last] : put_aside) {
                progress->last = std::move(last);
                progress->touched = false;
            }
        });
        for (std::size_t i = 0; i < size; ++i) {
            auto&& row = row_at(i);
            const auto keys = elements(partition_, row, taken_ + i);
            const auto order = elements(order_, row, taken_ + i);
            Progress* progress = partitions_.find(keys);
            found[i] = progress = progress != nullptr ? progress : start(keys, order);
            if (progress->failed || online::compare_keys(order, progress->last, directions_.data()) < 0)
                refuse(*progress, i);
            if (!progress->touched) put_aside.push_back(std::pair(progress, progress->last));
            progress->touched = true;
            progress->last = online::keep_keys<Order...>(order, memory_);
        }
        undo.dismiss();
        return found;
    }

    Memory* memory_;
    std::tuple<OrderKey<Partition>...> partition_;
    std::tuple<OrderKey<Order>...> order_;
    Directions directions_;
    Outlets outlets_;
    Partitions<Progress, Partition...> partitions_;
    std::uint64_t taken_ = 0;
};

}  // namespace mullion::detail::online
