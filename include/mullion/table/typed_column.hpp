// Makes a run-time column of any typed one, without a copy.
#pragma once

#include <mullion/table/any_column.hpp>
#include <mullion/table/ticks.hpp>

#include <chrono>
#include <climits>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace mullion::detail {

template <class T>
concept TableValue = std::same_as<T, bool> || Number<T> || std::is_enum_v<T> || Text<T> || Time<T>;

template <class T>
concept SystemTime = std::same_as<typename T::clock, std::chrono::system_clock>;

template <TableValue T>
LogicalType logical_type_of() {
    if constexpr (Text<T>) {
        return LogicalType::text();
    } else if constexpr (Duration<T>) {
        return LogicalType::duration(unit_of<T>());
    } else if constexpr (Time<T>) {
        if (unit_of<T>() == TimeUnit::day) return LogicalType::date();
        return SystemTime<T> ? LogicalType::instant(unit_of<T>()) : LogicalType::timestamp(unit_of<T>());
    } else if constexpr (std::same_as<NumberIn<T>, bool>) {
        return LogicalType::boolean();
    } else if constexpr (std::floating_point<T>) {
        return LogicalType::floating(std::same_as<T, float> ? 32 : 64);
    } else {
        constexpr int bits = sizeof(T) * CHAR_BIT;
        return std::is_signed_v<NumberIn<T>> ? LogicalType::integer(bits) : LogicalType::unsigned_integer(bits);
    }
}

/// The cell of `logical_type_of<T>()`.
template <TableValue T>
constexpr auto widened_cell() {
    if constexpr (Text<T>) {
        return std::string_view{};
    } else if constexpr (std::floating_point<T>) {
        return double{};
    } else if constexpr (std::same_as<NumberIn<T>, bool>) {
        return bool{};
    } else if constexpr (!Time<T> && std::is_unsigned_v<NumberIn<T>> && sizeof(T) == sizeof(std::uint64_t)) {
        return std::uint64_t{};
    } else {
        return std::int64_t{};
    }
}

template <class T>
using WidenedCell = decltype(widened_cell<T>());

/// A caller's column. It is opened afresh for each use, so it shows the values as they then stand.
template <Reader R, class Cell>
class ReaderStore final : public ColumnStore {
public:
    ReaderStore(LogicalType logical_type, R reader, std::string_view name)
        : ColumnStore(std::move(logical_type), reader.size()), reader_(std::move(reader)), name_(name) {}

    [[nodiscard]] std::shared_ptr<const Presence> open(Memory* memory) const override {
        check_length(reader_.size(), size, "column ", name_, "its table");
        const auto opened = std::make_shared<const Opened>(reader_, memory);
        return {opened, &opened->source};
    }

    [[nodiscard]] bool stands_alone() const override { return false; }

private:
    struct Opened {
        Opened(const R& from, Memory* memory) : reader(from), source(reader, memory) {}

        R reader;
        ReaderSource<R, Cell> source;
    };

    R reader_;
    std::string name_;
};

/// Where a result lies, or null if it does not tell.
template <class Result>
Memory* memory_of([[maybe_unused]] const Result& result) {
    if constexpr (is_instance<Result, NullableColumn>) {
        return Access::inside(result).values.memory();
    } else {
        return nullptr;
    }
}

/// Borrows, copies or takes over `column` as `evaluate` does. `name` is for messages.
template <class C>
AnyColumn typed_column(C&& column, std::string_view name) {
    using T = ValueOf<C>;
    static_assert(TableValue<T>,
                  "a Table holds bool, numbers, enums, text and chrono values: pick one out with ml::field");
    using Cell = WidenedCell<T>;
    const auto stored = [name]<class R>(R reader) {
        return AnyColumn(std::make_shared<ReaderStore<R, Cell>>(logical_type_of<T>(), std::move(reader), name));
    };
    if constexpr (ResultColumn<C> && std::same_as<T, Cell>) {
        Memory* memory = detail::memory_of(column);
        return column_of(std::forward<C>(column), logical_type_of<T>()).lying_in(memory);
    } else if constexpr (Time<T>) {
        return stored(TicksReader(make_reader(std::forward<C>(column))));
    } else {
        return stored(make_reader(std::forward<C>(column)));
    }
}

}  // namespace mullion::detail
