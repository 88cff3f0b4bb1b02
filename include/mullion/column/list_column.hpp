// The result type of `collect_list` and `collect_set`.
#pragma once

#include <mullion/column/column.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace mullion {

namespace detail {

/// One list: a sized random-access range of `const T&`. Lists share their values, so it is a run of them, or of their
/// numbers.
template <class T>
class ListView {
    struct Element {
        const T* values;
        const std::uint32_t* numbers;

        const T& operator()(std::size_t i) const { return values[numbers != nullptr ? numbers[i] : i]; }

        /// Lists of one size that start at the same place are the same.
        [[nodiscard]] std::uintptr_t start() const {
            return numbers != nullptr ? reinterpret_cast<std::uintptr_t>(numbers)
                                      : reinterpret_cast<std::uintptr_t>(values);
        }
    };

public:
    using value_type = T;
    using iterator = IndexIterator<Element>;
    using const_iterator = iterator;

    ListView() = default;

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] iterator begin() const { return {inside_, 0}; }
    [[nodiscard]] iterator end() const { return {inside_, size_}; }
    [[nodiscard]] const T& front() const { return inside_(0); }
    [[nodiscard]] const T& back() const { return inside_(size_ - 1); }
    const T& operator[](std::size_t i) const { return inside_(i); }

    operator std::vector<T>() const { return {begin(), end()}; }

    friend bool operator==(const ListView& a, const ListView& b)
        requires std::equality_comparable<T>
    {
        return std::equal(a.begin(), a.end(), b.begin(), b.end());
    }

    friend bool operator==(const ListView& a, const std::vector<T>& b)
        requires std::equality_comparable<T>
    {
        return std::equal(a.begin(), a.end(), b.begin(), b.end());
    }

private:
    friend Access;

    ListView(const T* values, const std::uint32_t* numbers, std::size_t size) : inside_{values, numbers}, size_(size) {}

    Element inside_{};
    std::size_t size_ = 0;
};

}  // namespace detail

/// A result whose rows are lists: an owning random-access range of sized random-access ranges of `T`. A row converts to
/// a `std::vector<T>`, and is valid while the column or a copy of it lives.
template <class T>
class ListColumn {
public:
    using value_type = detail::ListView<T>;
    using iterator = const value_type*;
    using const_iterator = iterator;

    ListColumn() = default;

    [[nodiscard]] std::size_t size() const { return lists_.size(); }
    [[nodiscard]] bool empty() const { return lists_.empty(); }
    [[nodiscard]] iterator begin() const { return lists_.begin(); }
    [[nodiscard]] iterator end() const { return lists_.end(); }
    [[nodiscard]] const value_type& front() const { return lists_.front(); }
    [[nodiscard]] const value_type& back() const { return lists_.back(); }
    const value_type& operator[](std::size_t row) const { return lists_[row]; }

    friend bool operator==(const ListColumn& a, const ListColumn& b)
        requires std::equality_comparable<T>
    {
        return a.lists_ == b.lists_;
    }

private:
    friend detail::Access;

    ListColumn(Column<value_type> lists, std::shared_ptr<const void> owner)
        : lists_(std::move(lists)), owner_(std::move(owner)) {}

    Column<value_type> lists_;
    std::shared_ptr<const void> owner_;
};

}  // namespace mullion

template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<mullion::detail::ListView<T>> = true;
