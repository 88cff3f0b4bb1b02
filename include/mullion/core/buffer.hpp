// An array in a memory resource that leaves plain elements uninitialised.
#pragma once

#include <mullion/core/platform.hpp>

#include <array>
#include <cstddef>
#include <cstring>
#include <memory_resource>
#include <new>
#include <type_traits>
#include <utility>

namespace mullion::detail {

using Memory = std::pmr::memory_resource;

/// `bytes` as whole huge pages, or 0 if they are not to have any. A large buffer does, since page faults would take as
/// long as the sort. The advice outlasts the buffer, so it is not given on pages that belong to a caller's own
/// resource.
inline std::size_t in_huge_pages(const Memory* memory, std::size_t bytes) {
    if (!has_huge_pages || bytes < 2 * huge_page || memory != std::pmr::new_delete_resource()) return 0;
    return (bytes + huge_page - 1) & (0 - huge_page);
}

MULLION_NOINLINE inline void* allocate(Memory* memory, std::size_t bytes, std::size_t alignment) {
    if (bytes == 0) return nullptr;
    const std::size_t whole = in_huge_pages(memory, bytes);
    if (whole == 0) return memory->allocate(bytes, alignment);
    void* start = memory->allocate(whole, huge_page);
    prefer_huge_pages(start, whole);
    return start;
}

MULLION_NOINLINE inline void deallocate(Memory* memory, void* start, std::size_t bytes,
                                        std::size_t alignment) noexcept {
    if (start == nullptr) return;
    const std::size_t whole = in_huge_pages(memory, bytes);
    memory->deallocate(start, whole != 0 ? whole : bytes, whole != 0 ? huge_page : alignment);
}

/// Moves the first `used` of a block's `bytes` to a new block of `wanted` bytes.
MULLION_NOINLINE inline void* reallocate(Memory* memory, void* start, std::size_t used, std::size_t bytes,
                                         std::size_t wanted, std::size_t alignment) {
    void* moved = allocate(memory, wanted, alignment);
    if (used > 0) std::memcpy(moved, start, used);
    deallocate(memory, start, bytes, alignment);
    return moved;
}

/// A `T` in `memory`. The standard's `new_object` does the same, but is slow to compile.
template <class T, class... Arguments>
T* create_in(Memory* memory, Arguments&&... arguments) {
    struct Block {
        Memory* memory;
        void* start;

        ~Block() { detail::deallocate(memory, start, sizeof(T), alignof(T)); }
    } block{memory, detail::allocate(memory, sizeof(T), alignof(T))};
    T* made = ::new (block.start) T(static_cast<Arguments&&>(arguments)...);
    block.start = nullptr;
    return made;
}

template <class T>
void destroy_in(Memory* memory, T* object) {
    object->~T();
    detail::deallocate(memory, object, sizeof(T), alignof(T));
}

/// It is instantiated for many types, and each function that it calls is then compiled again, so it calls few: not even
/// `std::move`.
template <class T>
class Buffer {
public:
    Buffer() = default;

    /// No elements yet; `push_back` takes its room from `memory`.
    explicit Buffer(Memory* memory) : memory_(memory) {}

    /// `size` elements, to be written before they are read if `T` is trivially copyable.
    Buffer(std::size_t size, Memory* memory) : Buffer(nullptr, size, memory) {
        if constexpr (!is_plain) {
            for (; size_ < size; ++size_) ::new (static_cast<void*>(data_ + size_)) T();
        }
        size_ = size;
    }

    // NOLINTNEXTLINE(performance-unnecessary-value-param): a copy cannot alias the cells, so the loop vectorises
    Buffer(std::size_t size, const T value, Memory* memory) : Buffer(nullptr, size, memory) {
        if constexpr (sizeof(T) == 1 && std::is_integral_v<T>) {
            if (size > 0) std::memset(data_, value, size);
            size_ = size;
        } else {
            for (; size_ < size; ++size_) ::new (static_cast<void*>(data_ + size_)) T(value);
        }
    }

    Buffer(Buffer&& other) noexcept
        : data_(other.data_), size_(other.size_), capacity_(other.capacity_), memory_(other.memory_) {
        other.data_ = nullptr;
        other.size_ = other.capacity_ = 0;
    }

    Buffer& operator=(Buffer&& other) noexcept {
        if (this == &other) return *this;
        this->~Buffer();
        return *::new (static_cast<void*>(this)) Buffer(static_cast<Buffer&&>(other));
    }

    ~Buffer() {
        if constexpr (!is_plain) truncate(0);
        detail::deallocate(memory_, static_cast<void*>(data_), capacity_ * width, alignof(T));
    }

    /// A copy, by default in the default resource, as the standard's pmr containers make.
    [[nodiscard]] MULLION_NOINLINE Buffer clone(Memory* memory = std::pmr::get_default_resource()) const {
        Buffer copy(nullptr, size_, memory);
        for (; copy.size_ < size_; ++copy.size_)
            ::new (static_cast<void*>(copy.data_ + copy.size_)) T(data_[copy.size_]);
        return copy;
    }

    MULLION_NOINLINE void reserve(std::size_t capacity) {
        if (capacity <= capacity_) return;
        if constexpr (is_plain) {
            data_ = static_cast<T*>(detail::reallocate(memory_, static_cast<void*>(data_), size_ * width,
                                                       capacity_ * width, capacity * width, alignof(T)));
            capacity_ = capacity;
        } else {
            Buffer larger(nullptr, capacity, memory_);
            for (std::size_t& i = larger.size_; i < size_; ++i)
                ::new (static_cast<void*>(larger.data_ + i)) T(static_cast<T&&>(data_[i]));
            *this = static_cast<Buffer&&>(larger);
        }
    }

    template <class U = T>
    void push_back(U&& value) {
        if (size_ == capacity_) reserve(2 * capacity_ + 16);
        ::new (static_cast<void*>(data_ + size_)) T(static_cast<U&&>(value));
        ++size_;
    }

    /// Keeps the first `size` elements.
    void truncate(std::size_t size) {
        if constexpr (!is_plain) {
            while (size_ > size) data_[--size_].~T();
        }
        size_ = size;
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] Memory* memory() const { return memory_; }
    [[nodiscard]] T* data() { return data_; }
    [[nodiscard]] const T* data() const { return data_; }
    [[nodiscard]] T* begin() { return data_; }
    [[nodiscard]] const T* begin() const { return data_; }
    [[nodiscard]] T* end() { return data_ + size_; }
    [[nodiscard]] const T* end() const { return data_ + size_; }
    T& operator[](std::size_t i) { return data_[i]; }
    const T& operator[](std::size_t i) const { return data_[i]; }

private:
    static constexpr bool is_plain = std::is_trivially_copyable_v<T>;
    static constexpr std::size_t width = sizeof(T);  // NOLINT(bugprone-sizeof-expression): it may be a pointer

    /// Room, with no elements in it.
    Buffer(std::nullptr_t /*elements*/, std::size_t capacity, Memory* memory)
        : data_(static_cast<T*>(detail::allocate(memory, capacity * width, alignof(T)))),
          capacity_(capacity),
          memory_(memory) {}

    T* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
    Memory* memory_ = nullptr;
};

/// Memory for cells whose type is not known, aligned for any of them.
class CellRoom {
public:
    CellRoom() = default;
    MULLION_NOINLINE CellRoom(std::size_t bytes, Memory* memory)
        : units_((bytes + sizeof(Unit) - 1) / sizeof(Unit), memory) {}

    [[nodiscard]] std::byte* data() { return reinterpret_cast<std::byte*>(units_.data()); }

private:
    struct alignas(std::max_align_t) Unit {
        std::array<std::byte, alignof(std::max_align_t)> bytes;
    };

    Buffer<Unit> units_;
};

/// An array on the stack, of a trivially copyable type whose default constructor would waste time clearing it.
template <class T, std::size_t Size>
class Uninitialised {
public:
    Uninitialised() {}  // NOLINT(modernize-use-equals-default): the default would let `Uninitialised()` clear it.

    [[nodiscard]] T* data() { return std::launder(reinterpret_cast<T*>(bytes_.data())); }

private:
    alignas(T) std::array<std::byte, Size * sizeof(T)> bytes_;
};

}  // namespace mullion::detail
