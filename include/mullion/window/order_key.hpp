// An order key: a column, a direction and a place for its nulls.
#pragma once

#include <mullion/column/ordinal.hpp>
#include <mullion/column/row_field.hpp>

#include <cstdint>

namespace mullion {

namespace detail {

struct Direction {
    bool descending = false;
    bool nulls_first = true;

    bool operator==(const Direction&) const = default;
};

/// Reads as each row's own number.
struct InputOrder : ReaderBase {
    using Value = std::int64_t;
    static constexpr bool nullable = false;
    static constexpr bool numbers_rows = true;

    static std::size_t size() { return any_size; }
    static bool valid(std::size_t /*row*/) { return true; }
    static Value value(std::size_t row) { return static_cast<Value>(row); }
    static void for_each_store(auto&& /*visit*/) {}
    static bool same_as(InputOrder /*other*/) { return true; }
};

}  // namespace detail

/// The order key that says the rows already stand in order. No two rows tie under it.
inline constexpr detail::InputOrder input_order{};

/// Made by `asc` and `desc`.
template <class Reader>
class OrderKey {
public:
    [[nodiscard]] OrderKey nulls_first() const { return {inside_.reader, {inside_.direction.descending, true}}; }
    [[nodiscard]] OrderKey nulls_last() const { return {inside_.reader, {inside_.direction.descending, false}}; }

private:
    friend detail::Access;

    OrderKey(Reader reader, detail::Direction direction) : inside_{std::move(reader), direction} {}

    struct {
        Reader reader;
        detail::Direction direction;
    } inside_;
};

namespace detail {

template <class R>
auto directed_key([[maybe_unused]] R reader, Direction direction) {
    if constexpr (Ordered<typename R::Value>) {
        return Access::make<OrderKey<R>>(std::move(reader), direction);
    } else {
        static_assert(never<R>, "a key's type must be ordered: give it an operator<=>");
        return Access::make<OrderKey<ConstantReader<int>>>(ConstantReader(0), direction);
    }
}

}  // namespace detail

/// Ascending order: nulls first, NaN above every number, text by its bytes. A bare column means the same.
template <class C>
[[nodiscard]] auto asc(C&& column) {
    return detail::directed_key(detail::make_reader(std::forward<C>(column)), {false, true});
}

/// Descending order, nulls last. Tied rows still keep their input order.
template <class C>
[[nodiscard]] auto desc(C&& column) {
    return detail::directed_key(detail::make_reader(std::forward<C>(column)), {true, false});
}

namespace detail {

template <class K>
auto make_order_key(K&& key) {
    if constexpr (is_instance<std::remove_cvref_t<K>, OrderKey>) {
        return std::forward<K>(key);
    } else {
        return mullion::asc(std::forward<K>(key));
    }
}

}  // namespace detail

}  // namespace mullion
