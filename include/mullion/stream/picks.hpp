// The calls of a stream that pick, list or count the rows of a frame, in window order or in a second one.
#pragma once

#include <mullion/functions/collect.hpp>
#include <mullion/functions/ranking.hpp>
#include <mullion/functions/value.hpp>
#include <mullion/stream/queued_frame.hpp>
#include <mullion/stream/sorted_frame.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace mullion::detail::online {

struct NoPayload {};

/// The base of a method whose rows are in a second order by `Keys`, if there are any, each with a `Payload`.
template <class Payload, class... Keys>
class ByKeys : public Unsummarised {
public:
    struct Entry {
        [[no_unique_address]] RetainedKeys<Keys...> keys;
        [[no_unique_address]] Payload payload;
    };

    explicit ByKeys([[maybe_unused]] const auto& kind) {
        if constexpr (sizeof...(Keys) > 0) directions_ = kind.directions;
    }

    [[nodiscard]] int compare(const Entry& a, const Entry& b) const { return order_of(a.keys, b.keys); }
    static bool merges_ties() { return false; }

    static void transfer(auto& archive, Entry& entry) {
        if constexpr (!std::same_as<Payload, NoPayload>) archive(entry.payload);
        std::apply([&](const auto&... keys) { archive(keys...); }, entry.keys);
    }

protected:
    static Entry entry_with(Payload payload, [[maybe_unused]] Memory* memory, const auto&... keys) {
        return {RetainedKeys<Keys...>(online::retain_element<Keys>(keys, memory)...), std::move(payload)};
    }

    [[nodiscard]] int order_of(const auto& a, const auto& b) const {
        return online::compare_keys(a, b, directions_.data());
    }

private:
    std::array<Direction, sizeof...(Keys)> directions_{};
};

template <class Method, class Mark, class... Keys>
using FrameInOrder = std::conditional_t<sizeof...(Keys) == 0, QueuedFrame<Method, Mark>, SortedFrame<Method, Mark>>;

/// `first_value`, `last_value` and `nth_value`.
template <class Picked, class... Keys>
class Picking : public ByKeys<RetainedElement<Picked>, Keys...> {
    using T = typename Picked::Value;

public:
    std::size_t pick;

    Picking(const auto& kind, const Settings& modifiers)
        : Picking::ByKeys(kind),
          pick(kind.n ? checked_positive(*kind.n, kind.name) : 0),
          ignore_nulls_(modifiers.ignore_nulls) {}

    [[nodiscard]] bool counts(const auto& element, const auto&... /*keys*/) const {
        return has_value(element) || !ignore_nulls_;
    }

    static auto entry(Memory* memory, const auto& element, const auto&... keys) {
        return Picking::entry_with(online::retain_element<Picked>(element, memory), memory, keys...);
    }

    [[nodiscard]] std::optional<Owned<T>> finish(const auto& rows, const auto&... /*row*/) const {
        if (rows.size() == 0 || rows.size() < pick) return std::nullopt;
        return online::result_from<T>(rows.nth(static_cast<std::uint32_t>(pick > 0 ? pick : rows.size()) - 1).payload);
    }

private:
    bool ignore_nulls_;
};

template <class T, class... KeyValues, class Mark, class Picked, class... Keys>
class Contents<ValueKind<T, void, KeyValues...>, Mark, Picked, Keys...>
    : public FrameInOrder<Picking<Picked, Keys...>, Mark, Keys...> {
public:
    Contents(const auto& kind, const Settings& modifiers)
        : FrameInOrder<Picking<Picked, Keys...>, Mark, Keys...>(kind, modifiers) {}
};

/// `collect_list` and `string_agg`, whose `Form` is `AsList` or `AsText`.
template <class Form, class T, class... Keys>
class Collecting : public ByKeys<Retained<T>, Keys...> {
    using Result = Owned<typename Form::Result>;

public:
    Collecting(const auto& kind, const Settings& /*modifiers*/) : Collecting::ByKeys(kind), form_(kind.form) {}

    static bool counts(const auto& element, const auto&... /*keys*/) { return has_value(element); }

    static auto entry(Memory* memory, const auto& element, const auto&... keys) {
        return Collecting::entry_with(retain(value_in(element), memory), memory, keys...);
    }

    [[nodiscard]] std::optional<Result> finish(const auto& rows, const auto&... /*row*/) const {
        Result all;
        if constexpr (is_instance<Form, AsList>) {
            all.reserve(rows.size());
            rows.for_each([&](const auto& entry) { all.emplace_back(seen(entry.payload)); });
        } else {
            if (rows.size() == 0) return std::nullopt;
            rows.for_each([&](const auto& entry) { all.append(seen(entry.payload)).append(form_.separator); });
            all.resize(all.size() - form_.separator.size());
        }
        return all;
    }

private:
    Form form_;
};

/// The same, of distinct values. They are in their own order, or its reverse if a second order says so.
template <class Form, class T>
class CollectingDistinct : public Collecting<Form, T> {
public:
    using Entry = typename Collecting<Form, T>::Entry;

    CollectingDistinct(const auto& kind, const Settings& modifiers)
        : CollectingDistinct::Collecting(kind, modifiers),
          name_(kind.name),
          direction_(kind.directions.empty() ? Direction() : *kind.directions.data()) {}

    [[nodiscard]] auto entry(Memory* memory, const auto& element, const auto&... key) const {
        if (((online::compare(element, key) != 0) || ...))
            fail(ErrorCode::invalid_argument, "with .distinct(), the .order_by() of ", name_,
                 " may name only its argument");
        return CollectingDistinct::Collecting::entry(memory, element);
    }

    [[nodiscard]] int compare(const Entry& a, const Entry& b) const {
        return online::compare(a.payload, b.payload, direction_);
    }
    static bool merges_ties() { return true; }

private:
    std::string_view name_;
    Direction direction_;
};

template <class Form, class T, class... KeyValues, class Mark, class Picked, class... Keys>
class Contents<ListKind<Form, T, false, KeyValues...>, Mark, Picked, Keys...>
    : public FrameInOrder<Collecting<Form, T, Keys...>, Mark, Keys...> {
public:
    Contents(const auto& kind, const Settings& modifiers)
        : FrameInOrder<Collecting<Form, T, Keys...>, Mark, Keys...>(kind, modifiers) {}
};

template <class Form, class T, class... KeyValues, class Mark, class... Arguments>
class Contents<ListKind<Form, T, true, KeyValues...>, Mark, Arguments...>
    : public SortedFrame<CollectingDistinct<Form, T>, Mark> {
public:
    using Contents::SortedFrame::SortedFrame;
};

/// The ranking `R` by a second order.
template <class R, bool SkipsNullKeys, class... Keys>
class Placing : public ByKeys<NoPayload, Keys...> {
public:
    Placing(const auto& kind, const Settings& /*modifiers*/) : Placing::ByKeys(kind) {}

    static bool counts(const auto&... keys) { return !SkipsNullKeys || (has_value(keys) && ...); }
    static auto entry(Memory* memory, const auto&... keys) { return Placing::entry_with({}, memory, keys...); }

    /// Every other row of the frame is earlier than this one, so its earlier ties are all but itself.
    [[nodiscard]] std::optional<typename R::Result> finish(const auto& tree, bool inside, const auto&... keys) const {
        if (!counts(keys...)) return std::nullopt;
        const auto count_below = [&](int limit) -> Row {
            return tree.count_while(
                [&](const auto& entry) { return this->order_of(entry.keys, std::tie(keys...)) < limit; });
        };
        Row ahead = count_below(R::ahead == Ahead::untied ? 0 : 1);
        if (R::ahead == Ahead::half_of_ties) ahead += count_below(0);
        if (inside && R::ahead == Ahead::earlier_ties) --ahead;
        return Standing::of(R::ahead, ahead, tree.size(), inside).template as<typename R::Result>();
    }
};

template <class R, bool SkipsNullKeys, class... KeyValues, class Mark, class... Keys>
class Contents<RollingRankKind<R, SkipsNullKeys, KeyValues...>, Mark, Keys...>
    : public SortedFrame<Placing<R, SkipsNullKeys, Keys...>, Mark> {
public:
    using Contents::SortedFrame::SortedFrame;
};

}  // namespace mullion::detail::online
