// The two containers of a partition's state. A stream may have millions of each, so they are as small as can be.
#pragma once

#include <mullion/core/buffer.hpp>
#include <mullion/core/error.hpp>
#include <mullion/core/options.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>

namespace mullion::detail::online {

/// A queue in an array that doubles when it is full and never shrinks. The array starts with the address of its memory
/// resource, so an empty ring has none. A copy uses the same resource.
template <class T>
class Ring {
public:
    Ring() = default;

    Ring(const Ring& other) : Ring() {
        if (other.slots_ != nullptr) make_room(other.capacity(), other.memory());
        for (; size_ < other.size_; ++size_) ::new (place(size_)) T(other[size_]);
    }

    Ring(Ring&& other) noexcept { exchange_with(other); }

    Ring& operator=(Ring other) noexcept {
        exchange_with(other);
        return *this;
    }

    ~Ring() {
        while (size_ > 0) pop();
        if (slots_ != nullptr) memory()->deallocate(block(), header + capacity() * sizeof(T), header);
    }

    [[nodiscard]] std::uint32_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }

    /// Element 0 is the oldest.
    T& operator[](std::uint32_t i) { return slots_[(head_ + i) & mask_]; }
    const T& operator[](std::uint32_t i) const { return slots_[(head_ + i) & mask_]; }

    MULLION_INLINE void push(T value, Memory* resource) {
        if (size_ == capacity()) [[unlikely]]
            grow(resource);
        ::new (place(size_)) T(std::move(value));
        ++size_;
    }

    MULLION_INLINE void pop() {
        (*this)[0].~T();
        ++head_;
        --size_;
    }

    /// Keeps the oldest `size` elements.
    void truncate(std::uint32_t size)
        requires std::is_trivially_destructible_v<T>
    {
        size_ = size;
    }

private:
    static constexpr std::size_t header = std::max(alignof(T), sizeof(void*));

    [[nodiscard]] std::uint32_t capacity() const { return mask_ + 1; }
    [[nodiscard]] std::byte* block() const { return reinterpret_cast<std::byte*>(slots_) - header; }
    [[nodiscard]] Memory* memory() const { return *std::launder(reinterpret_cast<Memory**>(block())); }
    void* place(std::uint32_t i) { return slots_ + ((head_ + i) & mask_); }

    void make_room(std::uint32_t slot_count, Memory* resource) {
        void* start = resource->allocate(header + slot_count * sizeof(T), header);
        ::new (start) Memory*(resource);
        slots_ = reinterpret_cast<T*>(static_cast<std::byte*>(start) + header);
        mask_ = slot_count - 1;
    }

    MULLION_NOINLINE void grow(Memory* resource) {
        if (size_ > max_rows) fail(ErrorCode::too_many_rows, "a frame of a stream holds more than ", max_rows, " rows");
        Ring larger;
        larger.make_room(std::max(2 * capacity(), std::uint32_t{1}), resource);
        for (; larger.size_ < size_; ++larger.size_)
            ::new (larger.place(larger.size_)) T(std::move((*this)[larger.size_]));
        exchange_with(larger);
    }

    void exchange_with(Ring& other) noexcept {
        std::swap(slots_, other.slots_);
        std::swap(head_, other.head_);
        std::swap(size_, other.size_);
        std::swap(mask_, other.mask_);
    }

    T* slots_ = nullptr;
    std::uint32_t head_ = 0;
    std::uint32_t size_ = 0;
    std::uint32_t mask_ = ~std::uint32_t{0};  ///< The capacity, 0 or a power of two, less 1.
};

/// A `T` that is made when it is first needed, and costs one pointer until then. A copy uses the same resource.
template <class T>
class Box {
public:
    Box() = default;
    Box(const Box& other) : held_(other.held_ != nullptr ? make(other.held_->memory, other.held_->value) : nullptr) {}
    Box(Box&& other) noexcept : held_(std::exchange(other.held_, nullptr)) {}

    Box& operator=(Box other) noexcept {
        std::swap(held_, other.held_);
        return *this;
    }

    ~Box() {
        if (held_ != nullptr) std::pmr::polymorphic_allocator<>(held_->memory).delete_object(held_);
    }

    T& get(Memory* memory) {
        if (held_ == nullptr) held_ = make(memory, T());
        return held_->value;
    }

private:
    struct Held {
        Memory* memory;
        T value;
    };

    static Held* make(Memory* memory, const T& value) {
        return std::pmr::polymorphic_allocator<>(memory).new_object<Held>(Held{memory, value});
    }

    Held* held_ = nullptr;
};

}  // namespace mullion::detail::online
