// Where the result of each of a query's own calls goes: back to the caller, into a column, or into the row.
#pragma once

#include <mullion/column/build.hpp>
#include <mullion/stream/contenders.hpp>
#include <mullion/stream/picks.hpp>
#include <mullion/stream/series.hpp>
#include <mullion/stream/tallies.hpp>

#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

namespace mullion::detail::online {

template <class Site, class C>
class Outlet : public Operand<Site, C> {
public:
    using Described = C;
    using Outlet::Operand::Operand;
    using typename Outlet::Operand::Result;

    static void write(const Result& /*result*/, const auto& /*row*/) {}

    static MULLION_INLINE auto returned(Result& result) {
        using Text = std::conditional_t<C::nullable, std::optional<std::string>, std::string>;
        return std::tuple<std::conditional_t<detail::Text<typename C::Value>, Text, Result>>(std::move(result));
    }
};

template <class Site, class C, class Target, class Fill>
class Outlet<Site, Into<C, Target, Fill>> : public Operand<Site, C> {
public:
    using Described = Into<C, Target, Fill>;
    using typename Outlet::Operand::Result;

    Outlet(const Site& site, const Described& into) : Outlet::Operand(site, Access::inside(into).call), into_(into) {}

    void write(const Result& result, auto& row) const {
        auto&& slot = Access::inside(into_).target.of(row);
        has_value(result) ? Described::set(slot, value_in(result)) : into_.set_null(slot);
    }

    static std::tuple<> returned(const Result& /*result*/) { return {}; }

private:
    Described into_;
};

template <class C>
inline constexpr bool gives_lists = false;
template <class T, bool Distinct, class... Keys, class M, class... Readers>
inline constexpr bool gives_lists<Call<ListKind<AsList<T>, T, Distinct, Keys...>, M, Readers...>> = true;

/// The results of an outlet for a range of rows, which become the kind of column that `evaluate` gives.
template <class O, class C = typename O::Described>
class Gathered {
    using T = typename C::Value;

public:
    Gathered(std::size_t size, Memory* memory) : results_(memory) { results_.reserve(size); }

    void add(typename O::Result result) { results_.push_back(std::move(result)); }

    [[nodiscard]] auto column() {
        Memory* memory = results_.memory();
        if constexpr (C::nullable) {
            return std::tuple(detail::build_nullable<T>(results_.size(), memory, [&](std::size_t i) {
                if constexpr (std::same_as<T, Owned<T>>) {
                    return std::move(results_[i]);
                } else {
                    return online::as_declared<C>(results_[i]);
                }
            }));
        } else if constexpr (gives_lists<C>) {
            return std::tuple(lists<typename T::value_type>(memory));
        } else if constexpr (std::same_as<T, std::string_view>) {
            Buffer<T> views(results_.size(), memory);
            std::copy(results_.begin(), results_.end(), views.begin());
            return std::tuple(detail::make_column(std::move(views)));
        } else {
            return std::tuple(detail::make_column(std::move(results_)));
        }
    }

private:
    template <class Element>
    ListColumn<Element> lists(Memory* memory) {
        Buffer<Element> all(memory);
        for (auto& list : results_) {
            for (auto&& value : list) all.push_back(std::move(value));
        }
        const auto values = std::allocate_shared<Column<Element>>(std::pmr::polymorphic_allocator<>(memory),
                                                                  detail::make_column(std::move(all)));
        Buffer<ListView<Element>> views(results_.size(), memory);
        for (std::size_t i = 0, first = 0; i < views.size(); first += results_[i++].size())
            views[i] = Access::make<ListView<Element>>(values->data() + first, nullptr, results_[i].size());
        return Access::make<ListColumn<Element>>(detail::make_column(std::move(views)), values);
    }

    Buffer<typename O::Result> results_;
};

template <class O, class... Parts>
class Gathered<O, Into<Parts...>> {
public:
    Gathered(std::size_t /*size*/, Memory* /*memory*/) {}

    static void add(const typename O::Result& /*result*/) {}
    static std::tuple<> column() { return {}; }
};

}  // namespace mullion::detail::online
