// Arrow's format strings: the layout and the logical type that each stands for.
#pragma once

#include <mullion/table/decimal.hpp>
#include <mullion/table/type.hpp>

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mullion::detail {

enum class ArrowShape : std::uint8_t {
    unknown,
    null,
    bits,
    fixed,
    bytes,
    views,
    list,
    list_view,
    fixed_list,
    record,
    sparse_union,
    dense_union,
    run_ends,
};

struct ArrowFormat {
    ArrowShape shape = ArrowShape::unknown;
    std::size_t width = 0;  ///< Bytes in a value or an offset; values in a row of a fixed list.
    LogicalType type;

    /// Whether the first buffer is a validity bitmap.
    [[nodiscard]] bool has_validity() const { return shape >= ArrowShape::bits && shape <= ArrowShape::record; }
};

/// The numbers after the colon, as in "d:9,2" or "+us:0,1"; none if they are malformed.
inline std::vector<int> format_numbers(std::string_view format) {
    std::vector<int> numbers;
    const char* const end = format.data() + format.size();
    for (const char* at = format.data() + format.find(':'); at != end;) {
        const auto [next, error] = std::from_chars(at + 1, end, numbers.emplace_back());
        if (error != std::errc{} || (next != end && *next != ',')) return {};
        at = next;
    }
    return numbers;
}

inline ArrowFormat fixed_format(const LogicalType& type) {
    return {ArrowShape::fixed, static_cast<std::size_t>(type.bits / 8), type};
}

struct NamedFormat {
    std::string text;
    ArrowFormat format;
};

/// Every format that takes no parameter, and the timestamps without a zone.
inline const std::vector<NamedFormat>& plain_formats() {
    static const std::vector<NamedFormat> formats = [] {
        using enum ArrowShape;
        const auto opaque = &LogicalType::opaque;
        const LogicalType interval{
            .kind = TypeKind::duration, .bits = 128, .unit = TimeUnit::nanosecond, .layout = TypeLayout::interval};
        std::vector<NamedFormat> all{
            {"n", {null, 0, LogicalType::null()}},
            {"b", {bits, 0, LogicalType::boolean()}},
            {"u", {bytes, 4, LogicalType::text()}},
            {"U", {bytes, 8, {.kind = TypeKind::text, .layout = TypeLayout::large_text}}},
            {"vu", {views, 16, {.kind = TypeKind::text, .layout = TypeLayout::text_view}}},
            {"tdD", fixed_format(LogicalType::date())},
            {"tdm", fixed_format({.kind = TypeKind::date, .bits = 64})},
            {"tin", fixed_format(interval)},
            {"tiM", {fixed, 4, opaque("interval of months")}},
            {"tiD", {fixed, 8, opaque("interval of days and milliseconds")}},
            {"_pli128", {fixed, 16, opaque("Polars' Int128")}},
            {"_plu128", {fixed, 16, opaque("Polars' UInt128")}},
            {"z", {bytes, 4, opaque("binary")}},
            {"Z", {bytes, 8, opaque("binary")}},
            {"vz", {views, 16, opaque("binary")}},
            {"+l", {list, 4, LogicalType::list()}},
            {"+L", {list, 8, LogicalType::list()}},
            {"+m", {list, 4, LogicalType::list("map")}},
            {"+vl", {list_view, 4, LogicalType::list()}},
            {"+vL", {list_view, 8, LogicalType::list()}},
            {"+s", {record, 0, opaque("struct")}},
            {"+r", {run_ends, 0, opaque("run-end encoded")}},
        };
        for (int i = 0; i < 4; ++i) {
            all.push_back({{"csil"[i]}, fixed_format(LogicalType::integer(8 << i))});
            all.push_back({{"CSIL"[i]}, fixed_format(LogicalType::unsigned_integer(8 << i))});
            if (i < 3) all.push_back({{"efg"[i]}, fixed_format(LogicalType::floating(16 << i))});
            const auto unit = static_cast<TimeUnit>(i + 1);
            all.push_back({{'t', 't', "smun"[i]}, fixed_format(LogicalType::time(unit))});
            all.push_back({{'t', 'D', "smun"[i]}, fixed_format(LogicalType::duration(unit))});
            all.push_back({{'t', 's', "smun"[i], ':'}, fixed_format(LogicalType::timestamp(unit))});
        }
        return all;
    }();
    return formats;
}

/// A format that is not understood has an unknown shape: its column can still be passed through whole.
inline ArrowFormat parse_format(std::string_view text) {
    const std::size_t colon = text.find(':');
    const std::string_view head = colon == std::string_view::npos ? text : text.substr(0, colon + 1);
    for (const NamedFormat& known : plain_formats()) {
        if (known.text != head) continue;
        ArrowFormat format = known.format;
        format.type.zone = text.substr(head.size());
        return format;
    }
    const std::vector<int> numbers = head.ends_with(':') ? format_numbers(text) : std::vector<int>();
    if (head == "d:" && numbers.size() >= 2) {
        LogicalType type = LogicalType::decimal(numbers[0], numbers[1]);
        if (numbers.size() > 2) type.bits = numbers[2];
        const bool sized = type.bits == 32 || type.bits == 64 || type.bits == 128 || type.bits == 256;
        constexpr int longest_scale = 127;
        if (sized && type.scale >= -longest_scale && type.scale <= longest_scale) return fixed_format(type);
    } else if (!numbers.empty() && numbers[0] >= 0) {
        const auto count = static_cast<std::size_t>(numbers[0]);
        if (head == "w:") return {ArrowShape::fixed, count, LogicalType::opaque("binary")};
        if (head == "+w:") return {ArrowShape::fixed_list, count, LogicalType::list()};
        if (head == "+us:") return {ArrowShape::sparse_union, 1, LogicalType::opaque("union")};
        if (head == "+ud:") return {ArrowShape::dense_union, 1, LogicalType::opaque("union")};
    }
    return {ArrowShape::unknown, 0, LogicalType::opaque(std::string("Arrow format ").append(text))};
}

/// The format string of a type that is neither opaque nor a dictionary.
inline std::string format_of(const LogicalType& type) {
    if (type.kind == TypeKind::decimal) {
        const std::string digits = "d:" + std::to_string(type.precision) + "," + std::to_string(type.scale);
        return type.bits == 128 ? digits : digits + "," + std::to_string(type.bits);
    }
    LogicalType unzoned = type;
    unzoned.zone.clear();
    unzoned.absolute = false;
    for (const NamedFormat& known : plain_formats()) {
        if (known.format.type == unzoned) return known.text + type.zone;
    }
    fail(ErrorCode::unsupported, "Arrow has no type for ", type.name());
}

}  // namespace mullion::detail
