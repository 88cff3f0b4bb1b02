// An array in a memory resource that leaves plain elements uninitialised.
#pragma once

#include <mullion/core/platform.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <new>
#include <type_traits>
#include <utility>

namespace mullion::detail {

using Memory = std::pmr::memory_resource;

template <class T>
class Buffer {
public:
    Buffer() = default;

    /// No elements yet; `push_back` takes its room from `memory`.
    explicit Buffer(Memory* memory) : memory_(memory) {}

    /// `size` elements, to be written before they are read if `T` is trivially copyable.
    Buffer(std::size_t size, Memory* memory) : Buffer(memory) {
        reserve(size);
        if constexpr (!std::is_trivially_copyable_v<T>) std::uninitialized_default_construct_n(data_, size);
        size_ = size;
    }

    Buffer(std::size_t size, const T& value, Memory* memory) : Buffer(memory) {
        reserve(size);
        std::uninitialized_fill_n(data_, size, value);
        size_ = size;
    }

    Buffer(Buffer&& other) noexcept { swap(other); }

    Buffer& operator=(Buffer&& other) noexcept {
        Buffer(std::move(other)).swap(*this);
        return *this;
    }

    ~Buffer() {
        std::destroy_n(data_, size_);
        if (data_ != nullptr) memory_->deallocate(data_, capacity_ * sizeof(T), alignof(T));
    }

    /// A copy in the default resource, as the standard's pmr containers make.
    [[nodiscard]] Buffer clone() const {
        Buffer copy(std::pmr::get_default_resource());
        copy.reserve(size_);
        std::uninitialized_copy_n(data_, size_, copy.data_);
        copy.size_ = size_;
        return copy;
    }

    MULLION_NOINLINE void reserve(std::size_t capacity) {
        if (capacity <= capacity_) return;
        Buffer larger(memory_);
        larger.data_ = static_cast<T*>(memory_->allocate(capacity * sizeof(T), alignof(T)));
        larger.capacity_ = capacity;
        prefer_huge_pages(larger.data_, capacity * sizeof(T));
        std::uninitialized_move_n(data_, size_, larger.data_);
        larger.size_ = size_;
        swap(larger);
    }

    template <class U = T>
    void push_back(U&& value) {
        if (size_ == capacity_) reserve(2 * capacity_ + 16);
        ::new (static_cast<void*>(data_ + size_)) T(std::forward<U>(value));
        ++size_;
    }

    /// Keeps the first `size` elements.
    void truncate(std::size_t size) {
        std::destroy_n(data_ + size, size_ - size);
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
    void swap(Buffer& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
        std::swap(memory_, other.memory_);
    }

    T* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
    Memory* memory_ = nullptr;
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
