// The factories of the ranking, offset, value and series functions.
#pragma once

#include <mullion/functions/ewma.hpp>
#include <mullion/functions/interpolate.hpp>
#include <mullion/functions/offset.hpp>
#include <mullion/functions/ranking.hpp>
#include <mullion/functions/session.hpp>
#include <mullion/functions/value.hpp>
#include <mullion/sql/functions/make_aggregate.hpp>
#include <mullion/sql/run/open_call.hpp>
#include <mullion/sql/scalar/row_numbers.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

namespace mullion::detail::sql {

template <class R>
void make_ranking(OpenCall& open) {
    if constexpr (std::default_initializable<R>) {
        open.use<RankingFunction<R>>(R());
    } else {
        open.use<RankingFunction<R>>(R(open.call.n));
    }
}

/// Row numbers that are null where the call's first column is.
inline const Source<std::int64_t>& numbers_of_values(OpenCall& open) {
    return open.keeper.make<RowNumbers>(open.column().size(), open.column().presence(open.memory()));
}

MULLION_COLD inline void use_offset(OpenCall& open, bool leads) {
    if (!open.type.is_plain()) {
        return open.use_then<OffsetFunction<std::int64_t>>(picking(open), open.settings, open.call.n, leads,
                                                           numbers_of_values(open), nullptr);
    }
    visit_cell(open.type, [&]<class Cell>(Cell) {
        const Source<Cell>* fallback = open.call.columns.size() > 1 ? &open.source<Cell>(1) : nullptr;
        open.use<OffsetFunction<Cell>>(open.settings, open.call.n, leads, open.source<Cell>(), fallback);
    });
}

template <bool Leads>
void make_offset(OpenCall& open) {
    use_offset(open, Leads);
}

/// Present where both are. `values` may be null.
class Filtered final : public Presence {
public:
    Filtered(const Presence* values, const Presence& filter) : values_(values), filter_(filter) {}

    [[nodiscard]] std::size_t size() const override { return filter_.size(); }
    [[nodiscard]] bool nullable() const override { return true; }

    void clear_nulls(Rows rows, std::uint8_t* mask) const override {
        filter_.clear_nulls(rows, mask);
        if (values_ != nullptr) values_->clear_nulls(rows, mask);
    }

private:
    const Presence* values_;
    const Presence& filter_;
};

/// Row `n` of the frame, or with no `n` its last.
MULLION_COLD inline void use_value(OpenCall& open, std::optional<std::int64_t> n) {
    if (open.settings.filter != nullptr) {  // The rows that a FILTER drops are skipped as nulls would be.
        const Presence* values = open.call.ignore_nulls ? &numbers_of_values(open) : nullptr;
        const auto& rows = open.keeper.make<RowNumbers>(open.column().size(),
                                                        std::make_shared<Filtered>(values, *open.settings.filter));
        open.settings.ignore_nulls = true;
        return open.use_then<ValueFunction<std::int64_t>>(picking(open), open.settings, n, rows);
    }
    const CellKind cell = open.type.is_plain() ? open.type.cell() : CellKind::none;
    if (cell == CellKind::int64)
        return open.use<ValueFunction<std::int64_t>>(open.settings, n, open.source<std::int64_t>());
    if (cell == CellKind::float64) return open.use<ValueFunction<double>>(open.settings, n, open.source<double>());
    open.use_then<ValueFunction<std::int64_t>>(picking(open), open.settings, n, numbers_of_values(open));
}

template <bool Last>
void make_value(OpenCall& open) {
    use_value(open, Last ? std::nullopt : std::optional{open.call.n});
}

inline Ageing ageing_of(const OpenCall& open) {
    const WindowCall& call = open.call;
    if (!call.measures_key) return Ageing::by_alpha("ewma", call.parameter, false);
    return Ageing::by_half_life("ewma", call.parameter, open.settings.frame.arithmetic, false);
}

inline void make_ewma(OpenCall& open) {
    open.use<EwmFunction<WeightedMean>>(open.settings, ageing_of(open), WeightedMean(), open.source<double>());
}

inline void make_interpolate(OpenCall& open) {
    open.use<InterpolateFunction<double>>(open.settings.frame.arithmetic, open.source<double>());
}

inline void make_session(OpenCall& open) {
    open.use<SessionFunction>(open.settings.frame.start, open.settings.frame.arithmetic);
}

}  // namespace mullion::detail::sql
