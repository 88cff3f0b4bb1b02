// A call whose results go to the caller's own memory.
#pragma once

#include <mullion/column/row_field.hpp>
#include <mullion/column/transform.hpp>

#include <concepts>
#include <optional>
#include <ranges>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace mullion::detail {

struct NoFill {};

/// A result as a `T` that `StoresAs` allows. An integer or a time must fit, or the error names it as `role`.
template <class T, class V>
T stored_as(V&& value, [[maybe_unused]] std::string_view role) {
    if constexpr (std::is_arithmetic_v<T> || Time<T>) {
        return detail::as_stand_in<T>(value, role);
    } else if constexpr (std::same_as<T, std::vector<std::string>> && !std::convertible_to<V, T>) {
        return T(value.begin(), value.end());
    } else {
        return static_cast<T>(std::forward<V>(value));
    }
}

/// Made by `.into()`. `Target` is the reader of the caller's column, and `Fill` is its `Value` or `NoFill`.
template <class C, class Target, class Fill>
class Into {
    using T = typename Target::Value;

public:
    static constexpr bool has_target = true;

    /// Writes a result to `slot`, an element of the target.
    template <class Slot, class V>
    static void set(Slot&& slot, V&& value) {
        if constexpr (!std::is_arithmetic_v<T> && !Time<T> && std::is_assignable_v<Slot, V>) {
            slot = std::forward<V>(value);
        } else {
            slot = detail::stored_as<T>(std::forward<V>(value), "a result for .into()");
        }
    }

    template <class Slot>
    void set_null([[maybe_unused]] Slot&& slot) const {
        if constexpr (!std::same_as<Fill, NoFill>) {
            slot = inside_.fill;
        } else if constexpr (Target::nullable) {
            slot = std::nullopt;
        }
    }

    // clang-format off
    Into over(const auto&... any) const { return too_late(any...); }
    Into filter(const auto&... any) const { return too_late(any...); }
    Into distinct(const auto&... any) const { return too_late(any...); }
    Into min_periods(const auto&... any) const { return too_late(any...); }
    Into ignore_nulls(const auto&... any) const { return too_late(any...); }
    Into recursive(const auto&... any) const { return too_late(any...); }
    Into order_by(const auto&... any) const { return too_late(any...); }
    Into into(const auto&... any) const { return too_late(any...); }
    // clang-format on

private:
    friend Access;

    Into(C call, std::string_view name, Target target, Fill fill)
        : inside_{std::move(call), name, std::move(target), std::move(fill)} {}

    [[nodiscard]] Into too_late(const auto&... /*any*/) const {
        static_assert(never<C>, ".into() comes last on a call, and only once: put the other modifiers before it");
        return *this;
    }

    struct {
        C call;
        std::string_view name;  ///< Of the call.
        Target target;
        Fill fill;
    } inside_;
};

/// Whether assigning to a reader's `Slot` changes the caller's column. A proxy, as of `vector<bool>`, does too.
template <class R, class Slot = typename R::Slot, class Bare = std::remove_reference_t<Slot>>
concept WritableSlots =
    (std::is_lvalue_reference_v<Slot> ? !std::is_const_v<Bare>
                                      : std::is_class_v<Bare> && !std::same_as<ValueIn<Slot>, typename R::Value> &&
                                            std::is_assignable_v<Slot, typename R::Value>);

template <class R>
concept Writable = (is_instance<R, RangeReader> || is_instance<R, RowField>) && WritableSlots<R>;

/// Whether a `From` keeps its meaning, and its bytes if it is text, when it is stored as a `To`.
template <class From, class To>
concept StoresAs = (Text<To>                        ? String<To> && Text<From>
                    : std::same_as<From, TextViews> ? std::same_as<To, std::vector<std::string>>
                                                    : std::convertible_to<From, To> &&
                                                          !(std::integral<To> && std::floating_point<From>) &&
                                                          (!std::same_as<To, bool> || std::same_as<From, bool>));

/// Stands for a call whose `.into()` was refused, so that `evaluate` gives the right number of results and no errors.
template <class C>
auto refused_into(const C& call) {
    return Access::make<Into<C, ConstantReader<int>, NoFill>>(call, "", ConstantReader(0), NoFill());
}

template <class C, class Out, class Fill>
auto make_into(const C& call, [[maybe_unused]] std::string_view name, [[maybe_unused]] Out&& out,
               [[maybe_unused]] const Fill& fill) {
    using Target = ReaderOf<Out>;
    using T = typename Target::Value;
    constexpr bool fills = !std::same_as<Fill, NoFill>;
    if constexpr (!ColumnLike<Out>) {
        return detail::refused_into(call);  // `ReaderOf` has said why.
    } else if constexpr (!Writable<Target>) {
        static_assert(never<Out>,
                      ".into() needs a writable column: a span or vector that is not const, field(rows, &Row::member), "
                      "or in a Query a member pointer");
        return detail::refused_into(call);
    } else if constexpr (!StoresAs<typename C::Value, T>) {
        static_assert(never<Out>,
                      "the elements given to .into() cannot hold this result: a fraction needs a floating-point type, "
                      "and text a std::string");
        return detail::refused_into(call);
    } else if constexpr (C::nullable && !Target::nullable && !fills) {
        static_assert(never<Out>,
                      "this result may be null: give .into() elements that are std::optional, or a value to write for "
                      "a null, as in .into(out, 0)");
        return detail::refused_into(call);
    } else if constexpr (!fills) {
        return Access::make<Into<C, Target, NoFill>>(call, name, make_reader(std::forward<Out>(out)), fill);
    } else if constexpr (StoresAs<std::decay_t<const Fill&>, T> || (std::same_as<T, bool> && Integer<Fill>)) {
        return Access::make<Into<C, Target, T>>(call, name, make_reader(std::forward<Out>(out)),
                                                detail::as_stand_in<T>(fill, "the fill of .into()"));
    } else {
        static_assert(never<Fill>, "the fill of .into(out, fill) must be a value that the elements of out can hold");
        return detail::refused_into(call);
    }
}

}  // namespace mullion::detail
