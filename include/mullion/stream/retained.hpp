// The forms in which a stream retains a value after its row has gone, and how they compare and hash.
#pragma once

#include <mullion/column/ordinal.hpp>
#include <mullion/column/owned_text.hpp>
#include <mullion/core/int128.hpp>
#include <mullion/window/order_key.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace mullion::detail::online {

/// Immutable text. Short text lies inside it, and copies share long text, so a copy never allocates.
class RetainedText {
public:
    RetainedText() = default;

    RetainedText(std::string_view text, Memory* memory) : size_(text.size()) {
        char* bytes = store_.inside.data();
        if (is_long()) {
            store_.shared = ::new (memory->allocate(sizeof(Shared) + size_, alignof(Shared))) Shared{{1}, memory};
            bytes = reinterpret_cast<char*>(store_.shared + 1);
        }
        std::copy(text.begin(), text.end(), bytes);
    }

    RetainedText(const RetainedText& other) : store_(other.store_), size_(other.size_) {
        if (is_long()) ++store_.shared->users;
    }

    RetainedText(RetainedText&& other) noexcept : store_(other.store_), size_(std::exchange(other.size_, 0)) {}

    RetainedText& operator=(RetainedText other) noexcept {
        std::swap(store_, other.store_);
        std::swap(size_, other.size_);
        return *this;
    }

    ~RetainedText() {
        if (is_long()) release();
    }

    [[nodiscard]] std::string_view view() const {
        return {is_long() ? reinterpret_cast<const char*>(store_.shared + 1) : store_.inside.data(), size_};
    }

    friend bool operator<(const RetainedText& a, const RetainedText& b) { return a.view() < b.view(); }

private:
    /// The bytes follow it. A stream and its copy may be on different threads.
    struct Shared {
        std::atomic<std::size_t> users;
        Memory* memory;
    };

    union Store {
        std::array<char, 16> inside;
        Shared* shared;
    };

    [[nodiscard]] bool is_long() const { return size_ > sizeof(Store); }

    MULLION_NOINLINE void release() noexcept {
        Shared* shared = store_.shared;
        if (--shared->users == 0) shared->memory->deallocate(shared, sizeof(Shared) + size_, alignof(Shared));
    }

    Store store_{};
    std::size_t size_ = 0;
};

/// A value that is not `Plain`, and so may have no default constructor.
template <class T>
struct RetainedObject {
    std::optional<T> object;

    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only one that was made from a value is read.
    [[nodiscard]] const T& view() const { return *object; }

    friend bool operator<(const RetainedObject& a, const RetainedObject& b) { return a.view() < b.view(); }
};

/// The value that a cell or a retained value stands for; any text as a `string_view`.
inline constexpr auto seen = []<class T>(const T& value) -> decltype(auto) {
    if constexpr (std::same_as<T, RetainedText> || is_instance<T, RetainedObject>) {
        return value.view();
    } else if constexpr (Text<T>) {
        return std::string_view(value);
    } else {
        return from_cell(value);
    }
};

/// A value, or the one that a cell stands for, in a form that owns its bytes.
inline constexpr auto retain = []<class Given>(const Given& given, [[maybe_unused]] Memory* memory) {
    using T = std::remove_cvref_t<decltype(from_cell(given))>;
    if constexpr (Text<T>) {
        return RetainedText(from_cell(given), memory);
    } else if constexpr (Plain<T>) {
        return from_cell(given);
    } else {
        return RetainedObject<T>{from_cell(given)};
    }
};

template <class T>
using Retained = decltype(retain(std::declval<const T&>(), nullptr));

/// The same for an element of the reader `R`, which may be null.
template <class R>
using RetainedElement =
    std::conditional_t<R::nullable, std::optional<Retained<typename R::Value>>, Retained<typename R::Value>>;

template <class R>
MULLION_INLINE RetainedElement<R> retain_element(const auto& element, Memory* memory) {
    if constexpr (R::nullable) {
        if (!has_value(element)) return std::nullopt;
    }
    return retain(value_in(element), memory);
}

template <class... Readers>
using RetainedKeys = std::tuple<RetainedElement<Readers>...>;

template <class... Readers>
RetainedKeys<Readers...> retain_keys(const auto& keys, [[maybe_unused]] Memory* memory) {
    return std::apply(
        [&](const auto&... key) { return RetainedKeys<Readers...>(online::retain_element<Readers>(key, memory)...); },
        keys);
}

/// The type in which a result of type `T` outlives what it was made from.
template <class T>
using Owned = std::conditional_t<std::same_as<T, std::string_view>, std::string,
                                 std::conditional_t<std::same_as<T, TextViews>, std::vector<std::string>, T>>;

/// An element, retained or not, as a result of type `T`.
template <class T>
MULLION_INLINE std::optional<Owned<T>> result_from(const auto& element) {
    if (!has_value(element)) return std::nullopt;
    return std::optional<Owned<T>>(std::in_place, seen(value_in(element)));
}

/// Below 0 if element `a` comes before element `b`, 0 if they tie, and otherwise above 0. Either may be retained.
inline constexpr auto compare = [](const auto& a, const auto& b, Direction direction = {}) -> int {
    if (!has_value(a) || !has_value(b))
        return (int{has_value(a)} - int{has_value(b)}) * (direction.nulls_first ? 1 : -1);
    const auto& x = seen(value_in(a));
    const auto& y = seen(value_in(b));
    int sign = 0;
    if constexpr (std::same_as<decltype(x), const std::string_view&>) {
        const int order = x.compare(y);
        sign = int{order > 0} - int{order < 0};
    } else if constexpr (std::integral<NumberIn<decltype(x)>>) {
        sign = number_in(x) == number_in(y) ? 0 : number_in(x) < number_in(y) ? -1 : 1;
    } else {
        sign = comes_before(x, y) ? -1 : int{comes_before(y, x)};
    }
    return direction.descending ? -sign : sign;
};

/// `compare` for two tuples of keys.
template <std::size_t Index = 0, class A, class B>
MULLION_INLINE int compare_keys(const A& a, const B& b, [[maybe_unused]] const Direction* directions) {
    if constexpr (Index == std::tuple_size_v<A>) {
        return 0;
    } else {
        const int sign =
            compare(std::get<Index>(a), std::get<Index>(b), directions != nullptr ? directions[Index] : Direction());
        return sign != 0 ? sign : online::compare_keys<Index + 1>(a, b, directions);
    }
}

/// Whether values of `T` that tie can be given one hash. Of any other type only the order is known.
template <class T>
concept Hashable = HasOrdinal<T> || Text<T> || std::same_as<T, RetainedText>;

inline std::uint64_t mixed(std::uint64_t bits) {
    return folded_product(folded_product(bits ^ 0x243f'6a88'85a3'08d3, 0x9e37'79b9'7f4a'7c15), 0xd6e8'feb8'6659'fd93);
}

/// Equal for elements that tie. Its bits are not yet mixed.
inline constexpr auto hash_of = [](const auto& element) -> std::uint64_t {
    if (!has_value(element)) return 1;
    const auto& value = seen(value_in(element));
    if constexpr (std::same_as<decltype(value), const std::string_view&>) {
        return std::hash<std::string_view>()(value);
    } else {
        return to_ordinal(value);
    }
};

}  // namespace mullion::detail::online
