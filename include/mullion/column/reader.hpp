// The one form in which the library reads a caller's column, and how each kind of range gets there.
#pragma once

#include <mullion/column/likeness.hpp>
#include <mullion/core/error.hpp>
#include <mullion/core/options.hpp>
#include <mullion/core/pack.hpp>

#include <functional>
#include <memory>
#include <ranges>

namespace mullion::detail {

/// The base of every reader. A reader is cheap to copy, and has:
///
///     Value                   the type of its values, never an `optional`
///     nullable                whether the type admits nulls
///     size(), valid(row)
///     value(row)              for a valid row; a reference if the value has a lasting address
///     for_each_store(visit)   calls `visit` with each range or `Bitmap` that holds its rows
///     same_as(other)          whether another of its type is sure to read the same
///
/// It may also have `data()`, an array of its values; `text(row)`, a lasting view of a valid row's text; and
/// `only_bitmap()`, a `Bitmap` that alone decides which rows are valid.
struct ReaderBase {
    /// Whether its values may point into rows that are made on demand and then dropped. See `lasting`.
    static constexpr bool fleeting = false;
    static constexpr bool is_call = false;
};

// In row_field.hpp.
template <class Projection>
class RowField;

/// The size of a reader that fits a table of any length.
inline constexpr std::size_t any_size = ~std::size_t{0};

template <class T>
concept Reader = std::derived_from<T, ReaderBase>;

template <class Signature>
struct SoleParameter {
    using Type = void;
};
template <class Result, class Parameter>
struct SoleParameter<std::function<Result(Parameter)>> {
    using Type = std::remove_cvref_t<Parameter>;
};

/// The class of which `Projection` is a member, or that it takes. Void if it names none.
template <class Projection>
struct RowNamedBy {
    using Type = void;
};
template <class Member, class Class>
struct RowNamedBy<Member Class::*> {
    using Type = Class;
};
template <class Projection>
    requires(!std::is_member_pointer_v<Projection>) && requires(Projection callable) { std::function{callable}; }
struct RowNamedBy<Projection> : SoleParameter<decltype(std::function{std::declval<Projection>()})> {};

/// A lambda, or another function object, whose one parameter names a type of row.
template <class T>
concept RowLambda = requires { &T::operator(); } && !RowRange<T> &&
                    std::is_invocable_v<const T&, std::add_lvalue_reference_t<typename RowNamedBy<T>::Type>>;

/// What names one field of whatever rows a query is given.
template <class T>
concept FieldName = std::is_member_pointer_v<T> || RowLambda<T>;

/// Anything that may be passed as a column. Text is always a scalar.
template <class T>
concept ColumnLike =
    Reader<std::remove_cvref_t<T>> || RowRange<std::remove_reference_t<T>> || FieldName<std::remove_cvref_t<T>>;

/// Whether what `Projection` gives may point into a row that a range yields by value.
template <class Projection, class Row>
concept MayViewTemporary =
    !std::same_as<Projection, std::identity> && std::is_class_v<Row> && std::move_constructible<Row> &&
    !SelfContained<ValueIn<std::invoke_result_t<const Projection&, Row>>> && std::invocable<const Projection&, Row&>;

/// Whether `Projection` points to a data member that lies inside `Struct` itself, and not behind a pointer.
template <class Projection, class Struct>
inline constexpr bool is_member_of = false;
template <class Member, class Class, class Struct>
inline constexpr bool is_member_of<Member Class::*, Struct> =
    !std::is_function_v<Member> && std::is_base_of_v<Class, Struct>;

/// Reads a held range, or one field of each of its elements.
template <class Holder, class Projection = std::identity>
class RangeReader : public ReaderBase {
    using Range = std::remove_reference_t<decltype(*std::declval<const Holder&>())>;
    using Reference = std::ranges::range_reference_t<Range&>;
    static constexpr bool whole = std::same_as<Projection, std::identity>;
    using Projected = std::invoke_result_t<const Projection&, Reference>;
    using Bare = std::remove_cvref_t<Projected>;
    // The value type sees through a proxy, such as that of `vector<bool>`.
    using Element = std::conditional_t<whole, std::ranges::range_value_t<Range&>, Bare>;
    static constexpr bool in_place = std::is_lvalue_reference_v<Reference> && std::is_lvalue_reference_v<Projected>;

public:
    using Value = ValueIn<Element>;
    static constexpr bool nullable = may_be_null<Element>;
    static constexpr bool fleeting = MayViewTemporary<Projection, std::remove_const_t<Reference>>;

    explicit RangeReader(Holder holder, Projection projection = {})
        : holder_(std::move(holder)), projection_(std::move(projection)) {}

    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(std::ranges::size(*holder_)); }

    [[nodiscard]] bool valid([[maybe_unused]] std::size_t row) const {
        if constexpr (nullable) {
            return has_value(std::invoke(projection_, at(row)));
        } else {
            return true;
        }
    }

    [[nodiscard]] decltype(auto) value(std::size_t row) const {
        if constexpr (in_place) {
            return value_in(std::invoke(projection_, at(row)));
        } else {
            if constexpr (fleeting) {
                if (kept_ != nullptr) return Value(value_in(std::invoke(projection_, (*kept_)[row])));
            }
            return Value(value_in(std::invoke(projection_, at(row))));
        }
    }

    [[nodiscard]] const Value* data() const
        requires whole && std::ranges::contiguous_range<Range&> && std::same_as<Element, Value>
    {
        return std::ranges::data(*holder_);
    }

    /// With the reader's type, this tells an array, or one member of an array of structs, from every other.
    [[nodiscard]] const void* first_element() const
        requires in_place && std::ranges::contiguous_range<Range&> &&
                 (whole || is_member_of<Projection, std::remove_cvref_t<Reference>>)
    {
        return static_cast<const void*>(std::addressof(slot(0)));
    }

    void for_each_store(auto&& visit) const { visit(*holder_); }

    [[nodiscard]] bool same_as(const RangeReader& other) const {
        return stamp_ == other.stamp_ && detail::alike(holder_, other.holder_) &&
               detail::alike(projection_, other.projection_);
    }

    /// Makes the first `count` rows once, to be read from now on by this reader and its copies.
    void keep_rows(std::size_t count, Memory* memory)
        requires fleeting
    {
        kept_ = std::allocate_shared<Kept>(std::pmr::polymorphic_allocator<>(memory), memory);
        kept_->reserve(count);
        for (std::size_t row = 0; row < count; ++row) kept_->push_back(at(row));
    }

    /// For writing to the column, and for finding where it lies.
    using Slot = std::conditional_t<in_place, Projected, std::conditional_t<whole, Reference, Bare>>;
    [[nodiscard]] Slot slot(std::size_t row) const { return std::invoke(projection_, at(row)); }
    [[nodiscard]] Range& range() const { return *holder_; }

private:
    struct NothingKept {};
    using Kept = Buffer<std::remove_cvref_t<Reference>>;

    [[nodiscard]] Reference at(std::size_t row) const {
        return std::ranges::begin(*holder_)[static_cast<std::ranges::range_difference_t<Range&>>(row)];
    }

    Holder holder_;
    Projection projection_;
    [[no_unique_address]] std::conditional_t<fleeting, std::shared_ptr<Kept>, NothingKept> kept_;
    [[no_unique_address]] StampUnless<Transparent<Holder> && Transparent<Projection>> stamp_;
};

/// Reads a held `NullableColumn` without building an `optional` for each row.
template <class Holder, class T>
class ResultReader : public ReaderBase {
public:
    using Value = T;
    static constexpr bool nullable = true;

    explicit ResultReader(Holder holder) : holder_(std::move(holder)) {}

    [[nodiscard]] std::size_t size() const { return (*holder_).size(); }
    [[nodiscard]] bool valid(std::size_t row) const { return test_bit(inside().validity.data(), row); }
    [[nodiscard]] Validity only_bitmap() const { return {inside().validity.data(), 0}; }
    [[nodiscard]] bool same_as(const ResultReader& other) const { return holder_ == other.holder_; }

    [[nodiscard]] decltype(auto) value(std::size_t row) const {
        if constexpr (String<T>) {
            return T(text(row));
        } else {
            return std::as_const(inside().values)[row];
        }
    }

    [[nodiscard]] std::string_view text(std::size_t row) const
        requires String<T>
    {
        return inside().values[row];
    }

    [[nodiscard]] const T* data() const
        requires Plain<T>
    {
        return inside().values.data();
    }

    void for_each_store(auto&& visit) const {
        visit(inside().values);
        visit(Bitmap{inside().validity.data(), 0});
        if constexpr (String<T> && !std::is_const_v<std::remove_reference_t<decltype(*holder_)>>) {
            visit(inside().strings.made());
        }
    }

private:
    [[nodiscard]] auto& inside() const { return Access::inside(*holder_); }

    Holder holder_;
};

/// Reads as the same value in every row, for an argument that may be a scalar or a column.
template <class T>
class ConstantReader : public ReaderBase {
public:
    using Value = T;
    static constexpr bool nullable = false;

    constexpr explicit ConstantReader(T value) : value_(std::move(value)) {}

    [[nodiscard]] std::size_t size() const { return any_size; }
    [[nodiscard]] bool valid(std::size_t /*row*/) const { return true; }
    [[nodiscard]] const T& value(std::size_t /*row*/) const { return value_; }
    void for_each_store(auto&& /*visit*/) const {}

    [[nodiscard]] bool same_as(const ConstantReader& other) const {
        return stamp_ == other.stamp_ && detail::alike(value_, other.value_);
    }

private:
    T value_;
    [[no_unique_address]] StampUnless<Transparent<T>> stamp_;
};

/// The reader for whatever was passed as a column. That of `col(x)` is the reader of `x`.
inline constexpr auto make_reader = []<class C>(C&& column) {
    using Bare = std::remove_cvref_t<C>;
    if constexpr (requires { requires Bare::is_col; }) {
        return detail::item<0>((*Access::inside(column)).arguments);
    } else if constexpr (Reader<Bare>) {
        return Bare(std::forward<C>(column));
    } else if constexpr (FieldName<Bare>) {
        return RowField<Bare>(std::forward<C>(column));
    } else if constexpr (is_instance<Bare, NullableColumn>) {
        auto holder = hold(std::forward<C>(column));
        return ResultReader<decltype(holder), typename Bare::value_type::value_type>(std::move(holder));
    } else {
        return RangeReader(hold(std::forward<C>(column)));
    }
};

/// `reader` itself, or if it is fleeting a copy whose first `count` values stay valid as long as it lives. Whatever
/// keeps a value beyond the expression that read it reads through this.
inline constexpr auto lasting = []<Reader R>(const R& reader, [[maybe_unused]] Memory* memory,
                                             [[maybe_unused]] std::size_t count =
                                                 max_rows) -> std::conditional_t<R::fleeting, R, const R&> {
    if constexpr (R::fleeting) {
        R copy = reader;
        // More than `max_rows` are about to be refused.
        copy.keep_rows(reader.size() > max_rows && count == max_rows ? 0 : std::min(count, reader.size()), memory);
        return copy;
    } else {
        return reader;  // NOLINT(bugprone-return-const-ref-from-parameter): the caller's reader outlives it.
    }
};

template <class C>
using ReaderOf = decltype(make_reader(std::declval<C>()));

template <class C>
using ValueOf = typename ReaderOf<C>::Value;

/// Refuses a column, described as `role`, that is not as long as `whole`.
inline void check_length(std::size_t size, std::size_t expected, std::string_view role, std::string_view name,
                         std::string_view whole = "the window") {
    if (size == expected || size == any_size) return;
    fail(ErrorCode::length_mismatch, role, name, " has ", size, size == 1 ? " row" : " rows", ", but ", whole, " has ",
         expected);
}

}  // namespace mullion::detail
