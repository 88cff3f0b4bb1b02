// Tells whether two parts of a query are the same, so that what is written twice is computed once.
#pragma once

#include <mullion/column/hold.hpp>

#include <atomic>
#include <cmath>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace mullion::detail {

/// Is equal only to its own copies. It stands in for what cannot be compared, such as a lambda's captures.
class Stamp {
public:
    bool operator==(const Stamp&) const = default;

private:
    static inline std::atomic<std::uintptr_t> issued{0};

    const void* issuer_ = &issued;  // Each shared library may have its own.
    std::uintptr_t number_ = issued.fetch_add(1, std::memory_order_relaxed);
};

struct NoStamp {
    constexpr bool operator==(const NoStamp&) const = default;
};

template <bool Comparable>
using StampUnless = std::conditional_t<Comparable, NoStamp, Stamp>;

template <class T>
inline constexpr bool is_held_span = false;
template <class Element, std::size_t Size>
inline constexpr bool is_held_span<HeldView<std::span<Element, Size>>> = true;

/// What `alike` can see through. No `==` of the caller's is trusted: it may leave out what a function reads.
template <class T>
concept Transparent = std::is_empty_v<T> || std::is_scalar_v<T> || Time<T> || String<T> ||
                      is_instance<T, std::shared_ptr> || is_held_span<T>;

/// Whether nothing tells two values apart. It is true of those that it cannot see through, so they need a `Stamp` too.
template <class T>
constexpr bool alike([[maybe_unused]] const T& a, [[maybe_unused]] const T& b) {
    if constexpr (std::is_empty_v<T> || !Transparent<T>) {
        return true;
    } else if constexpr (is_held_span<T>) {
        return a.view.data() == b.view.data() && a.view.size() == b.view.size();
    } else if constexpr (Duration<T> || TimePoint<T>) {
        return detail::alike(number_in(a), number_in(b));
    } else if constexpr (std::floating_point<T>) {
        return std::signbit(a) == std::signbit(b) && (a == b || (std::isnan(a) && std::isnan(b)));
    } else {
        return a == b;
    }
}

}  // namespace mullion::detail
