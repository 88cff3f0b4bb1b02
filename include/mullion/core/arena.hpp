// Owns objects of any type that point at each other, and ends them together.
#pragma once

#include <mullion/core/buffer.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace mullion::detail {

/// Objects never move, and the last one made is the first to end. A small query fits in the arena itself.
class Arena {
public:
    /// The duty to end one object.
    class Ticket {
    public:
        /// Ends the object, unless that has been done.
        void end() {
            if (end_ != nullptr) std::exchange(end_, nullptr)(object_);
        }

    private:
        friend Arena;

        void* object_ = nullptr;
        void (*end_)(void*) = nullptr;
        Ticket* earlier_ = nullptr;
    };

    explicit Arena(Memory* upstream) : chunks_(upstream) {}
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;

    MULLION_NOINLINE ~Arena() {
        for (; last_ != nullptr; last_ = last_->earlier_) last_->end();
    }

    /// Keeps what `produce()` returns, which need not be movable. It must make nothing else in the arena.
    template <class Produce, class T = decltype(std::declval<Produce&>()())>
    T& keep(Produce produce) {
        return own(::new (room_for<T>()) T(produce()));
    }

    template <class T, class... Arguments>
    T& make(Arguments&&... arguments) {
        return own(::new (room_for<T>()) T(static_cast<Arguments&&>(arguments)...));
    }

    /// Room for `count` plain values.
    template <class T>
    std::span<T> array(std::size_t count) {
        static_assert(std::is_trivially_copyable_v<T>);
        // NOLINTNEXTLINE(bugprone-sizeof-expression): an element may be a pointer
        return {static_cast<T*>(allocate(count * sizeof(T) + 1, alignof(T))), count};
    }

    /// Room for something that needs no destructor.
    MULLION_NOINLINE void* allocate(std::size_t bytes, std::size_t alignment) {
        if (std::align(alignment, bytes, next_, left_) == nullptr) return allocate_anew(bytes, alignment);
        left_ -= bytes;
        return std::exchange(next_, static_cast<std::byte*>(next_) + bytes);
    }

    /// That of the last object which needs a destructor.
    [[nodiscard]] Ticket& last_ticket() const { return *last_; }

private:
    template <class T>
    void* room_for() {
        if constexpr (!std::is_trivially_destructible_v<T>) add_ticket();
        return allocate(sizeof(T), alignof(T));
    }

    template <class T>
    T& own(T* object) {
        if constexpr (!std::is_trivially_destructible_v<T>) {
            last_->object_ = object;
            last_->end_ = &end<T>;
        }
        return *object;
    }

    template <class T>
    static void end(void* object) {
        static_cast<T*>(object)->T::~T();
    }

    MULLION_COLD void* allocate_anew(std::size_t bytes, std::size_t alignment) {
        chunks_.push_back(CellRoom(bytes + alignment + 2 * sizeof room_, chunks_.memory()));
        next_ = chunks_.end()[-1].data();
        left_ = bytes + alignment + 2 * sizeof room_;
        return allocate(bytes, alignment);
    }

    MULLION_NOINLINE void add_ticket() {
        auto* ticket = ::new (allocate(sizeof(Ticket), alignof(Ticket))) Ticket();
        ticket->earlier_ = std::exchange(last_, ticket);
    }

    Uninitialised<std::byte, 8192> room_;
    void* next_ = room_.data();
    std::size_t left_ = sizeof room_;
    Buffer<CellRoom> chunks_;
    Ticket* last_ = nullptr;
};

}  // namespace mullion::detail
