// All of a frame's values, as a list or as text. Each skips nulls, and costs in proportion to its result. A result past
// 2^29 values, or 2 GiB of text, is refused.
#pragma once

#include <mullion/algorithms/frame_lists.hpp>
#include <mullion/algorithms/kept_parts.hpp>
#include <mullion/call/call.hpp>
#include <mullion/column/list_column.hpp>
#include <mullion/sweep/function.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <vector>

namespace mullion {

namespace detail {

template <class T>
class CollectFunction final : public FunctionOf<ListView<T>> {
public:
    CollectFunction(Listing listing, const Source<CellOf<T>>& source)
        : FunctionOf<ListView<T>>(listing.settings.frame), listing_(std::move(listing)), source_(source) {
        this->carry(source);
        this->carry(listing_.settings.filter);
        listing_.order.carry(this->payload);
    }

    void evaluate(Slab& slab) override {
        const Selection selection = slab.select({listing_.settings.filter, &source_});
        Buffer<FrameLists::List> lists;
        const SlabValues& stored = storage_->parts.add(slab.context, [&](Memory* memory) {
            FrameLists found(slab, listing_, selection, nullptr, this->output.is_passed_on(), storage_->totals, memory);
            lists = std::move(found.of_row);
            SlabValues made{Buffer<T>(memory), std::move(found.members), nullptr};
            const Loaded<CellOf<T>> loaded = slab.load(source_, selection);
            made.values.reserve(selection.count());
            for (std::size_t i = 0; i < selection.count(); ++i) made.values.push_back(from_cell(loaded.cells[i]));
            made.text = detail::own_any_text(made.values);
            return made;
        });
        const bool in_runs = listing_.in_runs();
        this->output.fill(slab, [&](Context&, Interval block, ListView<T>* out, std::uint8_t* valid) {
            for (std::size_t i = 0; i < block.size(); ++i) {
                const auto [first, size] = lists[block.first - slab.output.first + i];
                valid[i] = first != no_row ? 1 : 0;
                out[i] = size == 0 ? ListView<T>()
                                   : Access::make<ListView<T>>(stored.values.data() + (in_runs ? first : 0),
                                                               in_runs ? nullptr : &stored.members[first], size);
            }
        });
    }

    [[nodiscard]] std::string_view algorithm() const override { return listing_.algorithm(); }

    /// Once it has run. A null is an empty list here.
    [[nodiscard]] ListColumn<T> take_lists() {
        return Access::make<ListColumn<T>>(this->output.take_column(), storage_);
    }

private:
    struct SlabValues {
        Buffer<T> values;
        Buffer<Row> members;
        OwnedText text;
    };

    struct Storage {
        ListTotals totals;
        KeptParts<SlabValues> parts;
    };

    Listing listing_;
    const Source<CellOf<T>>& source_;
    std::shared_ptr<Storage> storage_ = std::make_shared<Storage>();
};

/// A template only so that a program that does not use it does not compile it.
template <std::same_as<std::string_view> Cell = std::string_view>
class StringAggFunction final : public FunctionOf<Cell> {
public:
    StringAggFunction(Listing listing, std::string separator, const Source<Cell>& source)
        : FunctionOf<Cell>(listing.settings.frame),
          listing_(std::move(listing)),
          separator_(std::move(separator)),
          source_(source) {
        this->carry(source);
        this->carry(listing_.settings.filter);
        listing_.order.carry(this->payload);
    }

    /// Each row's text is a run of one long one, in which every value has a separator after it.
    void evaluate(Slab& slab) override {
        const Selection selection = slab.select({listing_.settings.filter, &source_});
        const Loaded<Cell> loaded = slab.load(source_, selection);
        Memory* scratch = slab.context.scratch();
        Buffer<std::size_t> starts = starts_of(loaded.cells, Rows::run(0, selection.count()), scratch);
        const FrameLists lists(slab, listing_, selection, starts.data(), true, storage_->totals, scratch);
        const Rows joined = listing_.in_runs() ? Rows::run(0, selection.count())
                                               : Rows::listed(lists.members.data(), lists.members.size());
        if (!listing_.in_runs()) starts = starts_of(loaded.cells, joined, scratch);
        check_list_size(listing_.name, 0, starts[joined.count]);
        const Buffer<char>& text = storage_->parts.add(slab.context, [&](Memory* memory) {
            Buffer<char> made(starts[joined.count], memory);
            char* end = made.data();
            for (std::size_t i = 0; i < joined.count; ++i) {
                const Cell value = loaded.cells[joined[i]];
                end = std::copy(separator_.begin(), separator_.end(), std::copy(value.begin(), value.end(), end));
            }
            return made;
        });
        this->output.fill(slab, [&](Context&, Interval block, Cell* out, std::uint8_t* valid) {
            for (std::size_t i = 0; i < block.size(); ++i) {
                const auto [first, size] = lists.of_row[block.first - slab.output.first + i];
                valid[i] = size > 0 ? 1 : 0;
                out[i] = size > 0 ? Cell(text.data() + starts[first],
                                         starts[first + size] - starts[first] - separator_.size())
                                  : Cell();
            }
        });
    }

    [[nodiscard]] std::string_view algorithm() const override { return listing_.algorithm(); }

private:
    struct Storage {
        ListTotals totals;
        KeptParts<Buffer<char>> parts;
    };

    [[nodiscard]] Buffer<std::size_t> starts_of(const Cell* cells, Rows rows, Memory* memory) const {
        Buffer<std::size_t> starts(rows.count + 1, memory);
        starts[0] = 0;
        for (std::size_t i = 0; i < rows.count; ++i)
            starts[i + 1] = starts[i] + cells[rows[i]].size() + separator_.size();
        return starts;
    }

    Listing listing_;
    std::string separator_;
    const Source<Cell>& source_;
    std::shared_ptr<Storage> storage_ = std::make_shared<Storage>();
};

/// What `collect_list` makes of its frame's values.
template <class T>
struct AsList {
    using Result = std::vector<T>;
    static constexpr bool never_null = true;

    static CollectFunction<T> make(Listing listing, const Source<CellOf<T>>& source) {
        return {std::move(listing), source};
    }
};

/// What `string_agg` does.
template <class T>
struct AsText {
    using Result = std::string;
    static constexpr bool never_null = false;

    std::string separator;

    bool operator==(const AsText&) const = default;

    [[nodiscard]] StringAggFunction<CellOf<T>> make(Listing listing, const Source<CellOf<T>>& source) const {
        return {std::move(listing), separator, source};
    }
};

/// Lists values of `T` in the second order of `Keys`, if there are any, and gives them to `Form`.
template <class Form, class T, bool Distinct, class... Keys>
struct ListKind : Kind {
    static constexpr bool orders_argument = sizeof...(Keys) <= 1 && (std::same_as<Keys, T> && ...);
    static_assert(!Distinct || orders_argument, "with .distinct(), .order_by() may name only the argument");

    using Result = typename Form::Result;
    static constexpr Family family = Family::aggregate;
    static constexpr bool never_null = Form::never_null;
    static constexpr bool takes_second_order = sizeof...(Keys) == 0;

    std::string_view name;
    Form form;
    std::array<Direction, sizeof...(Keys)> directions = {};

    bool operator==(const ListKind&) const = default;

    [[nodiscard]] ListKind<Form, T, true, Keys...> distinct() const { return {{}, name, form, directions}; }

    template <class... NewKeys>
    [[nodiscard]] auto order_by(const std::array<Direction, sizeof...(NewKeys)>& given) const {
        return ListKind<Form, T, Distinct, NewKeys...>{{}, name, form, given};
    }

    template <class OrderValue>
    [[nodiscard]] auto make(const CallSettings& settings, const Source<CellOf<T>>& source,
                            const Source<CellOf<Keys>>&... keys) const {
        Listing listing{name, settings, SecondOrder::of(directions, keys...)};
        if constexpr (Distinct) {
            if (sizeof...(Keys) > 0) listing.claimed = listing.order.keys.front();
            listing.order.keys = {SecondKey(source, sizeof...(Keys) > 0 ? *directions.data() : Direction())};
        }
        return form.make(std::move(listing), source);
    }

    template <bool Limited>
    static auto take_result(CollectFunction<T>& function)
        requires never_null
    {
        if constexpr (Limited) {
            const NullableColumn<ListView<T>> lists = function.output.take_nullable();
            std::uint64_t values = 0;
            for (const ListView<T>& list : lists.values()) values += list.size();
            check_list_size("a list with .min_periods()", values, 0);
            return detail::build_nullable<Result>(
                lists.size(), Access::inside(lists).validity.memory(),
                [&](std::size_t i) { return lists[i] ? std::optional<Result>(*lists[i]) : std::nullopt; });
        } else {
            return function.take_lists();
        }
    }
};

template <class C>
auto list_call(std::string_view name, C&& column) {
    using T = ValueOf<C>;
    return detail::make_call(ListKind<AsList<T>, T, false>{{}, name, {}}, std::forward<C>(column));
}

}  // namespace detail

/// The frame's values in window order, as a `ListColumn`. An empty frame gives an empty list.
template <class C>
[[nodiscard]] auto collect_list(C&& column) {
    return detail::list_call("collect_list", std::forward<C>(column));
}

/// The frame's distinct values in ascending order, likewise.
template <class C>
[[nodiscard]] auto collect_set(C&& column) {
    return detail::list_call("collect_set", std::forward<C>(column)).distinct();
}

/// The frame's texts in window order, with `separator` between them. Null for an empty frame.
template <class C>
[[nodiscard]] auto string_agg(C&& column, std::string_view separator) {
    using T = detail::ValueOf<C>;
    if constexpr (detail::Text<T>) {
        using Made = detail::ListKind<detail::AsText<T>, T, false>;
        return detail::make_call(Made{{}, "string_agg", {std::string(separator)}}, std::forward<C>(column));
    } else {
        static_assert(detail::never<C>, "string_agg() needs a column of text: convert other types with ml::map");
        return mullion::collect_list(std::forward<C>(column));
    }
}

}  // namespace mullion
