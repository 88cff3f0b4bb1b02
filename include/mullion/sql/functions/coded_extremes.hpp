// Finds the row with the least or the greatest key of a frame, for a key of any type, without sorting the keys.
#pragma once

#include <mullion/functions/extreme.hpp>
#include <mullion/sql/run/open_call.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace mullion::detail::sql {

/// Of tied rows it gives the last. One compiled copy serves both ends.
template <class Cell>
struct ExtremeRow {
    struct State {
        std::int64_t row;
        Cell key;
    };

    bool greatest;

    static State lift(std::int64_t row, Cell key) { return {row, key}; }
    [[nodiscard]] State combine(const State& a, const State& b) const {
        return (greatest ? comes_before(b.key, a.key) : comes_before(a.key, b.key)) ? a : b;
    }
    static std::int64_t finish(const State& state) { return state.row; }
};

/// `decode` turns the numbers of those rows into the call's result.
MULLION_COLD inline void use_extreme_row(OpenCall& open, const AnyColumn& key, bool greatest,
                                         const OpenCall::Decode& decode) {
    const auto of = [&]<class Cell>(const SharedSource<Cell>& keys) {
        open.use_then<AggregateFunction<ExtremeRow<Cell>, std::int64_t, Cell>>(
            decode, open.settings, ExtremeRow<Cell>{greatest}, open.keeper.make<RowNumbers>(key.size()),
            open.keeper.keep(keys));
    };
    const std::vector<AnyColumn> parts = key.sort_keys(open.memory());
    if (parts.size() > 1) return of(key.source<Int128>(open.memory()));
    const AnyColumn& only = parts.front();
    if (only.type().cell() == CellKind::text) return of(only.source<std::string_view>(open.memory()));
    of(coded(by_value(only, open.memory()), open.context).codes);
}

}  // namespace mullion::detail::sql
