// The part of a stream's window that knows its keys: it finds each row's partition, and holds the rows to their order.
#pragma once

#include <mullion/stream/key_index.hpp>
#include <mullion/stream/partitions.hpp>

#include <array>
#include <tuple>
#include <utility>

namespace mullion::detail::online {

template <class Input, class PartitionKeys, class OrderKeys, bool Measured>
class KeyedPartitions;

/// `Input` is the class of the rows, and each key is an operand that reads one. If `Measured`, calls may do arithmetic
/// on the one order key.
template <class Input, class... Keys, class... Order, bool Measured>
class KeyedPartitions<Input, std::tuple<Keys...>, std::tuple<Order...>, Measured> final : public Partitions {
    using Last = RetainedKeys<Order...>;

    struct Keyed : Partition {
        [[no_unique_address]] RetainedKeys<Keys...> keys;
        Last last;  ///< The order keys of its last row, or until it has one, of its first.
    };

public:
    KeyedPartitions(Memory* resource, const RowPath* path, std::tuple<Keys...> keys, std::tuple<Order...> order,
                    const std::array<Direction, sizeof...(Order)>& directions, const void* first_type)
        : Partitions(resource, sizeof(Keyed), alignof(Keyed), directions[0], first_type),
          index_(resource),
          keys_(keys),
          order_(order),
          directions_(directions),
          path_(path),
          put_aside_(resource) {}

    ~KeyedPartitions() { clear(); }

    Verdict locate(Turn turn, const void* address) override {
        const Input& row = input(address);
        current = index_.find(elements(keys_, turn, row));
        return current != nullptr ? compare_with_last(turn, row) : Verdict::fits;
    }

    void advance(Turn turn, const void* address) override {
        const Input& row = input(address);
        if (current == nullptr) start(turn, row);
        arrive(static_cast<Keyed&>(*current), elements(order_, turn, row), later_);
    }

    /// Both at once, for a stream that has no other window. If it throws, no partition has changed.
    MULLION_INLINE SoleTurn enter(Turn turn, const Input& row) {
        const auto order = elements(order_, turn, row);
        Keyed* own = index_.find(elements(keys_, turn, row));
        const int sign = own != nullptr ? online::compare_keys(order, own->last, directions_.data()) : 0;
        if (own == nullptr) [[unlikely]]
            own = &start(turn, row);
        if (sign < 0 || own->stopped) [[unlikely]]
            refuse_row(own->stopped ? Verdict::stopped : Verdict::out_of_order);
        current = own;
        arrive(*own, order, sign != 0);
        return {turn.serial, turn.number, *own, arrival};
    }

    Verdict rehearse(Turn turn, const void* address) override {
        const Input& row = input(address);
        if (const Verdict verdict = locate(turn, address); verdict != Verdict::fits) return verdict;
        if (current == nullptr) start(turn, row);
        Keyed& own = static_cast<Keyed&>(*current);
        if (!own.rehearsed) put_aside_.push_back(std::pair(&own, own.last));
        own.rehearsed = true;
        own.last = online::retain_keys<Order...>(elements(order_, turn, row), memory());
        route_.push_back(current);
        return Verdict::fits;
    }

    void rewind() noexcept override {
        for (auto& [partition, last] : put_aside_) {
            partition->last = std::move(last);
            partition->rehearsed = false;
        }
        put_aside_ = decltype(put_aside_)(memory());
    }

    void relocate(Turn turn, const void* row, std::size_t index) override {
        current = route_[index];
        compare_with_last(turn, input(row));
    }

    void expire(const KeyValue& value, std::size_t& budget) override {
        const auto edge = value.as<typename std::tuple_element_t<0, std::tuple<Order...>>::Value>();
        for (; budget > 0 && cursor_ != nullptr; --budget) {
            Keyed& next = static_cast<Keyed&>(*std::exchange(cursor_, cursor_->older));
            if (compare(std::get<0>(next.last), edge, direction) < 0) remove(next);
        }
    }

    std::size_t forget(const auto&... values) {
        Keyed* found = index_.find(std::make_tuple(online::key_named<typename Keys::Value>(values)...));
        if (found != nullptr) remove(*found);
        return found != nullptr ? 1 : 0;
    }

private:
    [[nodiscard]] const Input& input(const void* row) const {
        return *static_cast<const Input*>(RowPath::follow(path_, row));
    }

    /// The elements of some keys in a row: references where they lie in it.
    template <class... Operands>
    static MULLION_INLINE auto elements(const std::tuple<Operands...>& keys, [[maybe_unused]] Turn turn,
                                        [[maybe_unused]] const Input& row) {
        return std::apply(
            [&](const Operands&... key) { return std::tuple<decltype(key.get(turn, row))...>(key.get(turn, row)...); },
            keys);
    }

    MULLION_INLINE Verdict compare_with_last(Turn turn, const Input& row) {
        const Keyed& own = static_cast<Keyed&>(*current);
        const int sign = online::compare_keys(elements(order_, turn, row), own.last, directions_.data());
        later_ = sign != 0;
        return own.stopped ? Verdict::stopped : sign < 0 ? Verdict::out_of_order : Verdict::fits;
    }

    /// Counts a row with these `order` keys, which are `later` than the last or tie with them.
    MULLION_INLINE void arrive(Keyed& own, const auto& order, bool later) {
        if ((Plain<typename Order::Value> && ...) || later) own.last = online::retain_keys<Order...>(order, memory());
        if constexpr (Measured) arrival.key = Point::of_key(std::get<0>(order), direction);
        if constexpr ((Order::nullable || ...))
            arrival.has_all_keys = std::apply([](const auto&... key) { return (has_value(key) && ...); }, order);
        arrival.position = own.rows++;
        arrival.starts_group = later || arrival.position == 0;
    }

    /// `set_keys(keyed)` gives the new partition its keys.
    Partition& add_with(const auto& set_keys) {
        return add([&](Partition& made) {
            set_keys(static_cast<Keyed&>(made));
            index_.add(static_cast<Keyed&>(made));
        });
    }

    MULLION_NOINLINE Keyed& start(Turn turn, const Input& row) {
        current = &add_with([&](Keyed& made) {
            made.keys = online::retain_keys<Keys...>(elements(keys_, turn, row), memory());
            made.last = online::retain_keys<Order...>(elements(order_, turn, row), memory());
        });
        return static_cast<Keyed&>(*current);
    }

    Partition& add_like(const Partition& other) override {
        return add_with([&](Keyed& made) {
            made.keys = static_cast<const Keyed&>(other).keys;
            made.last = static_cast<const Keyed&>(other).last;
        });
    }

    static void transfer_keys(auto& archive, const Keyed& partition) {
        const auto each = [&](const auto&... keys) { archive(keys...); };
        std::apply(each, partition.keys);
        std::apply(each, partition.last);
    }

    void save_keys(Saver& saver, const Partition& partition) const override {
        transfer_keys(saver, static_cast<const Keyed&>(partition));
    }

    Partition& load_keys(Loader& loader) override {
        return add_with([&](Keyed& made) {
            transfer_keys(loader, made);
            Loader::require(index_.find(made.keys) == nullptr);
        });
    }

    Partition& create_keys(void* block) const override { return *::new (block) Keyed(); }
    void destroy_keys(Partition& partition) const noexcept override { static_cast<Keyed&>(partition).~Keyed(); }

    void unindex(Partition* one_or_all) noexcept override {
        one_or_all != nullptr ? index_.erase(static_cast<Keyed&>(*one_or_all)) : index_.clear();
    }

    KeyIndex<Keyed, typename Keys::Value...> index_;
    std::tuple<Keys...> keys_;
    std::tuple<Order...> order_;
    std::array<Direction, sizeof...(Order)> directions_;
    bool later_ = false;  ///< Whether the row that was located comes after the last of its partition.
    const RowPath* path_;
    Buffer<std::pair<Keyed*, Last>> put_aside_;
};

}  // namespace mullion::detail::online
