// Calls chosen at run time: `AnyCall`.
#pragma once

#include <mullion/evaluate/erased_rows.hpp>
#include <mullion/mullion.hpp>
#include <mullion/stream/builder.hpp>

#include <memory>
#include <type_traits>
#include <utility>

namespace mullion {

namespace detail {

/// Its operand as a `T`, by the rules of `.into()`.
template <class T>
struct StoredAs {
    T operator()(const auto& value) const { return detail::stored_as<T>(value, "a value of an AnyCall"); }
};

/// What an `AnyCall<Row, T>` holds. A `Walk` that meets it goes on inside, through `enter`.
template <class Row, class T>
class ErasedCall {
    template <bool Lenient, class Value = std::conditional_t<Lenient, Outcome<T>, T>>
    using Planned = Met<CallTerm<Value, FunctionOf<OwnCell<Value>>>>;

    template <bool Lenient>
    using Streamed = Met<online::CallOperand<online::ErasedNode<Row, std::conditional_t<Lenient, Outcome<T>, T>>>>;

    using OwnPlanner = Planner<const ErasedRows<Row>>;

public:
    virtual ~ErasedCall() = default;

    template <bool Lenient, class Range, bool Writes>
    Planned<Lenient> enter(Terms& terms, Planner<Range, Writes>& outer) const {
        OwnPlanner planner{outer.draft, &detail::erased_rows<Row>(outer.draft, *outer.rows)};
        return plan(terms, planner, std::bool_constant<Lenient>());
    }

    template <bool Lenient, class Input>
    Streamed<Lenient> enter(Terms& terms, online::Builder<Input>& outer) const {
        return stream(terms, outer.template inside<Row>(), std::bool_constant<Lenient>());
    }

    template <class C>
    class Of;

private:
    virtual Planned<false> plan(Terms& terms, OwnPlanner& planner, std::false_type lenient) const = 0;
    virtual Planned<true> plan(Terms& terms, OwnPlanner& planner, std::true_type lenient) const = 0;
    virtual Streamed<false> stream(Terms& terms, online::Builder<Row> builder, std::false_type lenient) const = 0;
    virtual Streamed<true> stream(Terms& terms, online::Builder<Row> builder, std::true_type lenient) const = 0;
};

template <class Row, class T>
template <class C>
class ErasedCall<Row, T>::Of final : public ErasedCall {
public:
    explicit Of(C call) : call_(std::move(call)) {}

private:
    Planned<false> plan(Terms& terms, OwnPlanner& planner, std::false_type /*lenient*/) const override {
        return planned<false>(terms, planner);
    }

    Planned<true> plan(Terms& terms, OwnPlanner& planner, std::true_type /*lenient*/) const override {
        return planned<true>(terms, planner);
    }

    Streamed<false> stream(Terms& terms, online::Builder<Row> builder, std::false_type /*lenient*/) const override {
        return streamed<false>(terms, builder);
    }

    Streamed<true> stream(Terms& terms, online::Builder<Row> builder, std::true_type /*lenient*/) const override {
        return streamed<true>(terms, builder);
    }

    static constexpr NoWindow no_window{};

    template <bool Lenient>
    Streamed<Lenient> streamed([[maybe_unused]] Terms& terms, [[maybe_unused]] online::Builder<Row>& builder) const {
        if constexpr (constexpr auto why = online::first_refusal<false, NoWindow>(AllParts<C>()); !why.empty()) {
            fail(ErrorCode::unsupported, why);
        } else {
            Walk walk(terms, builder, no_window);
            const auto inner = walk.template visit<Lenient>(call_);
            using Wanted = typename decltype(Streamed<Lenient>::handle)::Value;
            if constexpr (std::same_as<typename decltype(inner.handle)::Value, Wanted>) {
                return {builder.template erased<Wanted>(inner.handle), inner.id};
            } else {
                const auto stored = walk.template apply<NullForNull<StoredAs<T>, T>, T, Lenient>(inner);
                return {builder.template erased<Wanted>(stored.handle), stored.id};
            }
        }
    }

    template <bool Lenient>
    Planned<Lenient> planned(Terms& terms, OwnPlanner& planner) const {
        Walk walk(terms, planner, no_window);
        const auto inner = walk.template visit<Lenient>(call_);
        using Wanted = decltype(Planned<Lenient>::handle);
        using Given = decltype(inner.handle);
        if constexpr (std::same_as<typename Given::Value, typename Wanted::Value> &&
                      std::same_as<typename Given::Cell, typename Wanted::Cell>) {
            return {{inner.handle.node, inner.handle.function}, inner.id};
        } else {
            const auto stored = walk.template apply<NullForNull<StoredAs<T>, T>, T, Lenient>(erase(inner));
            return {{stored.handle.node, stored.handle.function}, stored.id};
        }
    }

    /// So that calls of one result share the code that converts it.
    template <class Value, class Made>
    static auto erase(Met<CallTerm<Value, Made>> met) {
        using Base = FunctionOf<typename CallTerm<Value, Made>::Cell>;
        return Met<CallTerm<Value, Base>>{{met.handle.node, met.handle.function}, met.id};
    }

    C call_;
};

/// Holds the `static_assert`s, and is whether an `AnyCall<Row, T>` can hold `C`.
template <class Row, class T, class C>
constexpr bool check_erasable() {
    if constexpr (!detail::check_calls<NoWindow, C>()) {
        return false;
    } else {
        constexpr bool on_rows = !SummaryOf<C>::has_container && SummaryOf<C>::template suits<Row>;
        constexpr bool converts = StoresAs<typename C::Value, T>;
        static_assert(on_rows,
                      "an AnyCall<Row, T> holds a call whose columns are member pointers or field(f) of Row, or of its "
                      "bases");
        static_assert(converts || !on_rows,
                      "the T of this AnyCall<Row, T> cannot hold the call's values: a fraction needs a floating-point "
                      "type, and text a std::string");
        return on_rows && converts;
    }
}

}  // namespace detail

/// Any call on rows of type `Row` whose values convert to `T`, as they do for `.into()`. Each window function in it
/// names its own window. It is itself a call that may be null, and its copies share what it holds.
template <class Row, class T>
class AnyCall : public detail::Deferred<T, true, true>, public detail::formula::Operand {
    using Erased = detail::ErasedCall<Row, T>;

public:
    template <detail::IsCall C>
    AnyCall([[maybe_unused]] C call) {
        if constexpr (detail::check_erasable<Row, T, C>())
            inside_.call = std::make_shared<const typename Erased::template Of<C>>(std::move(call));
    }

    /// As on any call.
    template <class Out, class... Fill>
    [[nodiscard]] auto into(Out&& out, const Fill&... fill) const {
        if constexpr (sizeof...(Fill) == 0) {
            return detail::make_into(*this, "AnyCall", std::forward<Out>(out), detail::NoFill());
        } else {
            return detail::make_into(*this, "AnyCall", std::forward<Out>(out), fill...);
        }
    }

private:
    friend detail::Access;

    struct Inside {
        static constexpr bool shared = true;

        // A move copies it, so that an `AnyCall` is never empty.
        Inside() = default;
        Inside(const Inside&) = default;
        Inside& operator=(const Inside&) = default;
        ~Inside() = default;

        const Erased& operator*() const { return *call; }

        std::shared_ptr<const Erased> call;
    } inside_;
};

}  // namespace mullion
