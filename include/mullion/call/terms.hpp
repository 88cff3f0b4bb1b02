// The distinct columns, calls and windows that a walk has met.
#pragma once

#include <mullion/core/arena.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

namespace mullion::detail {

/// Its address stands for the type.
template <class T>
inline char type_tag = 0;

/// What an engine made for a term, and an address that is the same wherever that term is met.
template <class Handle>
struct Met {
    Handle handle;
    const void* id;
};

class Terms {
public:
    explicit Terms(Arena& arena) : arena_(arena) {}

    /// What `make()` gave when an equal `Key` was first met. Equal keys have the same `neighbour`, which may be null.
    template <class Key, class Make>
    auto once(const Key& key, const void* neighbour, Make make) -> Met<decltype(make())> {
        using Entry = EntryOf<Key, decltype(make())>;
        const Term*& first = chain(&type_tag<Entry>, neighbour);
        for (const Term* term = first; term != nullptr; term = term->next) {
            if (term->type == &type_tag<Entry> && static_cast<const Entry*>(term)->key == key)
                return {static_cast<const Entry*>(term)->handle, term};
        }
        const auto handle = make();
        static_assert(std::is_trivially_destructible_v<Entry>);
        first = ::new (arena_.allocate(sizeof(Entry), alignof(Entry))) Entry{{&type_tag<Entry>, first}, key, handle};
        return {handle, first};
    }

    /// An address that is the same for equal keys.
    template <class Key>
    const void* id_of(const Key& key, const void* neighbour) {
        return once(key, neighbour, [] { return true; }).id;
    }

    /// How many window functions have been met, and how deep the walk now is in calls whose types are erased.
    std::size_t window_calls = 0;
    std::size_t depth = 0;

private:
    struct Term {
        const void* type;
        const Term* next;
    };

    template <class Key, class Handle>
    struct EntryOf : Term {
        Key key;
        Handle handle;
    };

    const Term*& chain(const void* type, const void* neighbour) {
        const std::uint64_t both = reinterpret_cast<std::uintptr_t>(type) + reinterpret_cast<std::uintptr_t>(neighbour);
        return chains_[static_cast<std::size_t>(both * 0x9e37'79b9'7f4a'7c15U >> 58)];
    }

    Arena& arena_;
    std::array<const Term*, 64> chains_{};
};

}  // namespace mullion::detail
