// Where the result of each of a query's own calls goes: back to the caller, into a column, or into the row.
//
// An outlet's `answer` fills in an empty `Answer`. `returned` then gives a tuple of what the caller gets for it, and
// `write` changes the row. `columns` is `returned` for a range, given the `answer` of each row.
#pragma once

#include <mullion/column/build.hpp>
#include <mullion/stream/builder.hpp>

#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace mullion::detail::online {

template <class C>
inline constexpr bool gives_lists = false;
template <class T, bool Distinct, class... Keys, class M, class... Readers>
inline constexpr bool gives_lists<Call<ListKind<AsList<T>, T, Distinct, Keys...>, M, Readers...>> = true;

/// `Walker` is the `Walk` that builds the stream.
template <class Walker, class C>
class Outlet {
    using T = typename C::Value;
    using Value = std::conditional_t<Text<T>, std::string, Owned<T>>;

public:
    /// A number that is never null is answered as it is returned, which spares a copy.
    using Answer = std::conditional_t<!C::nullable && std::is_arithmetic_v<T>, Value, std::optional<Value>>;

    Outlet(Walker& walk, Site& site, const C& call) : call_(walk.visit(call).handle) {
        online::read(call_);
        if (site.description != nullptr) site.description->add("result " + Description::name_of(call_.node->line));
    }

    static void check_target(Walker& /*walk*/, Site& /*site*/) {}

    MULLION_INLINE void answer(const auto& turn, const auto& row, Answer& made) const {
        call_.template take<std::same_as<decltype(turn), const SoleTurn&>>(turn, row, made);
    }

    static MULLION_INLINE auto returned(Answer& made) {
        if constexpr (C::nullable) {
            std::tuple<Answer> own;
            if (made) std::get<0>(own).emplace(std::move(*made));
            return own;
        } else {
            return std::tuple<Value>(std::move(value_of(made)));
        }
    }

    static void write(const Answer& /*made*/, const auto& /*row*/) {}

    static auto columns(std::size_t size, Memory* memory, const auto& answer_at) {
        [[maybe_unused]] const auto value_at = [&](std::size_t i) -> Value& { return value_of(answer_at(i)); };
        if constexpr (C::nullable) {
            return std::tuple(detail::build_nullable<T>(size, memory, [&](std::size_t i) {
                if constexpr (std::same_as<T, TextViews> || std::same_as<T, std::string_view>) {
                    return online::as_declared<T>(answer_at(i));
                } else {
                    return std::optional<T>(std::move(answer_at(i)));
                }
            }));
        } else if constexpr (gives_lists<C>) {
            return std::tuple(lists<typename T::value_type>(size, memory, value_at));
        } else {
            Buffer<T> values(memory);
            values.reserve(size);
            for (std::size_t i = 0; i < size; ++i) {
                if constexpr (std::same_as<T, TextViews>) {
                    values.push_back(T(value_at(i).begin(), value_at(i).end()));
                } else {
                    values.push_back(std::move(value_at(i)));
                }
            }
            return std::tuple(detail::make_column(std::move(values)));
        }
    }

private:
    static Value& value_of(Value& made) { return made; }
    static Value& value_of(std::optional<Value>& made) { return *made; }  // It is never null.

    template <class Element>
    static ListColumn<Element> lists(std::size_t size, Memory* memory, const auto& list_at) {
        Buffer<Element> all(memory);
        for (std::size_t i = 0; i < size; ++i) {
            for (auto&& value : list_at(i)) all.push_back(std::move(value));
        }
        const auto values = std::allocate_shared<Column<Element>>(std::pmr::polymorphic_allocator<>(memory),
                                                                  detail::make_column(std::move(all)));
        Buffer<ListView<Element>> views(size, memory);
        for (std::size_t i = 0, first = 0; i < size; first += list_at(i++).size())
            views[i] = Access::make<ListView<Element>>(values->data() + first, nullptr, list_at(i).size());
        return Access::make<ListColumn<Element>>(detail::make_column(std::move(views)), values);
    }

    decltype(std::declval<Walker&>().visit(std::declval<const C&>()).handle) call_;
};

template <class Walker, class Input, class T>
class Outlet<Walker, std::vector<AnyCall<Input, T>>> {
    using Each = Outlet<Walker, AnyCall<Input, T>>;

public:
    using Answer = std::vector<typename Each::Answer>;

    Outlet(Walker& walk, Site& site, const std::vector<AnyCall<Input, T>>& calls) : all_(site.graph.memory) {
        all_.reserve(calls.size());
        for (const auto& call : calls) all_.push_back(Each(walk, site, call));
    }

    static void check_target(Walker& /*walk*/, Site& /*site*/) {}

    void answer(const auto& turn, const auto& row, Answer& made) const {
        made.resize(all_.size());
        for (std::size_t call = 0; call < all_.size(); ++call) all_[call].answer(turn, row, made[call]);
    }

    static std::tuple<Answer> returned(Answer& made) { return std::tuple<Answer>(std::move(made)); }
    static void write(const Answer& /*made*/, const auto& /*row*/) {}

    [[nodiscard]] auto columns(std::size_t size, Memory* memory, const auto& answer_at) const {
        std::vector<NullableColumn<T>> made;
        made.reserve(all_.size());
        for (std::size_t call = 0; call < all_.size(); ++call) {
            const auto own = [&](std::size_t i) -> auto& { return answer_at(i)[call]; };
            made.push_back(std::get<0>(Each::columns(size, memory, own)));
        }
        return std::tuple<decltype(made)>(std::move(made));
    }

private:
    Buffer<Each> all_;
};

template <class Walker, class C, class Target, class Fill>
class Outlet<Walker, Into<C, Target, Fill>> {
    using Described = Into<C, Target, Fill>;
    using T = typename Target::Value;

public:
    /// A number is narrowed before any is written.
    using Answer = std::conditional_t<std::is_arithmetic_v<T>, std::optional<T>, typename Outlet<Walker, C>::Answer>;

    Outlet(Walker& walk, Site& site, const Described& into)
        : inner_(walk, site, Access::inside(into).call), into_(&into) {}

    /// Refuses a member that the query also reads or writes elsewhere, as `evaluate` does. All calls have been walked,
    /// so that is a column which the walk has met before.
    void check_target([[maybe_unused]] Walker& walk, [[maybe_unused]] Site& site) const {
        if constexpr (std::is_member_pointer_v<decltype(Target::projection)>) {
            const std::size_t before = site.columns;
            walk.visit(Access::inside(*into_).target);
            if (site.columns == before)
                fail(ErrorCode::invalid_argument, "the member given to .into() overlaps an input or another output");
        }
    }

    MULLION_INLINE void answer(const auto& turn, const auto& row, Answer& made) const {
        if constexpr (std::is_arithmetic_v<T>) {
            typename Outlet<Walker, C>::Answer result{};
            inner_.answer(turn, row, result);
            if (has_value(result)) Described::set(made, value_in(result));
        } else {
            inner_.answer(turn, row, made);
        }
    }

    static std::tuple<> returned(const Answer& /*made*/) { return {}; }
    static std::tuple<> columns(const auto&... /*answers*/) { return {}; }

    void write(const Answer& made, auto& row) const {
        auto&& slot = Access::inside(*into_).target.of(row);
        has_value(made) ? Described::set(slot, value_in(made)) : into_->set_null(slot);
    }

private:
    Outlet<Walker, C> inner_;
    const Described* into_;
};

}  // namespace mullion::detail::online
