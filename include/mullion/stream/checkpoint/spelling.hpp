// Types and constants in the words of a checkpoint's description, which are the same under any compiler.
#pragma once

#include <mullion/call/terms.hpp>
#include <mullion/stream/checkpoint/archive.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <vector>

namespace mullion::detail::online {

/// Spells a constant as its numbers and texts, each after a space.
class ValueSpeller : public Archive<ValueSpeller> {
public:
    static constexpr bool loads = false;

    std::string words;

    ValueSpeller() = default;

    template <Numeric T>
    void number(T given) {
        if constexpr (std::floating_point<T>) {
            real(nearest<double>(given));
        } else {
            integer(SignedSize::of(given));
        }
    }

    void text(std::string_view given) {
        size(given.size());
        words.append(":").append(given);
    }

    void end_object() { words += ';'; }

private:
    MULLION_NOINLINE void integer(SignedSize given) {
        Int128 rest = given.size + Int128::of(given.is_negative ? 1 : 0);
        words += given.is_negative ? " -" : " ";
        const std::size_t start = words.size();
        do {
            words.insert(start, 1, static_cast<char>('0' + rest.divide(10)));
        } while (rest != Int128::of(0));
    }

    /// The fewest digits that tell it from any other double.
    MULLION_NOINLINE void real(double given) {
        std::array<char, 32> digits{};
        const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), given).ptr;
        const std::string_view spelled(digits.data(), static_cast<std::size_t>(end - digits.data()));
        words.append(" ").append(std::isnan(given) ? "nan" : spelled);
    }
};

template <class... Values>
std::string spelled(const Values&... values) {
    return ValueSpeller()(values...).words;
}

/// Spells types: their kinds and units of time, but no widths. A type of the caller's is spelled by the members that
/// its `serialize` names. If one has no form, that is noted, or if `Asserts` it does not compile. The same goes for
/// one that a load could not construct, and `AssertsLoad`.
template <bool Asserts, bool AssertsLoad = false>
class TypeSpeller {
public:
    std::string words;
    bool has_form = true;  ///< Whether nothing was met that a checkpoint cannot hold.
    bool can_make = true;  ///< Whether all that a load must construct has a default constructor.

    /// `sample` is `nullptr`, or points to an instance, which a load fills in and so need not construct.
    template <class T, class Sample = std::nullptr_t>
    void type([[maybe_unused]] Sample sample = nullptr) {
        using Held = typename decltype(online::held_types<T>())::type;
        if constexpr (!std::is_void_v<Held>) {
            container<T>(static_cast<Held*>(nullptr));
        } else if constexpr (HasSerialize<T> && !std::is_null_pointer_v<Sample>) {
            object(*sample);
        } else if constexpr (HasSerialize<T> && std::default_initializable<T>) {
            object(T());
        } else if constexpr (HasSerialize<T>) {
            static_assert(!AssertsLoad || never<T>,
                          "a Stream cannot save this type, since load() could not construct it: give it a default "
                          "constructor");
            static_cast<void>(&TypeSpeller::object<T>);  // So that its members are checked.
            can_make = false;
        } else {
            static_assert(!Asserts || HasForm<T>,
                          "a Stream cannot save this type, nor hold it in a State that is given text: use numbers, "
                          "enums, chrono values, std::string, or optional, pair, tuple, array or vector of such, or "
                          "add template <class Archive> void serialize(Archive& a) { a(every, member); }");
            has_form = has_form && HasForm<T>;
            words += plain<T>();
        }
    }

    /// Without looking inside.
    template <class T>
    static std::string plain() {
        if constexpr (std::same_as<T, bool>) {
            return "bool";
        } else if constexpr (Numeric<T>) {
            return std::floating_point<T> ? "real" : "integer";
        } else if constexpr (std::is_enum_v<T>) {
            return "enum";
        } else if constexpr (Duration<T>) {
            return "duration<" + plain<typename T::rep>() + online::spelled(T::period::num, T::period::den) + ">";
        } else if constexpr (TimePoint<T>) {
            const char* clock = std::same_as<typename T::clock, std::chrono::system_clock> ? "sys"
                                : std::same_as<typename T::clock, std::chrono::local_t>    ? "local"
                                                                                           : "other";
            return clock + ("_time<" + plain<typename T::duration>() + ">");
        } else if constexpr (CalendarField<T> || CalendarDate<T>) {
            using namespace std::chrono;
            return std::same_as<T, year>         ? "year"
                   : std::same_as<T, month>      ? "month"
                   : std::same_as<T, day>        ? "day"
                   : std::same_as<T, weekday>    ? "weekday"
                   : std::same_as<T, year_month> ? "year_month"
                   : std::same_as<T, month_day>  ? "month_day"
                                                 : "year_month_day";
        } else {
            return Text<T> ? "text" : "object";
        }
    }

    /// As the archive of a `serialize`.
    template <class... Members>
    TypeSpeller& operator()(const Members&... members) {
        ((words += ' ', type<Members>(std::addressof(members))), ...);
        return *this;
    }

private:
    template <class T, class... Held>
    void container(std::tuple<Held...>* /*held*/) {
        words += Optional<T> ? "optional<" : Sequence<T> ? "vector<" : Tuple<T> ? "tuple<" : "array<";
        [[maybe_unused]] const std::size_t start = words.size();
        ((words += words.size() > start ? " " : "", type<std::remove_cv_t<Held>>()), ...);
        if constexpr (std::is_array_v<T>) {
            words += online::spelled(std::extent_v<T>);
        } else if constexpr (is_fixed_array<T>) {
            words += online::spelled(std::tuple_size_v<T>);
        }
        words += '>';
    }

    template <class T>
    void object(const T& sample) {
        if (std::ranges::find(open_, &type_tag<T>) != open_.end()) return void(words += "itself");
        open_.push_back(&type_tag<T>);
        words += '{';
        const_cast<T&>(sample).serialize(*this);
        words += " }";
        open_.pop_back();
    }

    std::vector<const void*> open_;  ///< The types that are being spelled.
};

/// What a key or a value is saved as: a stream copies its text, as it does not that of a state.
template <class T>
using SavedAs = std::conditional_t<Text<T>, std::string, T>;

/// The type of something that a checkpoint holds. It is an error if it cannot.
template <class T, class Sample = std::nullptr_t>
std::string saved_type(Sample sample = nullptr) {
    TypeSpeller<false> speller;
    speller.type<T>(sample);
    if (!speller.has_form || !speller.can_make) fail(ErrorCode::unsupported, unsaveable);
    return speller.words;
}

/// The value of a constant, or nothing if there is no seeing it.
template <class T>
std::string spelled_if_seen([[maybe_unused]] const T& constant) {
    if constexpr (HasForm<T>) {
        TypeSpeller<false> speller;
        speller.type<T>(std::addressof(constant));
        if (speller.has_form) return online::spelled(constant);
    }
    return "";
}

}  // namespace mullion::detail::online
