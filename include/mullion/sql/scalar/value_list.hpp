// Finds values in a list: that of an IN, or the entries of an ordered dictionary.
#pragma once

#include <mullion/sql/parse/checked.hpp>
#include <mullion/sql/scalar/comparison.hpp>
#include <mullion/sql/scalar/logic.hpp>
#include <mullion/sql/scalar/type_rules.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// A hash table of the values of one cell, each kept as its bytes, and where each first stands.
class ValueList {
public:
    /// The rows of these columns, one after another.
    MULLION_COLD ValueList(CellKind cell, const std::vector<AnyColumn>& columns) : cell_(cell) {
        std::size_t size = 0;
        for (const AnyColumn& column : columns) size += column.size();
        slots_.resize(std::bit_ceil(4 * size));
        std::int64_t place = 0;
        for (const AnyColumn& column : columns) {
            for_each_key(column, [&](std::optional<std::string_view> key) {
                if (key && !find(*key)) {
                    entries_.push_back({std::string{*key}, place});
                    slots_[slot_of(*key)] = entries_.size();
                }
                ++place;
            });
        }
    }

    [[nodiscard]] std::size_t size() const { return entries_.size(); }

    [[nodiscard]] bool starts_with(const ValueList& other) const {
        return other.size() <= size() && std::equal(other.entries_.begin(), other.entries_.end(), entries_.begin());
    }

    /// Whether it has every value of the column.
    [[nodiscard]] MULLION_COLD bool has_all(const AnyColumn& column) const {
        bool all = true;
        for_each_key(column, [&](std::optional<std::string_view> key) { all = all && (!key || find(*key)); });
        return all;
    }

    [[nodiscard]] Checked find(const void* cells, std::size_t row) const {
        if (cell_ == CellKind::text) return find(static_cast<const std::string_view*>(cells)[row]);
        if (cell_ == CellKind::float64) return find(bytes_of(Comparison::key(static_cast<const double*>(cells)[row])));
        return find({static_cast<const char*>(cells) + row * size_of(cell_), size_of(cell_)});
    }

private:
    struct Entry {
        std::string key;
        std::int64_t place;
        bool operator==(const Entry&) const = default;
    };

    static std::string_view bytes_of(std::string_view text) { return text; }

    template <class T>
    static std::string_view bytes_of(const T& value) {
        return {reinterpret_cast<const char*>(&value), sizeof(T)};
    }

    MULLION_COLD void for_each_key(const AnyColumn& column,
                                   FunctionRef<void(std::optional<std::string_view>)> visit) const {
        visit_cell(type_of_cell(cell_), [&]<class Cell>(Cell) {
            for_each_cell(*column.source<Cell>(), [&](std::size_t, Cell cell, bool valid) {
                if (!valid) return visit(std::nullopt);
                if constexpr (std::same_as<Cell, double>) {
                    visit(bytes_of(Comparison::key(cell)));  // Equal doubles may differ in their own bytes.
                } else {
                    visit(bytes_of(cell));
                }
            });
        });
    }

    [[nodiscard]] MULLION_NOINLINE std::size_t slot_of(std::string_view key) const {
        std::size_t slot = std::hash<std::string_view>{}(key) & (slots_.size() - 1);
        while (slots_[slot] != 0 && entries_[slots_[slot] - 1].key != key) slot = (slot + 1) & (slots_.size() - 1);
        return slot;
    }

    [[nodiscard]] Checked find(std::string_view key) const {
        const std::size_t entry = slots_[slot_of(key)];
        return entry != 0 ? Checked{entries_[entry - 1].place} : std::nullopt;
    }

    CellKind cell_;
    std::vector<Entry> entries_;
    std::vector<std::size_t> slots_;  ///< A place in `entries_` from 1, or 0.
};

/// IN, in a time for each row that does not grow with the list.
MULLION_COLD inline Kernel membership(CellKind cell, const std::vector<AnyColumn>& constants) {
    Kernel made = make_kernel(LogicalType::boolean(), {cell}, [](Batch& batch) {
        const auto& list = *static_cast<const ValueList*>(batch.kernel.state.get());
        for (std::size_t i = 0; i < batch.count; ++i)
            batch.out<bool>()[i] = list.find(batch.operands[0].cells, i).has_value();
    });
    made.state = std::make_shared<const ValueList>(cell, constants);
    return made;
}

inline void find_places(Batch& batch) {
    const auto& list = *static_cast<const ValueList*>(batch.kernel.state.get());
    const char* cells = batch.operands[0].as<char>();
    const std::size_t size = size_of(batch.kernel.cell_of(0));
    const bool constant = std::memcmp(cells, cells + size, (batch.count - 1) * size) == 0;
    const Checked first = list.find(cells, 0);
    for (std::size_t i = 0; i < batch.count; ++i) {
        const Checked place = constant ? first : list.find(cells, i);
        batch.out<std::int64_t>()[i] = place.value_or(0);
        if (!place && batch.operands[0].has_value(i)) batch.reject(i);
    }
}

/// Where each value stands in the list.
MULLION_COLD inline Kernel place_kernel(CellKind cell, std::shared_ptr<const ValueList> list, Fault fault) {
    Kernel made = make_kernel(LogicalType::integer(), {cell}, find_places, fault);
    made.state = std::move(list);
    return made;
}

/// The first operand as a value of the ordered dictionary `type`. The second only tells which dictionary that is.
MULLION_COLD inline Kernel entry_kernel(const LogicalType& type) {
    const auto copy = [](Batch& batch) {
        std::memcpy(batch.cells, batch.operands[0].cells, batch.count * size_of(batch.kernel.cell_of(0)));
        std::memcpy(batch.valid = batch.valid_room, valid_bytes(batch.operands[0]), batch.count);
    };
    Kernel made = make_kernel(type, {type.cell(), CellKind::none}, copy, Fault::bad_entry);
    made.type = type;
    made.takes_nulls = true;
    made.needs[1] = Need::never;
    return made;
}

}  // namespace mullion::detail::sql
