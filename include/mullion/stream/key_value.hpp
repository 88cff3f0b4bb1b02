// A value that the caller gives to name a key, as to `forget`. It becomes the key's type only if it keeps its meaning.
#pragma once

#include <mullion/call/arithmetic.hpp>
#include <mullion/call/terms.hpp>
#include <mullion/column/ordinal.hpp>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

namespace mullion::detail::online {

/// The type in which a key of type `T` is named.
template <class T>
using Named = std::conditional_t<Text<T>, std::string_view, T>;

/// Numbers and times, which convert to each other by their values.
template <class T>
concept Amount = HasOrdinal<T> && !std::is_enum_v<T>;

/// Whether a `V` may name a key of the reader `R`. A fraction names no integer: cut short, it would drop the wrong
/// partitions.
template <class V, class R, class T = typename R::Value>
concept Names = std::convertible_to<const V&, std::conditional_t<R::nullable, std::optional<Named<T>>, Named<T>>> &&
                !(std::floating_point<ValueIn<V>> && std::integral<T>);

/// Its type is erased, since the windows of an `AnyCall` are known only at run time. It borrows what it is made of.
class KeyValue {
public:
    template <class V>
    explicit KeyValue(const V& given) {
        using T = ValueIn<V>;
        if constexpr (!std::same_as<T, std::nullopt_t>) {
            if (!has_value(given)) return;
            type_ = &type_tag<Named<T>>;
            if constexpr (Text<T>) {
                text_ = value_in(given);
            } else {
                address_ = std::addressof(value_in(given));
            }
            if constexpr (Amount<T>) {
                scale_ = scale_of<T>();
                const auto number = number_in(value_in(given));
                real_ = static_cast<double>(number);
                if constexpr (std::integral<decltype(number_in(value_in(given)))>) whole_ = Int128::of(number);
            }
        }
    }

    /// Nothing for a null.
    template <class T>
    [[nodiscard]] std::optional<Named<T>> as() const {
        if (type_ == nullptr) return std::nullopt;
        if (type_ == &type_tag<Named<T>>) {
            if constexpr (Text<T>) {
                return text_;
            } else {
                return *static_cast<const T*>(address_);
            }
        }
        if constexpr (Amount<T>) {
            if (scale_.dimension == scale_of<T>().dimension) return amount_as<T>();
        }
        refuse_type();
    }

private:
    struct Scale {
        const void* dimension = nullptr;  ///< Stands for numbers, for durations, or for the times of one clock.
        std::uint64_t num = 1, den = 1;   ///< The length of a tick.
    };

    template <class T>
    static Scale scale_of() {
        if constexpr (Date<T>) {
            return scale_of<std::chrono::sys_days>();
        } else if constexpr (TimePoint<T>) {
            return {&type_tag<typename T::clock>, T::period::num, T::period::den};
        } else if constexpr (Duration<T>) {
            return {&type_tag<std::chrono::seconds>, T::period::num, T::period::den};
        } else {
            return {&type_tag<int>};
        }
    }

    template <class T>
    [[nodiscard]] T amount_as() const {
        if constexpr (Date<T>) {
            return amount_as<std::chrono::sys_days>();
        } else if constexpr (TimePoint<T>) {
            return T(amount_as<typename T::duration>());
        } else {
            using Count = NumberIn<T>;
            const Scale to = scale_of<T>();
            if constexpr (std::floating_point<Count>) {
                const auto product = [](std::uint64_t a, std::uint64_t b) { return Int128::product(a, b).to_double(); };
                return T(static_cast<Count>(real_ * product(scale_.num, to.den) / product(scale_.den, to.num)));
            } else {
                // Each ratio is in its lowest terms, so this is the only way for their quotient to be whole.
                if (!whole_ || scale_.num % to.num != 0 || to.den % scale_.den != 0) refuse_type();
                const Int128 factor = Int128::product(scale_.num / to.num, to.den / scale_.den);
                const Int128 count = exact_product(*whole_, factor);
                if (factor.high != 0 || !count.fits<Count>()) {
                    fail(ErrorCode::invalid_argument, "cannot forget by ", whole_->is_negative() ? "-" : "",
                         whole_->magnitude().low, ", which the key's type cannot hold");
                }
                return T(static_cast<Count>(count.low));
            }
        }
    }

    [[noreturn]] static MULLION_COLD void refuse_type() {
        fail(ErrorCode::unsupported,
             "forget_before() takes a value of the first order key's type: floor a time to its unit");
    }

    const void* type_ = nullptr;
    const void* address_ = nullptr;
    std::string_view text_;
    Scale scale_;
    std::optional<Int128> whole_;
    double real_ = 0;
};

/// What `given`, which `Names` a key of type `T`, stands for.
template <class T, class V>
std::optional<Named<T>> key_named(const V& given) {
    if constexpr (Amount<T> && Amount<ValueIn<V>>) {
        return KeyValue(given).as<T>();
    } else {
        return given;
    }
}

}  // namespace mullion::detail::online
