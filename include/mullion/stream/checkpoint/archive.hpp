// Takes the values of a checkpoint apart into numbers and text, to save them or to load them.
#pragma once

#include <mullion/stream/checkpoint/numbers.hpp>
#include <mullion/stream/retained.hpp>

#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace mullion::detail::online {

struct AnyArchive {
    AnyArchive& operator()(const auto&... members);
};

template <class T>
concept HasSerialize = requires(T& value, AnyArchive& archive) { value.serialize(archive); };

template <class T>
concept CalendarField = std::same_as<T, std::chrono::year> || std::same_as<T, std::chrono::month> ||
                        std::same_as<T, std::chrono::day> || std::same_as<T, std::chrono::weekday>;

template <class T>
concept CalendarDate = Date<T> || std::same_as<T, std::chrono::year_month> || std::same_as<T, std::chrono::month_day>;

/// What is saved as the one number beneath it.
template <class T>
concept OneNumber = (Numeric<T> || std::is_enum_v<T> || Duration<T> || TimePoint<T>) && Numeric<NumberIn<T>>;

template <class T>
concept Sequence = is_instance<T, std::vector> || (is_instance<T, std::basic_string> && !String<T>);

template <class T>
concept Tuple = is_instance<T, std::pair> || is_instance<T, std::tuple>;

template <class T>
inline constexpr bool is_fixed_array = std::is_bounded_array_v<T>;
template <class T, std::size_t Size>
inline constexpr bool is_fixed_array<std::array<T, Size>> = true;

/// The types that `T` directly holds, if it is one of the standard's containers that a checkpoint knows.
template <class T>
constexpr auto held_types() {
    if constexpr (Optional<T> || Sequence<T>) {
        return std::type_identity<std::tuple<typename T::value_type>>();
    } else if constexpr (is_fixed_array<T>) {
        return std::type_identity<std::tuple<std::remove_reference_t<decltype(std::declval<T&>()[0])>>>();
    } else if constexpr (is_instance<T, std::pair>) {
        return std::type_identity<std::tuple<typename T::first_type, typename T::second_type>>();
    } else {
        return std::type_identity<std::conditional_t<Tuple<T>, T, void>>();
    }
}

/// Whether `Test<U>::value` holds of some `U` in `T`, looking through those containers.
template <template <class> class Test, class T, class Held = typename decltype(online::held_types<T>())::type>
inline constexpr bool holds_any = Test<T>::value;
template <template <class> class Test, class T, class... Held>
inline constexpr bool holds_any<Test, T, std::tuple<Held...>> = (holds_any<Test, std::remove_cv_t<Held>> || ...);

template <class T>
struct IsOpaque
    : std::bool_constant<!(OneNumber<T> || CalendarField<T> || CalendarDate<T> || String<T> || HasSerialize<T>)> {};

/// Whether `T` has a form in a checkpoint, if what its `serialize` names has.
template <class T>
concept HasForm = !holds_any<IsOpaque, T>;

inline constexpr std::string_view unsaveable =
    "save() and load() need keys, values and states that are numbers, enums, chrono values or owned text; optional, "
    "pair, tuple, array or vector of such; or have a default constructor and a member serialize(Archive&) that names "
    "such";

/// `Self` has `number(n)` and `text(t)`, `end_object()`, and says whether it `loads`.
template <class Self>
class Archive {
public:
    /// Saves or loads each. Nothing is written to while saving, so they may be const.
    template <class... Values>
    Self& operator()(const Values&... values) {
        (value(const_cast<Values&>(values)), ...);
        return self();
    }

    /// Gives `count`, or what was saved in its place. It must never size an allocation.
    std::uint64_t size(std::uint64_t count) {
        self().number(count);
        return count;
    }

    bool flag(bool set) {
        self().number(set);
        return set;
    }

    /// Numbers of rows, which are never so large that adding a few could overflow.
    template <class... Counts>
    void counts(Counts&... each) {
        (*this)(each...);
        require(((std::cmp_greater_equal(each, 0) && std::cmp_less(each, std::uint64_t{1} << 56)) && ...));
    }

    /// What every stream's state obeys.
    static void require(bool holds) {
        if (Self::loads && !holds) refuse_damage("it holds a state that no stream can have");
    }

private:
    friend Self;

    Archive() = default;

    Self& self() { return static_cast<Self&>(*this); }

    template <class T>
    void value(T& given) {
        if constexpr (Numeric<T>) {
            self().number(given);
        } else if constexpr (OneNumber<T>) {
            auto number = number_in(given);
            self().number(number);
            if constexpr (Self::loads && TimePoint<T>) {
                given = T(typename T::duration(number));
            } else if constexpr (Self::loads) {
                given = T(number);
            }
        } else if constexpr (CalendarField<T> || CalendarDate<T>) {
            calendar(given);
        } else if constexpr (String<T> || std::same_as<T, RetainedText>) {
            self().text(given);
        } else if constexpr (is_instance<T, RetainedObject>) {
            present(given.object);
        } else if constexpr (Optional<T>) {
            if (flag(given.has_value())) return present(given);
            if constexpr (Self::loads) given.reset();
        } else if constexpr (Sequence<T>) {
            sequence(given);
        } else if constexpr (Tuple<T> || is_fixed_array<T> || HasSerialize<T>) {
            object(given);
        } else {
            fail(ErrorCode::unsupported, unsaveable);
        }
    }

    /// The value of an `optional` that has one, or is to have.
    template <class T>
    void present(std::optional<T>& given) {
        if constexpr (Self::loads && std::default_initializable<T>) given.emplace();
        if (!given) fail(ErrorCode::unsupported, unsaveable);
        (*this)(*given);
    }

    template <class T>
    void sequence(T& elements) {
        std::uint64_t count = size(elements.size());
        if constexpr (Self::loads) {
            for (elements.clear(); count > 0; --count) {
                std::optional<typename T::value_type> element;
                present(element);
                if (element) elements.push_back(std::move(*element));
            }
        } else {
            for (const typename T::value_type& element : std::as_const(elements)) (*this)(element);
        }
    }

    /// Its end is marked, so each object takes a byte, and a count of them cannot outrun the file.
    template <class T>
    void object(T& given) {
        if (++depth_ > deepest)
            fail(ErrorCode::bad_checkpoint, "a value of a checkpoint nests more than ", deepest, " deep");
        if constexpr (Tuple<T>) {
            std::apply([&](const auto&... members) { this->operator()(members...); }, given);
        } else if constexpr (is_fixed_array<T>) {
            for (const auto& element : given) (*this)(element);
        } else {
            given.serialize(self());
        }
        self().end_object();
        --depth_;
    }

    template <class T>
    void calendar(T& given) {
        namespace chrono = std::chrono;
        if constexpr (Date<T>) {
            fields(given, given.year(), given.month(), given.day());
        } else if constexpr (std::same_as<T, chrono::year_month>) {
            fields(given, given.year(), given.month());
        } else if constexpr (std::same_as<T, chrono::month_day>) {
            fields(given, given.month(), given.day());
        } else if constexpr (std::same_as<T, chrono::year>) {
            fields(given, static_cast<std::int16_t>(static_cast<int>(given)));
        } else if constexpr (std::same_as<T, chrono::weekday>) {
            fields(given, static_cast<std::uint8_t>(given.c_encoding()));
        } else {
            fields(given, static_cast<std::uint8_t>(static_cast<unsigned>(given)));
        }
    }

    template <class T>
    void fields([[maybe_unused]] T& whole, auto... parts) {
        (value(parts), ...);
        if constexpr (Self::loads) whole = T(parts...);
    }

    static constexpr int deepest = 200;  ///< A type may hold a vector of itself.

    int depth_ = 0;
};

class Saver : public Archive<Saver> {
public:
    static constexpr bool loads = false;

    explicit Saver(std::ostream& out) : blocks_(out) {}

    void number(Numeric auto given) { online::put_number(blocks_, given); }
    double whole_part(Numeric auto given) { return number(given), 0; }
    void end_object() { blocks_.put(end_of_object); }
    void finish() { blocks_.finish(); }

    void text(const RetainedText& given) { text(given.view()); }
    MULLION_NOINLINE void text(std::string_view given) {
        size(given.size());
        for (const char byte : given) blocks_.put(static_cast<std::uint8_t>(byte));
    }

private:
    BlockWriter blocks_;
};

class Loader : public Archive<Loader> {
public:
    static constexpr bool loads = true;

    Loader(std::istream& in, Memory* memory) : blocks_(in), text_(memory) {}

    [[nodiscard]] Memory* memory() const { return text_.memory(); }

    void number(Numeric auto& given) {
        if (whole_part(given) != 0) refuse_misfit();
    }

    /// Returns the fraction that an integer could not take.
    double whole_part(Numeric auto& given) { return online::get_whole_part(blocks_, given); }

    void end_object() {
        if (blocks_.get() != end_of_object) refuse_damage("an object has other members than its type");
    }

    void finish() { blocks_.finish(); }

    void text(RetainedText& given) { given = RetainedText(text(), memory()); }
    void text(String auto& given) { given.assign(text()); }

    /// It lasts until the next.
    MULLION_NOINLINE std::string_view text() {
        text_.truncate(0);
        for (std::uint64_t left = size(0); left > 0; --left) text_.push_back(static_cast<char>(blocks_.get()));
        return {text_.data(), text_.size()};
    }

private:
    BlockReader blocks_;
    Buffer<char> text_;
};

}  // namespace mullion::detail::online
