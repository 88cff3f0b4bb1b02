// Columns made from other shapes of data: a bitmap of nulls, NaN for null, and one field of a range of structs.
#pragma once

#include <mullion/column/deferred.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>

namespace mullion {

namespace detail {

/// Reads `Inner`, with further rows null where `Rule::valid(inner, row)` says so.
template <class Inner, class Rule>
class MaskedReader : public Inner {
public:
    static constexpr bool nullable = true;

    MaskedReader(Inner inner, Rule rule) : Inner(std::move(inner)), rule_(std::move(rule)) {}

    [[nodiscard]] std::size_t size() const { return rule_.checked(Inner::size()); }
    [[nodiscard]] bool valid(std::size_t row) const { return rule_.valid(static_cast<const Inner&>(*this), row); }

    [[nodiscard]] Validity only_bitmap() const
        requires(!Inner::nullable && !std::is_empty_v<Rule>)
    {
        return {rule_.bits(), rule_.offset};
    }

    [[nodiscard]] bool same_as(const MaskedReader& other) const {
        return Inner::same_as(other) && rule_.same_as(other.rule_);
    }

    void first_element() const = delete;  // The same values may have other nulls.

    void for_each_store(auto&& visit) const {
        Inner::for_each_store(visit);
        rule_.for_each_store(visit);
    }

private:
    Rule rule_;
};

/// `Holder` is a held range of bytes: a span of unknown length if the caller gave a pointer.
template <class Holder>
struct ByBitmap {
    Holder bytes;
    std::size_t offset;
    bool length_known;

    [[nodiscard]] auto* bits() const {
        auto* first = std::ranges::data(*bytes);
        constexpr bool read_only = std::is_const_v<std::remove_pointer_t<decltype(first)>>;
        return reinterpret_cast<std::conditional_t<read_only, const std::uint8_t, std::uint8_t>*>(first);
    }

    [[nodiscard]] std::size_t checked(std::size_t rows) const {
        const std::size_t held = 8 * std::ranges::size(*bytes);
        if (length_known && rows > 0 && bits() != nullptr && (offset > held || rows > held - offset)) {
            fail(ErrorCode::length_mismatch, "validity bitmap has ", held, " bits, but the column needs ",
                 offset + rows);
        }
        return rows;
    }

    [[nodiscard]] bool valid(const auto& inner, std::size_t row) const {
        return (bits() == nullptr || test_bit(bits(), offset + row)) && inner.valid(row);
    }

    void for_each_store(auto&& visit) const { visit(Bitmap{bits(), offset}); }

    [[nodiscard]] bool same_as(const ByBitmap& other) const {
        return bits() == other.bits() && offset == other.offset && length_known == other.length_known &&
               std::ranges::size(*bytes) == std::ranges::size(*other.bytes);
    }
};

struct ByNan {
    static std::size_t checked(std::size_t rows) { return rows; }
    static bool valid(const auto& inner, std::size_t row) { return inner.valid(row) && !std::isnan(inner.value(row)); }
    static void for_each_store(auto&& /*visit*/) {}
    static bool same_as(ByNan /*other*/) { return true; }
};

}  // namespace detail

/// `values` with an Arrow validity bitmap: row `i` is null unless bit `bit_offset + i` is set. `bits` is a pointer,
/// where null means no nulls, or a contiguous range of bytes.
template <class Values, class Bits>
[[nodiscard]] auto nullable(Values&& values, Bits&& bits, std::size_t bit_offset = 0) {
    static_assert(!detail::DeferredColumn<Values>,
                  "nullable() takes a column that has a container, not a call or a member pointer");
    using Bare = std::remove_cvref_t<Bits>;
    auto rule = [&] {
        if constexpr (std::is_pointer_v<Bare> || std::is_null_pointer_v<Bare>) {
            using Byte =
                std::conditional_t<std::is_const_v<std::remove_pointer_t<Bare>>, const std::uint8_t, std::uint8_t>;
            return detail::ByBitmap{
                detail::hold(
                    std::span(static_cast<Byte*>(
                                  static_cast<std::conditional_t<std::is_const_v<Byte>, const void*, void*>>(bits)),
                              std::size_t{0})),
                bit_offset, false};
        } else {
            static_assert(std::ranges::contiguous_range<Bits> && sizeof(std::ranges::range_value_t<Bits>) == 1 &&
                              !std::same_as<std::ranges::range_value_t<Bits>, bool>,
                          "nullable() takes a bitmap: a pointer to bytes, or a contiguous range of them");
            return detail::ByBitmap{detail::hold(std::forward<Bits>(bits)), bit_offset, true};
        }
    }();
    return detail::MaskedReader<detail::ReaderOf<Values>, decltype(rule)>(
        detail::make_reader(std::forward<Values>(values)), std::move(rule));
}

/// One member of each struct in `rows`, named by a member pointer or computed by a callable. The callable may return
/// an `optional` or an owning string; it may be called more than once for a row, and from several threads.
template <class Rows, class Projection>
[[nodiscard]] auto field(Rows&& rows, Projection projection) {
    return detail::RangeReader(detail::hold(std::forward<Rows>(rows)), std::move(projection));
}

}  // namespace mullion
