// Fills the gaps in a series with straight lines.
#pragma once

#include <mullion/call/call.hpp>
#include <mullion/functions/exact.hpp>
#include <mullion/sweep/function.hpp>
#include <mullion/sweep/key_distance.hpp>

#include <cmath>
#include <optional>

namespace mullion {

namespace detail {

template <class Cell>
class InterpolateFunction final : public FunctionOf<double> {
public:
    /// Linear in the one order key if its arithmetic is given, and otherwise in the rows' positions.
    InterpolateFunction(std::optional<Arithmetic> by_key, const Source<Cell>& source)
        : FunctionOf(FrameRule::whole_partition()), by_key_(by_key), source_(source) {
        this->carry(source);
        this->payload.order_values = by_key.has_value();
    }

    void evaluate(Slab& slab) override {
        const Selection known = slab.select({&source_});
        const Loaded<Cell> values = slab.load(source_, known);
        const Buffer<Row> positions = known.positions(slab.context);
        const KeyDistance distance(slab, by_key_);
        const auto value_at = [&](std::size_t row, Interval partition) -> std::optional<double> {
            const Row next = known.rank(row);
            if (known.has(row)) return static_cast<double>(values.cells[next]);
            if (next == 0 || positions[next - 1] < partition.first || positions[next] >= partition.last)
                return std::nullopt;
            const Row before = positions[next - 1];
            if (!distance.has_key(before) || !distance.has_key(positions[next])) return std::nullopt;
            const double fraction = distance.share(before, row, positions[next]);
            const auto low = static_cast<double>(values.cells[next - 1]);
            const auto high = static_cast<double>(values.cells[next]);
            if (fraction == 0 || fraction == 1) return fraction == 0 ? low : high;
            const double found =
                std::isfinite(high - low) ? low + (high - low) * fraction : low * (1 - fraction) + high * fraction;
            return settled_between(values.cells[next - 1], values.cells[next], fraction, found);
        };
        output.fill(slab, [&](Context&, Interval block, double* out, std::uint8_t* valid) {
            slab.for_each_partition(block, [&](Interval partition, Interval part) {
                for (std::size_t row = part.first; row < part.last; ++row) {
                    const std::optional<double> value = value_at(row, partition);
                    *out++ = value.value_or(0);
                    *valid++ = value ? 1 : 0;
                }
            });
        });
    }

    [[nodiscard]] std::string_view algorithm() const override { return "nearest values"; }

private:
    std::optional<Arithmetic> by_key_;
    const Source<Cell>& source_;
};

struct InterpolateKind : Kind {
    using Result = double;
    static constexpr Family family = Family::series;
    static constexpr std::string_view name = "interpolate";

    template <class Value>
    using Cell = ExactCell<Value>;

    template <class OrderKeys>
    static constexpr void check_order() {
        static_assert(
            Measurable<typename SoleKey<OrderKeys>::Type> || std::same_as<OrderKeys, std::tuple<OrderKey<InputOrder>>>,
            "interpolate() needs exactly one order key: a numeric or time column, or input_order");
    }

    template <class OrderValue, class Number>
    static InterpolateFunction<Number> make(const CallSettings& /*settings*/, const Source<Number>& source) {
        if constexpr (Measurable<OrderValue>) {
            return {arithmetic_of<OrderValue>, source};
        } else {
            return {std::nullopt, source};
        }
    }
};

}  // namespace detail

/// The column as `double`, with each null filled linearly in the order key between the nearest values on both sides,
/// and left null if there are not two. Rows with a null key take no part. O(1) a row.
template <class C>
[[nodiscard]] auto interpolate(C&& column) {
    if constexpr (std::is_arithmetic_v<detail::ValueOf<C>>) {
        return detail::make_call(detail::InterpolateKind(), std::forward<C>(column));
    } else {
        static_assert(detail::never<C>, "interpolate() needs a numeric column");
        return detail::refused_call();
    }
}

}  // namespace mullion
