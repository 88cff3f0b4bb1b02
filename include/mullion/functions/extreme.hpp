// The least and greatest values, in the order that sorting uses. Each is null for an empty frame and costs O(1) a row.
#pragma once

#include <mullion/algorithms/doubles.hpp>
#include <mullion/column/ordinal.hpp>
#include <mullion/functions/aggregate.hpp>

#include <algorithm>
#include <array>
#include <optional>

namespace mullion {

namespace detail {

template <class Cell, bool Greatest>
struct Extreme {
    using State = Cell;

    static State lift(Cell x) { return x; }
    // NOLINTNEXTLINE(performance-unnecessary-value-param): nearly every cell fits a register
    static State combine(State a, State b) { return (Greatest ? comes_before(a, b) : comes_before(b, a)) ? b : a; }
    static Cell finish(State state) { return state; }
};

/// With NaN dealt with by a branch that is rarely taken, the rest is one instruction.
template <std::floating_point Cell, bool Greatest>
    requires can_test_nan<Cell>
struct Extreme<Cell, Greatest> {
    using State = Cell;
    static constexpr bool commutes = true;

    static State lift(Cell x) { return x; }
    static Cell finish(State state) { return state; }

    static State combine(State a, State b) {
        if (std::isunordered(a, b)) [[unlikely]]
            return std::isnan(a) == Greatest ? a : b;
        return OfNumbers::combine(a, b);
    }

    /// See `SlidesSteadily`. One look for NaN spares three at each row.
    static MULLION_NOINLINE bool slide(const Cell* cells, std::size_t width, std::size_t count, Cell* out,
                                       Memory* memory) {
        const std::size_t size = count + width - 1;
        if (count < 64 || has_nan(cells, size)) return false;
        Buffer<Cell> room(2 * std::min(width, count), memory);
        detail::slide_fixed_frames(
            OfNumbers(), [=](std::size_t i) { return cells[i]; }, width, count, room.data(),
            [=](std::size_t i, Cell extreme) { out[i] = extreme; });
        return true;
    }

private:
    struct OfNumbers {
        using State = Cell;
        static constexpr bool commutes = true;

        static State combine(State a, State b) { return Greatest ? (a > b ? a : b) : (a < b ? a : b); }
    };
};

template <class Cell>
struct MaybeCell {
    Cell cell;
    bool valid;
};

/// A column whose nulls are values like any other.
template <class Cell>
class NullsAsValues : public Source<MaybeCell<Cell>> {
public:
    explicit NullsAsValues(const Source<Cell>& source) : source_(source) {}

    [[nodiscard]] std::size_t size() const final { return source_.size(); }
    [[nodiscard]] bool nullable() const final { return false; }
    void clear_nulls(Rows /*rows*/, std::uint8_t* /*mask*/) const final {}

    void read(Rows rows, MaybeCell<Cell>* out) const final {
        Uninitialised<Cell, batch_rows> room;
        std::array<std::uint8_t, batch_rows> valid;
        for (std::size_t at = 0; at < rows.count; at += batch_rows) {
            const Rows batch = rows.part(at, batch_rows);
            const Cell* cells = source_.view(batch, room.data());
            source_.mark_values(batch, valid.data());
            for (std::size_t i = 0; i < batch.count; ++i)
                out[at + i] = {valid[i] != 0 ? cells[i] : Cell(), valid[i] != 0};
        }
    }

protected:
    ~NullsAsValues() = default;

private:
    const Source<Cell>& source_;
};

template <class Cell, class KeyCell, bool Greatest>
struct ExtremeBy {
    struct State {
        MaybeCell<Cell> value;
        KeyCell key;
    };

    // NOLINTNEXTLINE(performance-unnecessary-value-param): nearly every cell fits a register
    static State lift(MaybeCell<Cell> value, KeyCell key) { return {value, key}; }
    static State combine(const State& a, const State& b) {
        return (Greatest ? comes_before(b.key, a.key) : comes_before(a.key, b.key)) ? a : b;
    }
    static std::optional<Cell> finish(const State& s) {
        return s.value.valid ? std::optional(s.value.cell) : std::nullopt;
    }
};

/// `max_by` if `Greatest`, and `min_by` if not.
template <class Cell, class KeyCell, bool Greatest>
class ExtremeByFunction final : NullsAsValues<Cell>,
                                public AggregateFunction<ExtremeBy<Cell, KeyCell, Greatest>, MaybeCell<Cell>, KeyCell> {
public:
    ExtremeByFunction(const CallSettings& settings, const Source<Cell>& values, const Source<KeyCell>& keys)
        : NullsAsValues<Cell>(values),
          ExtremeByFunction::AggregateFunction(settings, {}, static_cast<NullsAsValues<Cell>&>(*this), keys) {}
};

template <class T, class By, bool Greatest>
struct ExtremeByKind : Kind {
    static_assert(Ordered<By>, "max_by() and min_by() need a key of an ordered type: give it an operator<=>");

    using Result = T;
    static constexpr Family family = Family::aggregate;
    static constexpr std::string_view name = Greatest ? "max_by" : "min_by";
    static constexpr bool reads_first_by_row = true;

    template <class OrderValue>
    static auto make(const CallSettings& settings, const Source<CellOf<T>>& values, const Source<CellOf<By>>& keys) {
        return ExtremeByFunction<CellOf<T>, CellOf<By>, Greatest>(settings, values, keys);
    }
};

template <bool Greatest, class C>
auto extreme_call(C&& column) {
    using T = ValueOf<C>;
    if constexpr (Ordered<T>) {
        return detail::make_call(
            AggregateKind<Extreme<CellOf<T>, Greatest>, T, CellOf, T>{{}, Greatest ? "max" : "min", {}},
            std::forward<C>(column));
    } else {
        static_assert(never<C>, "min() and max() need an ordered type: give it an operator<=>");
        return detail::refused_call();
    }
}

}  // namespace detail

/// The least value that is not null. NaN is above every number.
template <class C>
[[nodiscard]] auto min(C&& column) {
    return detail::extreme_call<false>(std::forward<C>(column));
}

/// The greatest value that is not null. NaN is above every number.
template <class C>
[[nodiscard]] auto max(C&& column) {
    return detail::extreme_call<true>(std::forward<C>(column));
}

/// `value`, which may be null, in the row with the least `key`; of tied rows, the last. Null keys are skipped.
template <class V, class K>
[[nodiscard]] auto min_by(V&& value, K&& key) {
    return detail::make_call(detail::ExtremeByKind<detail::ValueOf<V>, detail::ValueOf<K>, false>(),
                             std::forward<V>(value), std::forward<K>(key));
}

/// `value`, which may be null, in the row with the greatest `key`; of tied rows, the last. Null keys are skipped.
template <class V, class K>
[[nodiscard]] auto max_by(V&& value, K&& key) {
    return detail::make_call(detail::ExtremeByKind<detail::ValueOf<V>, detail::ValueOf<K>, true>(),
                             std::forward<V>(value), std::forward<K>(key));
}

}  // namespace mullion
