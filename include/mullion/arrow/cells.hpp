// Reads the values of one Arrow array as cells, where they lie.
#pragma once

#include <mullion/arrow/array.hpp>
#include <mullion/table/any_column.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string_view>

namespace mullion::detail {

/// Rows that `decode(row)` reads from around `address(row)`. It is not called for a null.
template <class Cell, class Address, class Decode>
class DecodedSource final : public BitmapSource<Cell> {
public:
    DecodedSource(const ArrayData& array, Address address, Decode decode)
        : BitmapSource<Cell>(array.length, array.validity(), array.owner),
          validity_(array.validity()),
          address_(address),
          decode_(std::move(decode)) {}

    void read(Rows rows, Cell* out) const override {
        const auto cell = [this, validity = validity_](std::size_t row) {
            return validity[row] ? decode_(row) : Cell{};
        };
        if (rows.list == nullptr && validity_.bits == nullptr) {
            const Decode decode = decode_;  // Which no store to `out` can seem to change.
            for (std::size_t i = 0; i < rows.count; ++i) out[i] = decode(rows.first + i);
            return;
        }
        if (rows.list == nullptr) {
            for (std::size_t i = 0; i < rows.count; ++i) out[i] = cell(rows.first + i);
            return;
        }
        visit_prefetched(rows, address_, [=](std::size_t i, Row row) {
            out[i] = cell(row);
            if constexpr (Text<Cell>) prefetch_far(out[i].data());
        });
    }

private:
    Validity validity_;
    Address address_;
    Decode decode_;
};

/// `bits` is how much of the second buffer each row takes.
template <class Decode>
auto decoded_source(const ArrayData& array, std::size_t bits, Decode decode) {
    using Cell = decltype(decode(std::size_t{}));
    const auto address = [start = array.buffer<char>(1), offset = array.offset, bits](std::size_t row) {
        return start + (offset + row) * bits / 8;
    };
    return SharedSource<Cell>(
        std::make_shared<DecodedSource<Cell, decltype(address), Decode>>(array, address, std::move(decode)));
}

/// Rows of one `Stored` each, turned into cells by `decode`.
template <class Stored, class Decode>
auto decoded_values(const ArrayData& array, const Decode& decode) {
    return decoded_source(array, 8 * sizeof(Stored),
                          [values = array.buffers[1], offset = array.offset, decode](std::size_t row) {
                              return decode(load_unaligned<Stored>(values, offset + row));
                          });
}

/// Numbers that only need widening. The evaluator reads an aligned array of cells directly.
template <class Cell, class Stored = Cell>
SharedSource<Cell> widened_values(const ArrayData& array) {
    if (reinterpret_cast<std::uintptr_t>(array.buffers[1]) % alignof(Stored) != 0) {
        return decoded_values<Stored>(array, [](Stored value) { return static_cast<Cell>(value); });
    }
    return std::make_shared<ArraySource<Cell, Stored>>(array.buffer<Stored>(1) + array.offset, array.length,
                                                       array.validity(), array.owner);
}

inline SharedSource<std::int64_t> integer_cells(const LogicalType& type, const ArrayData& array) {
    using std::int64_t;
    if (type.kind == TypeKind::unsigned_integer) {
        if (type.bits == 8) return widened_values<int64_t, std::uint8_t>(array);
        if (type.bits == 16) return widened_values<int64_t, std::uint16_t>(array);
        if (type.bits == 32) return widened_values<int64_t, std::uint32_t>(array);
    }
    if (type.bits == 8) return widened_values<int64_t, std::int8_t>(array);
    if (type.bits == 16) return widened_values<int64_t, std::int16_t>(array);
    return type.bits == 32 ? widened_values<int64_t, std::int32_t>(array) : widened_values<int64_t>(array);
}

template <class Offset>
SharedSource<std::string_view> text_cells(const ArrayData& array) {
    return decoded_source(
        array, 8 * sizeof(Offset),
        [offsets = array.buffers[1], bytes = array.buffer<char>(2), first = array.offset](std::size_t row) {
            const auto start = load_unaligned<Offset>(offsets, first + row);
            const auto size = load_unaligned<Offset>(offsets, first + row + 1) - start;
            return std::string_view(bytes + start, static_cast<std::size_t>(size));
        });
}

inline double half_to_double(std::uint16_t half) {
    const int exponent = half >> 10 & 0x1f;
    const int fraction = half & 0x3ff;
    using Limits = std::numeric_limits<double>;
    const double size = exponent == 0x1f ? (fraction == 0 ? Limits::infinity() : Limits::quiet_NaN())
                        : exponent == 0  ? std::ldexp(fraction, -24)
                                         : std::ldexp(fraction + 0x400, exponent - 25);
    return half >> 15 == 0 ? size : -size;
}

inline constexpr std::int64_t milliseconds_in_day = 86'400'000;

struct ArrowInterval {
    std::int32_t months, days;
    std::int64_t nanoseconds;
};

/// The low and the high half.
using ArrowDecimal256 = std::array<Int128, 2>;

inline std::int64_t interval_length(ArrowInterval interval, std::string_view column) {
    if (interval.months != 0) {
        fail(ErrorCode::unsupported, "column ", column, " holds an interval with months, which have no fixed length");
    }
    const Int128 day = Int128::of(nanoseconds_in(TimeUnit::day));
    const Int128 length =
        *try_add(*try_multiply(Int128::of(std::int64_t{interval.days}), day), Int128::of(interval.nanoseconds));
    if (!length.fits<std::int64_t>())
        fail(ErrorCode::overflow, "column ", column, " holds an interval of over 292 years");
    return static_cast<std::int64_t>(length.low);
}

inline SharedSource<Int128> decimal_cells(const LogicalType& type, const ArrayData& array, const std::string& column) {
    if (type.bits == 128) return widened_values<Int128>(array);
    if (type.bits < 128) {
        return convert_source<Int128>(integer_cells(type, array), [](std::int64_t x) { return Int128::of(x); });
    }
    return decoded_values<ArrowDecimal256>(array, [column](ArrowDecimal256 halves) {
        if (halves[1] != Int128::of(halves[0].signed_high() >> 63) || !fits_precision(halves[0])) {
            fail(ErrorCode::unsupported, "column ", column, " holds a decimal of more than 38 digits");
        }
        return halves[0];
    });
}

/// The source of `type`'s cell for an array that is no dictionary. For an opaque type it only tells the nulls.
inline std::shared_ptr<const Presence> open_cells(const LogicalType& type, const ArrayData& array,
                                                  const std::string& column) {
    switch (type.cell()) {
        case CellKind::none:
            return std::make_shared<ArraySource<bool>>(nullptr, array.length, array.validity(), array.owner);
        case CellKind::boolean:
            return decoded_source(array, 1,
                                  [bits = array.buffer<std::uint8_t>(1), first = array.offset](std::size_t row) {
                                      return test_bit(bits, first + row);
                                  });
        case CellKind::uint64:
            return widened_values<std::uint64_t>(array);
        case CellKind::float64:
            if (type.bits == 16) return decoded_values<std::uint16_t>(array, &half_to_double);
            return type.bits == 32 ? widened_values<double, float>(array) : widened_values<double>(array);
        case CellKind::text:
            if (type.layout == TypeLayout::usual) return text_cells<std::int32_t>(array);
            if (type.layout == TypeLayout::large_text) return text_cells<std::int64_t>(array);
            return decoded_source(array, 8 * sizeof(ArrowView), [array](std::size_t row) { return array.viewed(row); });
        case CellKind::decimal:
            return decimal_cells(type, array, column);
        case CellKind::int64:
            break;
    }
    if (type.layout == TypeLayout::interval) {
        return decoded_values<ArrowInterval>(array, [column](ArrowInterval x) { return interval_length(x, column); });
    }
    if (type.kind == TypeKind::date && type.bits == 64) {
        return decoded_values<std::int64_t>(
            array, [](std::int64_t ms) { return ms / milliseconds_in_day - (ms % milliseconds_in_day < 0 ? 1 : 0); });
    }
    return integer_cells(type, array);
}

/// How many values each row of a list or a map holds.
inline SharedSource<std::int64_t> list_size_cells(const ArrowFormat& format, const ArrayData& array) {
    const auto size_of = [format, array](std::size_t row) {
        if (format.shape == ArrowShape::fixed_list) return format.width;
        if (format.shape == ArrowShape::list_view) return array.integer(format, row, 2);
        return array.integer(format, row + 1) - array.integer(format, row);
    };
    const auto nowhere = [](std::size_t) -> const char* { return nullptr; };
    auto decode = [size_of](std::size_t row) { return static_cast<std::int64_t>(size_of(row)); };
    return std::make_shared<DecodedSource<std::int64_t, decltype(nowhere), decltype(decode)>>(array, nowhere, decode);
}

}  // namespace mullion::detail
