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

/// One list, while something else keeps its values: a sized random-access range of `const T&`. Lists share their
/// values, so it is a run of them, or of their numbers.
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

/// A list as the caller gets it. It keeps its values alive, so it may outlive its column, as may any result made of it.
template <class T>
class OwnedList : public ListView<T> {
public:
    OwnedList() = default;
    OwnedList(const ListView<T>& list, std::shared_ptr<const void> owner)
        : ListView<T>(list), owner_(std::move(owner)) {}

private:
    std::shared_ptr<const void> owner_;
};

}  // namespace detail

/// A result whose rows are lists: an owning random-access range of sized random-access ranges of `T`. A row converts to
/// a `std::vector<T>`. It is yielded by value, in O(1), and shares the ownership of the column's values.
template <class T>
class ListColumn {
    struct Element {
        const detail::ListView<T>* lists;
        const std::shared_ptr<const void>* owner;

        detail::OwnedList<T> operator()(std::size_t row) const { return {lists[row], *owner}; }
    };

public:
    using value_type = detail::OwnedList<T>;
    using iterator = detail::IndexIterator<Element>;
    using const_iterator = iterator;

    ListColumn() = default;

    [[nodiscard]] std::size_t size() const { return lists_.size(); }
    [[nodiscard]] bool empty() const { return lists_.empty(); }
    [[nodiscard]] iterator begin() const { return {element(), 0}; }
    [[nodiscard]] iterator end() const { return {element(), size()}; }
    [[nodiscard]] value_type front() const { return (*this)[0]; }
    [[nodiscard]] value_type back() const { return (*this)[size() - 1]; }
    value_type operator[](std::size_t row) const { return element()(row); }

    friend bool operator==(const ListColumn& a, const ListColumn& b)
        requires std::equality_comparable<T>
    {
        return a.lists_ == b.lists_;
    }

private:
    friend detail::Access;

    ListColumn(Column<detail::ListView<T>> lists, std::shared_ptr<const void> owner)
        : lists_(std::move(lists)), owner_(std::make_shared<const std::shared_ptr<const void>>(std::move(owner))) {}

    [[nodiscard]] Element element() const { return {lists_.data(), owner_.get()}; }

    Column<detail::ListView<T>> lists_;
    std::shared_ptr<const std::shared_ptr<const void>> owner_;  ///< Apart, so that an iterator survives a move.
};

}  // namespace mullion

/// An algorithm may return an iterator into a row, which lasts as long as the column.
template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<mullion::detail::OwnedList<T>> = true;
