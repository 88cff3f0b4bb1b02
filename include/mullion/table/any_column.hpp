// An immutable, shared column whose type is known only at run time.
#pragma once

#include <mullion/column/build.hpp>
#include <mullion/core/function_ref.hpp>
#include <mullion/table/decimal.hpp>
#include <mullion/table/sources.hpp>
#include <mullion/table/taken_rows.hpp>
#include <mullion/table/type.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace mullion::detail {

template <class T>
inline constexpr CellKind cell_kind = std::same_as<T, bool>               ? CellKind::boolean
                                      : std::same_as<T, std::int64_t>     ? CellKind::int64
                                      : std::same_as<T, std::uint64_t>    ? CellKind::uint64
                                      : std::same_as<T, double>           ? CellKind::float64
                                      : std::same_as<T, std::string_view> ? CellKind::text
                                      : std::same_as<T, Int128>           ? CellKind::decimal
                                                                          : CellKind::none;

/// Returns `visit(Cell{})` for the cell of `type`. An opaque type has none, and is an error.
template <class Visit>
auto visit_cell(const LogicalType& type, Visit visit) {
    switch (type.cell()) {
        case CellKind::boolean:
            return visit(bool{});
        case CellKind::int64:
            return visit(std::int64_t{});
        case CellKind::uint64:
            return visit(std::uint64_t{});
        case CellKind::float64:
            return visit(double{});
        case CellKind::text:
            return visit(std::string_view{});
        case CellKind::decimal:
            return visit(Int128{});
        case CellKind::none:
            break;
    }
    fail(ErrorCode::unsupported, "values of type ", type.name(), " can be passed through, but not computed on");
}

/// Where all that an Arrow consumer may get is allocated. It releases batches on any thread, at any time, which no
/// other resource is sure to allow.
inline Memory* arrow_memory() { return std::pmr::new_delete_resource(); }

class AnyColumn;
class Context;
struct ArrowColumn;
struct ArrowField;
class ListStore;

/// One way of holding a column. Every member is safe to call from several threads at once.
class ColumnStore {
public:
    using Shared = std::shared_ptr<const ColumnStore>;

    ColumnStore(LogicalType logical_type, std::size_t rows) : type(std::move(logical_type)), size(rows) {}
    ColumnStore(const ColumnStore&) = delete;
    ColumnStore& operator=(const ColumnStore&) = delete;
    virtual ~ColumnStore() = default;

    /// A `Source` of the type's own cell, or for an opaque type a bare `Presence`. It may outlive the store.
    [[nodiscard]] virtual std::shared_ptr<const Presence> open(Memory* memory) const = 0;

    /// The picked rows, or null to have them copied cell by cell.
    [[nodiscard]] virtual Shared take(const TakenRows& /*picks*/, Memory* /*memory*/) const { return nullptr; }

    /// Integers that sort and tie as the rows do, or null if the cells serve as well.
    [[nodiscard]] virtual Shared ranks(Memory* /*memory*/) const { return nullptr; }

    /// The entries of an ordered dictionary, in their order. Null for any other column, or if it has no rows.
    [[nodiscard]] virtual Shared ordered_entries() const { return nullptr; }

    /// A column of this dictionary's type and entries, whose rows are the entries at `positions`, which may be null.
    [[nodiscard]] virtual Shared entries_at(const AnyColumn& /*positions*/, Memory* /*memory*/) const {
        return nullptr;
    }

    /// For `TypeLayout::list`, how many values each row holds, as 64-bit integers.
    [[nodiscard]] virtual Shared list_sizes(Memory* /*memory*/) const { return nullptr; }

    /// Whether it may be part of a result as it is. If not, its cells are copied there.
    [[nodiscard]] virtual bool stands_alone() const { return true; }

    /// The validity bits, if the store owns both them and the `data()` of its source: an export can share these.
    [[nodiscard]] virtual std::optional<Validity> owned_validity() const { return std::nullopt; }

    /// Itself, if it holds the lists of a window function.
    [[nodiscard]] virtual const ListStore* computed_lists() const { return nullptr; }

    /// The Arrow arrays, if that is how the column is held.
    [[nodiscard]] virtual const ArrowColumn* arrow() const { return nullptr; }

    const LogicalType type;
    const std::size_t size;
};

/// Cheap to copy. Make one with `column_of`, `null_column` or, from a caller's column, `typed_column`.
class AnyColumn {
public:
    explicit AnyColumn(ColumnStore::Shared store, std::shared_ptr<const ArrowField> imported = nullptr)
        : store_(std::move(store)), field_(std::move(imported)) {}

    [[nodiscard]] const LogicalType& type() const { return store_->type; }
    [[nodiscard]] std::size_t size() const { return store_->size; }
    [[nodiscard]] const ColumnStore& store() const { return *store_; }

    /// The Arrow field that these rows were imported under, or null. Its metadata and "not null" hold for them.
    [[nodiscard]] const ArrowField* field() const { return field_.get(); }

    /// Which rows are null, for a column of any type.
    [[nodiscard]] std::shared_ptr<const Presence> presence(Memory* memory = std::pmr::get_default_resource()) const {
        return store_->open(memory);
    }

    /// The values as `Cell`, which is that of `type().cell()`, or else: `double` for any number, `Int128` (of scale 0)
    /// for an integer, anything for the null type. A dictionary gives its values. The source keeps the column alive.
    template <class Cell>
    [[nodiscard]] SharedSource<Cell> source(Memory* memory = std::pmr::get_default_resource()) const;

    /// One column, or two for decimals past 64 bits, that sort and tie as this one does, nulls included, and whose
    /// cells are not `Int128`. An ordered dictionary gives its positions. Not for RANGE offsets, which need values.
    [[nodiscard]] std::vector<AnyColumn> sort_keys(Memory* memory) const;

    /// A column of the same type, whatever that is, that owns the picked rows.
    [[nodiscard]] AnyColumn take(const TakenRows& picks, Memory* memory) const {
        return take_by(picks, memory, [&](TakePart part) { part(0, picks.size()); });
    }

    /// The same, on the context's threads.
    template <std::same_as<Context> C>
    [[nodiscard]] AnyColumn take(const TakenRows& picks, C& context) const {
        return take_by(picks, context.results(), [&](TakePart part) { share_out(context, picks.size(), part); });
    }

    /// The same column, known to lie in `memory`. An export copies it unless that is `arrow_memory()`.
    [[nodiscard]] AnyColumn lying_in(Memory* memory) const;

    /// The same values in a column that needs nothing of the caller's.
    template <std::same_as<Context> C>
    [[nodiscard]] AnyColumn standing_alone(C& context) const {
        if (store_->stands_alone()) return *this;
        return copy_cells(Rows::run(0, size()), {}, context.results(),
                          [&](TakePart part) { share_out(context, size(), part); });
    }

private:
    /// Copies `count` of the picks from `first`, which is a multiple of 8.
    using TakePart = FunctionRef<void(std::size_t first, std::size_t count)>;

    template <class C>
    static void share_out(C& context, std::size_t count, TakePart part) {
        const std::size_t step = (context.tuning.thread_rows + 7) / 8 * 8;
        context.for_each_part({0, count}, step, [&](C&, auto rows) { part(rows.first, rows.size()); });
    }

    [[nodiscard]] AnyColumn take_by(const TakenRows& picks, Memory* memory, FunctionRef<void(TakePart)> split) const {
        picks.check_within(size());
        ColumnStore::Shared taken = store_->take(picks, memory);
        if (taken == nullptr) taken = copy_cells(picks.rows(), picks.validity(), memory, split).store_;
        return AnyColumn(std::move(taken), picks.may_take_nulls() ? nullptr : field_);
    }

    /// Null where the column is, and where `picked` is clear.
    [[nodiscard]] AnyColumn copy_cells(Rows picks, Validity picked, Memory* memory,
                                       FunctionRef<void(TakePart)> split) const;

    template <class Cell>
    [[nodiscard]] SharedSource<Cell> own_source(Memory* memory) const {
        return std::static_pointer_cast<const Source<Cell>>(store_->open(memory));
    }

    ColumnStore::Shared store_;
    std::shared_ptr<const ArrowField> field_;
};

/// Cells in one array, which `source` keeps alive.
class OwnedStore final : public ColumnStore {
public:
    OwnedStore(LogicalType logical_type, std::shared_ptr<const Presence> source, std::optional<Validity> validity)
        : ColumnStore(std::move(logical_type), source->size()), source_(std::move(source)), validity_(validity) {}

    [[nodiscard]] std::shared_ptr<const Presence> open(Memory* /*memory*/) const override { return source_; }
    [[nodiscard]] std::optional<Validity> owned_validity() const override { return validity_; }

private:
    std::shared_ptr<const Presence> source_;
    std::optional<Validity> validity_;
};

inline AnyColumn AnyColumn::lying_in(Memory* memory) const {
    if (memory == arrow_memory() || !store_->owned_validity()) return *this;
    return AnyColumn(std::make_shared<OwnedStore>(type(), store_->open(memory), std::nullopt), field_);
}

/// A column that reads `source`, whose cell must be that of `type`.
template <class Cell>
AnyColumn column_of(SharedSource<Cell> source, const LogicalType& type, std::optional<Validity> owned = std::nullopt) {
    if (type.cell() != cell_kind<Cell>) fail(ErrorCode::type_mismatch, "these cells are not those of ", type.name());
    return AnyColumn(std::make_shared<OwnedStore>(type.decoded(), std::move(source), owned));
}

/// A result of the evaluator, taken over without a copy, as a column of `type.decoded()`. Each value must fit that.
template <class Cell>
AnyColumn column_of(Column<Cell>&& result, const LogicalType& type) {
    const auto owner = std::make_shared<const Column<Cell>>(std::move(result));
    return column_of<Cell>(std::make_shared<ArraySource<Cell>>(owner->data(), owner->size(), Validity{}, owner), type,
                           Validity{});
}

template <class T>
AnyColumn column_of(NullableColumn<T>&& result, const LogicalType& type) {
    using Cell = CellOf<T>;
    const auto owner = std::make_shared<const NullableColumn<T>>(std::move(result));
    const Validity validity{owner->validity().data(), 0};
    const Cell* cells = Access::inside(*owner).values.data();
    return column_of<Cell>(std::make_shared<ArraySource<Cell>>(cells, owner->size(), validity, owner), type, validity);
}

/// `size` nulls of any type that has a cell.
inline AnyColumn null_column(std::size_t size, const LogicalType& type = LogicalType::null()) {
    return visit_cell(
        type, [&]<class Cell>(Cell) { return column_of<Cell>(std::make_shared<NullSource<Cell>>(size), type); });
}

template <class Cell>
SharedSource<Cell> AnyColumn::source(Memory* memory) const {
    static_assert(cell_kind<Cell> != CellKind::none, "a run-time column is read as one of the six cell types");
    const CellKind own = type().cell();
    if (type().kind == TypeKind::null) return std::make_shared<NullSource<Cell>>(size());
    if (own == cell_kind<Cell>) return own_source<Cell>(memory);
    if constexpr (std::same_as<Cell, double> || std::same_as<Cell, Int128>) {
        const auto widen = [](auto integer) {
            if constexpr (std::same_as<Cell, double>) {
                return static_cast<double>(integer);
            } else {
                return Int128::of(integer);
            }
        };
        if (own == CellKind::uint64) return convert_source<Cell>(own_source<std::uint64_t>(memory), widen);
        if (type().is_integer()) return convert_source<Cell>(own_source<std::int64_t>(memory), widen);
    }
    if constexpr (std::same_as<Cell, double>) {
        if (own == CellKind::decimal) {
            return convert_source<Cell>(own_source<Int128>(memory), DecimalToDouble(type().scale));
        }
    }
    fail(own == CellKind::none ? ErrorCode::unsupported : ErrorCode::type_mismatch, "values of type ", type().name(),
         " cannot be used here");
}

inline std::vector<AnyColumn> AnyColumn::sort_keys(Memory* memory) const {
    if (ColumnStore::Shared ranks = store_->ranks(memory)) return {AnyColumn(std::move(ranks))};
    if (type().cell() != CellKind::decimal) return {*this};

    const SharedSource<Int128> digits = own_source<Int128>(memory);
    bool narrow = true;
    for_each_cell(*digits,
                  [&](std::size_t, Int128 value, bool valid) { narrow &= !valid || value.fits<std::int64_t>(); });
    const auto word = [&](auto pick, const LogicalType& word_type) {
        using Half = decltype(pick(Int128{}));
        return column_of<Half>(convert_source<Half>(digits, pick), word_type);
    };
    if (narrow) return {word([](Int128 d) { return static_cast<std::int64_t>(d.low); }, LogicalType::integer())};
    return {word([](Int128 d) { return d.signed_high(); }, LogicalType::integer()),
            word([](Int128 d) { return d.low; }, LogicalType::unsigned_integer())};
}

inline AnyColumn AnyColumn::copy_cells(Rows picks, Validity picked, Memory* memory,
                                       FunctionRef<void(TakePart)> split) const {
    if (size() == 0 || type().kind == TypeKind::null) return null_column(picks.count, type());
    return visit_cell(type(), [&]<class Cell>(Cell) {
        const SharedSource<Cell> values = own_source<Cell>(memory);
        Buffer<Cell> cells(picks.count, memory);
        const bool nullable = Text<Cell> || values->nullable() || picked.bits != nullptr;
        Buffer<std::uint8_t> validity = all_valid(nullable ? picks.count : 0, memory);
        split([&](std::size_t first, std::size_t count) {
            const Rows rows = picks.part(first, count);
            values->read(rows, cells.data() + first);
            if (values->nullable()) clear_null_bits(*values, rows, validity.data() + first / 8);
        });
        if constexpr (!Text<Cell>) {
            if (!nullable) return column_of(make_column(std::move(cells)), type());
        }
        if (picked.bits != nullptr) {
            for (std::size_t byte = 0; byte < validity.size(); ++byte) validity[byte] &= picked.bits[byte];
            if constexpr (Text<Cell>) {
                for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = picked[i] ? cells[i] : Cell{};
            }
        }
        return column_of(make_nullable<Cell>(std::move(cells), std::move(validity)), type());
    });
}

}  // namespace mullion::detail
