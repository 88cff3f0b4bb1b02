// The two containers of a partition's state. A stream may have millions of each, so they are as small as can be.
#pragma once

#include <mullion/core/buffer.hpp>
#include <mullion/core/error.hpp>
#include <mullion/core/options.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <utility>

namespace mullion::detail::online {

/// A queue in an array that doubles when it is full, and shrinks when it is less than a quarter full. The array starts
/// with the address of its memory resource, so a new ring has none. A copy uses the same resource.
template <class T>
class Ring {
public:
    Ring() = default;
    Ring(const Ring& other) : Ring() { *this = other; }
    Ring(Ring&& other) noexcept { exchange_with(other); }

    /// It uses its own array again, if that is large enough.
    Ring& operator=(const Ring& other) {
        if (this == &other) return *this;
        destroy_from(0);
        if (capacity() < other.size_) *this = Ring(other.capacity(), other.memory());
        if constexpr (std::is_trivially_copyable_v<T>) {
            const std::uint32_t first = other.head_ & other.mask_;
            const std::uint32_t unwrapped = std::min(other.size_, other.capacity() - first);
            if (unwrapped > 0) std::memcpy(static_cast<void*>(slots_), other.slots_ + first, unwrapped * sizeof(T));
            if (unwrapped < other.size_)
                std::memcpy(static_cast<void*>(slots_ + unwrapped), other.slots_,
                            (other.size_ - unwrapped) * sizeof(T));
            head_ = 0;
            size_ = other.size_;
        } else {
            for (; size_ < other.size_; ++size_) ::new (slot(size_)) T(other[size_]);
        }
        return *this;
    }

    Ring& operator=(Ring&& other) noexcept {
        exchange_with(other);
        return *this;
    }

    ~Ring() {
        destroy_from(0);
        if (slots_ != nullptr) memory()->deallocate(block(), header + capacity() * sizeof(T), header);
    }

    [[nodiscard]] std::uint32_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }

    /// Of a ring that has held something.
    [[nodiscard]] Memory* memory() const { return *std::launder(reinterpret_cast<Memory**>(block())); }

    /// Element 0 is the oldest.
    T& operator[](std::uint32_t i) { return slots_[(head_ + i) & mask_]; }
    const T& operator[](std::uint32_t i) const { return slots_[(head_ + i) & mask_]; }

    MULLION_INLINE void push(T value, Memory* resource) {
        if (size_ == capacity()) [[unlikely]]
            resize(resource);
        ::new (slot(size_)) T(std::move(value));
        ++size_;
    }

    void push_oldest(T value, Memory* resource) {
        if (size_ == capacity()) resize(resource);
        ::new (slot(mask_)) T(std::move(value));
        --head_;
        ++size_;
    }

    MULLION_INLINE void pop() {
        (*this)[0].~T();
        ++head_;
        if (is_too_large_for(--size_)) [[unlikely]]
            resize(memory());
    }

    /// `pop` and then `push`, with no need to look at the capacity.
    MULLION_INLINE void shift(T value) {
        (*this)[0].~T();
        ++head_;
        ::new (slot(--size_)) T(std::move(value));
        ++size_;
    }

    /// Keeps the oldest `size` elements.
    MULLION_INLINE void truncate(std::uint32_t size) {
        destroy_from(size);
        if (is_too_large_for(size)) [[unlikely]]
            resize(memory());
    }

    /// A small array is never too large, so that a frame of a few rows is not moved again and again.
    [[nodiscard]] MULLION_INLINE bool is_too_large_for(std::uint32_t size) const {
        return capacity() > 256 / sizeof(T) && size < capacity() / 4;
    }

    /// Saves its size and its elements, each by `each(element)`, or loads them into an empty ring.
    template <class A>
    void transfer(A& archive, const auto& each) {
        const std::uint64_t count = archive.size(size_);
        for (std::uint32_t i = 0; i < count; ++i) {
            if constexpr (A::loads) push(T(), archive.memory());
            each((*this)[i]);
        }
    }

private:
    static constexpr std::size_t header = std::max(alignof(T), sizeof(void*));

    Ring(std::uint32_t slot_count, Memory* resource) : mask_(slot_count - 1) {
        if (slot_count > (SIZE_MAX - header) / sizeof(T))
            fail(ErrorCode::too_many_rows, "a frame of a stream is too large for this machine's addresses");
        void* start = resource->allocate(header + slot_count * sizeof(T), header);
        ::new (start) Memory*(resource);
        slots_ = reinterpret_cast<T*>(static_cast<std::byte*>(start) + header);
    }

    [[nodiscard]] std::uint32_t capacity() const { return mask_ + 1; }
    [[nodiscard]] std::byte* block() const { return reinterpret_cast<std::byte*>(slots_) - header; }
    void* slot(std::uint32_t i) { return slots_ + ((head_ + i) & mask_); }

    MULLION_INLINE void destroy_from(std::uint32_t size) {
        if constexpr (!std::is_trivially_destructible_v<T>) {
            while (size_ > size) (*this)[--size_].~T();
        }
        size_ = size;
    }

    /// Moves to an array that is at most half full.
    MULLION_COLD void resize(Memory* resource) {
        if (size_ > max_rows) fail(ErrorCode::too_many_rows, "a frame of a stream holds more than ", max_rows, " rows");
        Ring other(std::bit_ceil(2 * size_), resource);
        for (; other.size_ < size_; ++other.size_) ::new (other.slot(other.size_)) T(std::move((*this)[other.size_]));
        exchange_with(other);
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

    Box& operator=(const Box& other) {
        if (this == &other) return *this;
        if (held_ != nullptr && other.held_ != nullptr) {
            held_->value = other.held_->value;
        } else {
            *this = Box(other);
        }
        return *this;
    }

    Box& operator=(Box&& other) noexcept {
        const Box old(std::move(*this));
        held_ = std::exchange(other.held_, nullptr);
        return *this;
    }

    ~Box() {
        if (held_ != nullptr) detail::destroy_in(held_->memory, held_);
    }

    /// Null until it is made.
    [[nodiscard]] T* find() const { return held_ != nullptr ? &held_->value : nullptr; }

    /// If need be it is made now, of `arguments`.
    MULLION_INLINE T& get(Memory* memory, const auto&... arguments) {
        if (held_ == nullptr) [[unlikely]]
            held_ = make(memory, arguments...);
        return held_->value;
    }

private:
    struct Held {
        explicit Held(Memory* resource, const auto&... arguments) : memory(resource), value(arguments...) {}

        Memory* memory;
        T value;
    };

    static MULLION_NOINLINE Held* make(Memory* memory, const auto&... arguments) {
        return detail::create_in<Held>(memory, memory, arguments...);
    }

    Held* held_ = nullptr;
};

}  // namespace mullion::detail::online
