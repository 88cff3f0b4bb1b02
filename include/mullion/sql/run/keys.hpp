// Run-time columns as the keys of the evaluator, and as integers that sort as they do.
#pragma once

#include <mullion/algorithms/ranked_values.hpp>
#include <mullion/keys/source_key.hpp>
#include <mullion/sql/binding/call_traits.hpp>
#include <mullion/sql/run/relation.hpp>
#include <mullion/sql/scalar/row_numbers.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// Owns objects of any type that the evaluator holds by reference.
class Keeper {
    struct Held {
        virtual ~Held() = default;
    };

    template <class T>
    struct Holder final : Held {
        template <class... Arguments>
        explicit Holder(Arguments&&... arguments) : value(std::forward<Arguments>(arguments)...) {}

        T value;
    };

public:
    template <class T, class... Arguments>
    T& make(Arguments&&... arguments) {
        std::unique_ptr<Held>& slot = made_.emplace_back();
        auto* holder = new Holder<T>(std::forward<Arguments>(arguments)...);
        slot.reset(holder);
        return holder->value;
    }

    template <class T>
    MULLION_NOINLINE const T& keep(const std::shared_ptr<T>& object) {
        kept_.push_back(object);
        return *object;
    }

    const Key& key(const AnyColumn& column, Direction direction, Memory* memory) {
        return *visit_cell(column.type(), [&]<class Cell>(Cell) -> const Key* {
            return &make<SourceKey<Cell>>(keep(column.source<Cell>(memory)), direction);
        });
    }

private:
    std::vector<std::shared_ptr<const void>> kept_;
    std::vector<std::unique_ptr<Held>> made_;
};

/// A column as integers in the same order, so that the functions which only compare values are compiled once.
struct Coded {
    SharedSource<std::int64_t> codes;
    std::function<AnyColumn(const AnyColumn&)> decode;  // Turns a column of codes into the values they stand for.
};

/// The rows of `column` whose numbers `rows` holds.
inline AnyColumn pick_rows(const AnyColumn& column, const Source<std::int64_t>& rows, Memory* memory) {
    return column.take(TakenRows(rows, memory), memory);
}

/// Any column, by a sort of all its values.
inline Coded coded_by_rank(const AnyColumn& column, Context& context) {
    Memory* memory = context.results();
    const std::vector<AnyColumn> keys = column.sort_keys(memory);
    Keeper keeper;
    const Key& key = keeper.key(keys.size() == 1 ? keys.front() : column, {}, memory);
    const auto ranked = std::make_shared<const RankedValues>(context, key, true);
    const SharedSource<std::int64_t> rows = std::make_shared<RowNumbers>(column.size(), column.presence(memory));
    const auto item_of = [ranked](std::int64_t row) {
        return std::int64_t{ranked->item_of_row[static_cast<Row>(row)]};
    };
    const auto row_of = [ranked](std::int64_t item) {
        const auto index = static_cast<std::size_t>(item);  // It may be anything under a null.
        return index < ranked->row_of_item.size() ? std::int64_t{ranked->row_of_item[index]} : 0;
    };
    return {convert_source<std::int64_t>(rows, item_of), [=](const AnyColumn& items) {
                return pick_rows(column, *convert_source<std::int64_t>(items.source<std::int64_t>(memory), row_of),
                                 memory);
            }};
}

/// A column whose cells map one to one onto integers, as it is read.
template <class Cell, class Encode, class Decode>
Coded coded_by(const AnyColumn& column, Memory* memory, Encode encode, Decode decode) {
    return {convert_source<std::int64_t>(column.source<Cell>(memory), encode), [=](const AnyColumn& codes) {
                return column_of<Cell>(convert_source<Cell>(codes.source<std::int64_t>(memory), decode), column.type());
            }};
}

/// Nothing for a column that needs a sort.
inline std::optional<Coded> coded_as_read(const AnyColumn& column, Memory* memory) {
    const LogicalType& type = column.type();
    const CellKind cell = type.is_plain() ? type.cell() : CellKind::none;
    if (cell == CellKind::int64) {
        return Coded{column.source<std::int64_t>(memory), [=](const AnyColumn& codes) {
                         return column_of<std::int64_t>(codes.source<std::int64_t>(memory), type,
                                                        codes.store().owned_validity());
                     }};
    }
    if (cell == CellKind::float64) {
        return coded_by<double>(
            column, memory, [](double x) { return static_cast<std::int64_t>(to_ordinal(x) ^ top_bit); },
            [](std::int64_t code) { return to_double(static_cast<Ordinal>(code) ^ top_bit); });
    }
    if (cell == CellKind::boolean) {
        return coded_by<bool>(
            column, memory, [](bool x) { return std::int64_t{x ? 1 : 0}; },
            [](std::int64_t code) { return code != 0; });
    }
    if (cell == CellKind::uint64) {
        return coded_by<std::uint64_t>(
            column, memory, [](std::uint64_t x) { return static_cast<std::int64_t>(x ^ top_bit); },
            [](std::int64_t code) { return static_cast<std::uint64_t>(code) ^ top_bit; });
    }
    if (cell == CellKind::decimal && column.sort_keys(memory).size() == 1) {
        return coded_by<Int128>(
            column, memory, [](Int128 x) { return static_cast<std::int64_t>(x.low); },
            [](std::int64_t code) { return Int128::of(code); });
    }
    return std::nullopt;
}

inline Coded coded(const AnyColumn& column, Context& context) {
    std::optional<Coded> direct = coded_as_read(column, context.results());
    return direct ? *std::move(direct) : coded_by_rank(column, context);
}

/// The same values in the opposite order.
MULLION_COLD inline Coded reversed(const Coded& ascending) {
    const auto flipped = [](SharedSource<std::int64_t> codes) {
        return convert_source<std::int64_t>(std::move(codes), std::bit_not<>());
    };
    return {flipped(ascending.codes), [flipped, decode = ascending.decode](const AnyColumn& codes) {
                return decode(column_of<std::int64_t>(flipped(codes.source<std::int64_t>()), codes.type()));
            }};
}

/// A dictionary of numbers or times would otherwise sort by rank, on which no offset can be measured.
inline AnyColumn by_value(const AnyColumn& column, Memory* memory) {
    const LogicalType& type = column.type();
    if (type.dictionary != DictionaryKind::unordered || type.kind == TypeKind::text) return column;
    return visit_cell(type, [&]<class Cell>(Cell) { return column_of<Cell>(column.source<Cell>(memory), type); });
}

/// The keys of one window. A decimal past 64 bits becomes two, or if it is the first and `measured`, a `WideKey`.
class OpenKeys {
public:
    /// Raises the first failure in the keys, which must be at hand.
    MULLION_COLD OpenKeys(const WindowKeyNodes& window, const Relation& values, bool measured = false) {
        for (const NodeId id : nodes_in(window)) values.check(id);
        Context& context = values.context;
        Memory* memory = context.results();
        for (const NodeId id : window.partition) {
            for (const AnyColumn& part : values[id].sort_keys(memory))
                partition_.push_back(&keeper_.key(part, {}, memory));
        }
        for (const auto& [id, descending, nulls_first] : window.order) {
            const AnyColumn column = by_value(values[id], memory);
            std::vector<AnyColumn> parts = column.sort_keys(memory);
            if (measured && order_.empty() && parts.size() > 1)
                parts = {column_of<std::int64_t>(coded_by_rank(column, context).codes, LogicalType::integer())};
            for (const AnyColumn& part : parts) order_.push_back(&keeper_.key(part, {descending, nulls_first}, memory));
        }
    }

    [[nodiscard]] WindowKeys all() const { return {partition_, order_}; }

private:
    Keeper keeper_;
    std::vector<const Key*> partition_;
    std::vector<const Key*> order_;
};

}  // namespace mullion::detail::sql
