// A window that has been sorted once, to be evaluated many times.
#pragma once

#include <mullion/column/index_iterator.hpp>
#include <mullion/evaluate/keys.hpp>
#include <mullion/partition/layout.hpp>

#include <memory>
#include <ranges>

namespace mullion {

/// One partition: the positions from `offset()` up to `offset() + size()` in window order.
class Partition {
public:
    Partition() = default;

    [[nodiscard]] std::size_t offset() const { return positions_.first; }
    [[nodiscard]] std::size_t size() const { return positions_.size(); }

private:
    friend detail::Access;

    explicit Partition(detail::Interval positions) : positions_(positions) {}

    detail::Interval positions_;
};

namespace detail {

struct RowAt {
    const Layout* layout;

    [[nodiscard]] std::size_t size() const { return layout->size; }
    std::size_t operator()(std::size_t i) const { return layout->row_at(i); }
};

struct PartitionAt {
    const Layout* layout;

    [[nodiscard]] std::size_t size() const { return layout->edges.size() - 1; }
    Partition operator()(std::size_t i) const {
        return Access::make<Partition>(Interval{layout->edges[i], layout->edges[i + 1]});
    }
};

/// A random-access view that keeps its layout alive.
template <class Element>
class LayoutView : public std::ranges::view_interface<LayoutView<Element>> {
public:
    explicit LayoutView(std::shared_ptr<const Layout> layout) : layout_(std::move(layout)) {}

    [[nodiscard]] IndexIterator<Element> begin() const { return {element(), 0}; }
    [[nodiscard]] IndexIterator<Element> end() const { return {element(), size()}; }
    [[nodiscard]] std::size_t size() const { return element().size(); }
    auto operator[](std::size_t i) const { return element()(i); }

private:
    [[nodiscard]] Element element() const { return {layout_.get()}; }

    std::shared_ptr<const Layout> layout_;
};

}  // namespace detail

/// Sorts a window once and keeps the order, at 7 bytes a row and 4 a partition; the columns are not touched. Changing a
/// key column invalidates it. Copies are cheap, and threads may share a const one.
template <class Spec>
class Partitioner {
    static_assert(detail::is_instance<Spec, WindowSpec>,
                  "a Partitioner is made from a window, such as partition_by(...)");

public:
    explicit Partitioner(Spec spec) : Partitioner(Options(), std::move(spec)) {}

    Partitioner(const Options& options, Spec spec) : inside_{std::move(spec), nullptr} {
        if constexpr (detail::check_sortable<Spec>()) {
            detail::Context context(options);
            detail::Draft draft(context, detail::any_size);
            const detail::WindowKeys keys = detail::keys_of<void>(draft, nullptr, inside_.spec);
            inside_.layout = detail::arrange_to_share(context, keys, draft.rows.rows());
        }
    }

    /// A random-access range of `Partition`, in unspecified order of their keys. It may outlive the partitioner.
    [[nodiscard]] auto partitions() const { return detail::LayoutView<detail::PartitionAt>(inside_.layout); }

    /// A random-access range of row numbers, in window order. It may outlive the partitioner.
    [[nodiscard]] auto order() const { return detail::LayoutView<detail::RowAt>(inside_.layout); }

private:
    friend detail::Access;

    Partitioner(Spec spec, std::shared_ptr<const detail::Layout> layout)
        : inside_{std::move(spec), std::move(layout)} {}

    struct {
        Spec spec;
        std::shared_ptr<const detail::Layout> layout;
    } inside_;
};

}  // namespace mullion
