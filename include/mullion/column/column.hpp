// The two owning result types.
#pragma once

#include <mullion/column/bitmap.hpp>
#include <mullion/column/element.hpp>
#include <mullion/column/index_iterator.hpp>
#include <mullion/column/owned_text.hpp>
#include <mullion/core/buffer.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mullion {

namespace detail {

/// Reaches the private parts of the public types, for the library alone.
struct Access {
    template <class T, class... Args>
    static constexpr T make(Args&&... args) {
        return T(std::forward<Args>(args)...);
    }
    template <class T>
    static auto& inside(T& object) {
        return object.inside_;
    }
};

/// Makes `values` own their bytes if they are views of text, or lists of those.
template <class T>
OwnedText own_any_text([[maybe_unused]] Buffer<T>& values) {
    if constexpr (std::same_as<T, std::string_view>) {
        return own_text(values);
    } else if constexpr (std::same_as<T, TextViews>) {
        return own_listed_text(values);
    } else {
        return nullptr;
    }
}

/// A copy of `value` that may outlive its column, which holds the bytes of any view of text.
template <class T>
auto detached(const T& value) {
    if constexpr (std::same_as<T, std::string_view>) {
        return std::string(value);
    } else if constexpr (std::same_as<T, TextViews>) {
        return std::vector<std::string>(value.begin(), value.end());
    } else if constexpr (Optional<T>) {
        using Copy = std::optional<decltype(detail::detached(*value))>;
        return value ? Copy(std::in_place, detail::detached(*value)) : Copy();
    } else {
        return value;
    }
}

/// A span that keeps alive what it views, for a column that is a temporary.
template <class T>
class OwningSpan : public std::span<const T>, public std::ranges::view_base {
    using Span = std::span<const T>;

public:
    OwningSpan() = default;
    OwningSpan(Span elements, std::shared_ptr<const void> owner) : Span(elements), owner_(std::move(owner)) {}

    using Span::first, Span::last, Span::subspan;
    [[nodiscard]] OwningSpan first(std::size_t count) const { return {Span::first(count), owner_}; }
    [[nodiscard]] OwningSpan last(std::size_t count) const { return {Span::last(count), owner_}; }
    [[nodiscard]] OwningSpan subspan(std::size_t offset, std::size_t count = std::dynamic_extent) const {
        return {Span::subspan(offset, count), owner_};
    }

private:
    std::shared_ptr<const void> owner_;
};

}  // namespace detail

/// A result that is never null: an owning contiguous range of `T`. It owns the bytes of any `string_view` in it.
template <class T>
class Column {
public:
    using value_type = T;
    using iterator = T*;
    using const_iterator = const T*;

    Column() = default;
    Column(const Column& other) : values_(other.values_.clone()), owner_(other.owner_) {}
    Column(Column&&) noexcept = default;
    Column& operator=(const Column& other) {
        if (this != &other) *this = Column(other);
        return *this;
    }
    Column& operator=(Column&&) noexcept = default;
    ~Column() = default;

    [[nodiscard]] std::size_t size() const { return values_.size(); }
    [[nodiscard]] bool empty() const { return values_.empty(); }
    [[nodiscard]] T* data() { return values_.data(); }
    [[nodiscard]] const T* data() const { return values_.data(); }
    [[nodiscard]] T* begin() { return values_.begin(); }
    [[nodiscard]] const T* begin() const { return values_.begin(); }
    [[nodiscard]] T* end() { return values_.end(); }
    [[nodiscard]] const T* end() const { return values_.end(); }
    [[nodiscard]] const T& front() const& { return values_[0]; }
    [[nodiscard]] const T& back() const& { return values_[size() - 1]; }
    T& operator[](std::size_t row) & { return values_[row]; }
    const T& operator[](std::size_t row) const& { return values_[row]; }

    /// A temporary gives copies, and a `std::string` for a view of text, so that they outlive it.
    [[nodiscard]] auto front() const&& { return detail::detached(front()); }
    [[nodiscard]] auto back() const&& { return detail::detached(back()); }
    auto operator[](std::size_t row) const&& { return detail::detached((*this)[row]); }

    friend bool operator==(const Column& a, const Column& b)
        requires std::equality_comparable<T>
    {
        return std::equal(a.begin(), a.end(), b.begin(), b.end());
    }

private:
    friend detail::Access;

    explicit Column(detail::Buffer<T> values) : values_(std::move(values)), owner_(detail::own_any_text(values_)) {}

    detail::Buffer<T> values_;
    std::shared_ptr<const void> owner_;
};

/// A result that may hold nulls: an owning random-access range that yields `optional<T>`. It owns its text, and keeps
/// a long value once however many rows hold it.
template <class T>
class NullableColumn {
    using Stored = std::conditional_t<detail::String<T>, std::string_view, T>;

    struct Element {
        const Stored* values;
        const std::uint8_t* validity;

        std::optional<T> operator()(std::size_t row) const {
            if (!detail::test_bit(validity, row)) return std::nullopt;
            return std::optional<T>(std::in_place, values[row]);
        }
    };

public:
    using value_type = std::optional<T>;
    using iterator = detail::IndexIterator<Element>;
    using const_iterator = iterator;

    NullableColumn() = default;
    NullableColumn(const NullableColumn& other)
        : inside_{other.inside_.values.clone(), other.inside_.validity.clone(), {}},
          size_(other.size()),
          owner_(other.owner_) {}
    NullableColumn(NullableColumn&&) noexcept = default;
    NullableColumn& operator=(const NullableColumn& other) {
        if (this != &other) *this = NullableColumn(other);
        return *this;
    }
    NullableColumn& operator=(NullableColumn&& other) noexcept {
        if (this == &other) return *this;
        bequeath();
        inside_ = std::move(other.inside_);
        size_ = other.size_;
        owner_ = std::move(other.owner_);
        heir_ = std::move(other.heir_);
        return *this;
    }
    ~NullableColumn() { bequeath(); }

    [[nodiscard]] std::size_t size() const { return inside_.validity.empty() ? 0 : size_; }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] iterator begin() const { return {element(), 0}; }
    [[nodiscard]] iterator end() const { return {element(), size()}; }
    [[nodiscard]] std::optional<T> front() const& { return (*this)[0]; }
    [[nodiscard]] std::optional<T> back() const& { return (*this)[size() - 1]; }
    std::optional<T> operator[](std::size_t row) const& { return element()(row); }

    /// A temporary gives a `std::string` for a view of text, so that it outlives it.
    [[nodiscard]] auto front() const&& { return detail::detached(front()); }
    [[nodiscard]] auto back() const&& { return detail::detached(back()); }
    auto operator[](std::size_t row) const&& { return detail::detached((*this)[row]); }

    /// One value for each row, unspecified under a null. For `std::string`, the first call builds the strings. Empty
    /// if every row is null and `T` has no default constructor.
    [[nodiscard]] std::span<const T> values() const& {
        if constexpr (detail::String<T>) {
            return inside_.strings.of(inside_.values);
        } else {
            return {inside_.values.data(), inside_.values.size()};
        }
    }

    /// An Arrow validity bitmap: bit `i % 8` of byte `i / 8` is set where row `i` has a value.
    [[nodiscard]] std::span<const std::uint8_t> validity() const& {
        return {inside_.validity.data(), inside_.validity.size()};
    }

    /// Those of a temporary keep its contents alive, so that a loop may range over them.
    [[nodiscard]] detail::OwningSpan<T> values() const&& { return {values(), heir()}; }
    [[nodiscard]] detail::OwningSpan<std::uint8_t> validity() const&& { return {validity(), heir()}; }

    friend bool operator==(const NullableColumn& a, const NullableColumn& b)
        requires std::equality_comparable<T>
    {
        return std::equal(a.begin(), a.end(), b.begin(), b.end());
    }

private:
    friend detail::Access;

    NullableColumn(std::size_t size, detail::Buffer<Stored> values, detail::Buffer<std::uint8_t> validity)
        : inside_{std::move(values), std::move(validity), {}},
          size_(size),
          owner_(detail::own_any_text(inside_.values)) {}

    [[nodiscard]] Element element() const { return {inside_.values.data(), inside_.validity.data()}; }

    struct NoStrings {};
    struct Inside {
        detail::Buffer<Stored> values;
        detail::Buffer<std::uint8_t> validity;
        std::conditional_t<detail::String<T>, detail::StringsOnDemand<T>, NoStrings> strings;
    };

    /// Takes over the contents when the column ends. Until then they stay with it, so a column that was only cast to
    /// an rvalue is still whole.
    struct Heir {
        Inside inside;
        std::shared_ptr<const void> owner;
    };

    [[nodiscard]] std::shared_ptr<const void> heir() const {
        if (heir_ == nullptr) heir_ = std::make_shared<Heir>();
        return heir_;
    }

    void bequeath() noexcept {
        if (heir_ != nullptr) *heir_ = {std::move(inside_), std::move(owner_)};
    }

    Inside inside_;
    std::size_t size_ = 0;
    std::shared_ptr<const void> owner_;
    mutable std::shared_ptr<Heir> heir_;
};

}  // namespace mullion

/// An algorithm may return an iterator into one, as into any span.
template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<mullion::detail::OwningSpan<T>> = true;
