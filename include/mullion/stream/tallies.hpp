// Quantiles, the mode and distinct aggregates on a stream's frame.
#pragma once

#include <mullion/functions/mad.hpp>
#include <mullion/functions/mode.hpp>
#include <mullion/functions/quantile.hpp>
#include <mullion/stream/folds.hpp>
#include <mullion/stream/sorted_frame.hpp>

#include <cstdint>
#include <optional>

namespace mullion::detail::online {

/// The base of a method whose entries are just the values of its one argument.
template <class Cell>
class ByValue : public SkipsNulls, public Unsummarised {
public:
    using Entry = Retained<Cell>;

    explicit ByValue(bool merges_ties) : merges_ties_(merges_ties) {}

    static Entry entry(Memory* memory, const auto& element) { return retain(to_cell<Cell>(value_in(element)), memory); }
    static int compare(const Entry& a, const Entry& b) { return online::compare(a, b); }
    [[nodiscard]] bool merges_ties() const { return merges_ties_; }
    static void transfer(auto& archive, Entry& entry) { archive(entry); }

    /// Gives cell number `k` of `tree`.
    static auto cells_of(const auto& tree) {
        return [&tree](std::size_t k) { return to_cell<Cell>(seen(tree.nth(k))); };
    }

private:
    bool merges_ties_;
};

/// What stands in a stream for a method of `TallyFunction` whose results are of type `T`. This is for an
/// `OrderStatistic`.
template <class Method, class T>
class TallyMethod : public ByValue<typename Method::Cell> {
public:
    TallyMethod(const auto& kind, const Settings& modifiers)
        : TallyMethod::ByValue(modifiers.distinct), method_(kind.method) {
        if constexpr (requires { method_.check(); }) method_.check();
    }

    [[nodiscard]] std::optional<Owned<T>> finish(const auto& tree, const auto&... /*row*/) const {
        if (tree.size() == 0) return std::nullopt;
        typename Method::Hint hint = {};
        return online::result_from<T>(method_.among(tree.size(), this->cells_of(tree), hint));
    }

private:
    Method method_;
};

template <class Cell, class T>
class TallyMethod<DistinctCount<Cell>, T> : public ByValue<Cell> {
public:
    TallyMethod(const auto& /*kind*/, const Settings& /*modifiers*/) : ByValue<Cell>(true) {}

    static std::optional<T> finish(const auto& tree, const auto&... /*row*/) { return T{tree.size()}; }
};

template <class Cell, class T>
class TallyMethod<Mode<Cell>, T> : public ByValue<Cell> {
public:
    /// The first of some items that has the most copies, by its number among them.
    struct Summary {
        std::uint64_t copies;
        std::uint32_t winner, items;
    };

    TallyMethod(const auto& /*kind*/, const Settings& modifiers) : ByValue<Cell>(true), distinct_(modifiers.distinct) {}

    [[nodiscard]] Summary summary(const Retained<Cell>& /*item*/, std::uint64_t copies, const Summary* low,
                                  const Summary* high) const {
        const auto joined = [](Summary a, Summary b) {
            return a.copies >= b.copies ? Summary{a.copies, a.winner, a.items + b.items}
                                        : Summary{b.copies, a.items + b.winner, a.items + b.items};
        };
        const Summary own{distinct_ ? 1 : copies, 0, 1};
        return joined(joined(low != nullptr ? *low : Summary(), own), high != nullptr ? *high : Summary());
    }

    static std::optional<Owned<T>> finish(const auto& tree, const auto&... /*row*/) {
        if (tree.size() == 0) return std::nullopt;
        return online::result_from<T>(tree.nth(tree.summary().winner));
    }

private:
    bool distinct_;
};

template <class A, class Cell, class T>
class TallyMethod<DistinctAggregate<A, Cell>, T> : public SkipsNulls {
    using Lift = Lifter<A, Cell>;

public:
    using Summary = typename Lift::Inner::State;
    static constexpr bool shape_shows = true;

    struct Entry {
        Retained<Cell> value;
        Summary part;
        std::uint32_t priority;  ///< The tree's shape decides how the result is rounded, so it is saved.
    };

    TallyMethod(const auto& kind, const Settings& /*modifiers*/) : aggregate_(Lift::inner(kind.method.aggregate)) {}

    [[nodiscard]] Entry entry(Memory* memory, const auto& element) const {
        Entry made{retain(to_cell<Cell>(value_in(element)), memory), Lift::lift(aggregate_, memory, element), 0};
        // A value's hash makes the rounding depend on the frame's values alone.
        if constexpr (Hashable<Retained<Cell>>) made.priority = static_cast<std::uint32_t>(mixed(hash_of(made.value)));
        return made;
    }

    static int compare(const Entry& a, const Entry& b) { return online::compare(a.value, b.value); }
    static bool merges_ties() { return true; }

    static void transfer(auto& archive, Entry& entry) {
        archive(entry.value, entry.priority);
        online::transfer_state<typename Lift::Inner>(archive, entry.part);
    }

    [[nodiscard]] Summary summary(const Entry& entry, std::uint64_t /*copies*/, const Summary* low,
                                  const Summary* high) const {
        Summary upto = low != nullptr ? Summary(aggregate_.combine(*low, entry.part)) : entry.part;
        if (high == nullptr) return upto;
        return aggregate_.combine(upto, *high);
    }

    [[nodiscard]] std::optional<Owned<T>> finish(const auto& tree, const auto&... /*row*/) const {
        if (tree.size() > 0) return online::finish_state<T>(aggregate_, tree.summary(), tree.size());
        if constexpr (Counts<A>) return T();
        return std::nullopt;
    }

private:
    typename Lift::Inner aggregate_;
};

template <class Method, class T, class Mark, class... Arguments>
class Contents<TallyKind<Method, T>, Mark, Arguments...> : public SortedFrame<TallyMethod<Method, T>, Mark> {
public:
    using Contents::SortedFrame::SortedFrame;
};

}  // namespace mullion::detail::online
