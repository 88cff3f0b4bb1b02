// A random-access iterator over anything that computes its elements from an index.
#pragma once

#include <mullion/core/config.hpp>

#include <compare>
#include <cstddef>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>

namespace mullion::detail {

/// Yields `element(i)`, where `Element` is a small callable.
template <class Element>
class IndexIterator {
public:
    using reference = decltype(std::declval<const Element&>()(std::size_t{}));
    using value_type = std::remove_cvref_t<reference>;
    using difference_type = std::ptrdiff_t;
    using iterator_category = std::random_access_iterator_tag;

    struct pointer {
        reference value;
        const value_type* operator->() const { return std::addressof(value); }
    };

    IndexIterator() = default;
    IndexIterator(Element element, std::size_t index)
        : element_(element), index_(static_cast<difference_type>(index)) {}

    reference operator*() const { return element_(static_cast<std::size_t>(index_)); }
    pointer operator->() const { return {**this}; }
    reference operator[](difference_type n) const { return *(*this + n); }

    IndexIterator& operator+=(difference_type n) {
        index_ += n;
        return *this;
    }
    IndexIterator& operator-=(difference_type n) { return *this += -n; }
    IndexIterator& operator++() { return *this += 1; }
    IndexIterator& operator--() { return *this -= 1; }
    IndexIterator operator++(int) { return std::exchange(*this, *this + 1); }
    IndexIterator operator--(int) { return std::exchange(*this, *this - 1); }

    friend IndexIterator operator+(IndexIterator at, difference_type n) { return at += n; }
    friend IndexIterator operator+(difference_type n, IndexIterator at) { return at += n; }
    friend IndexIterator operator-(IndexIterator at, difference_type n) { return at -= n; }
    friend difference_type operator-(const IndexIterator& a, const IndexIterator& b) { return a.index_ - b.index_; }
    friend bool operator==(const IndexIterator& a, const IndexIterator& b) { return a.index_ == b.index_; }
    friend auto operator<=>(const IndexIterator& a, const IndexIterator& b) { return a.index_ <=> b.index_; }

private:
    Element element_{};
    difference_type index_ = 0;
};

}  // namespace mullion::detail
