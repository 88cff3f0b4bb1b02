// Runs a call that sees only its own row, in whatever order the rows of its pass are.
#pragma once

#include <mullion/core/pack.hpp>
#include <mullion/sweep/function.hpp>

#include <array>
#include <optional>
#include <type_traits>
#include <utility>

namespace mullion::detail {

/// The cell in which a result waits: itself if that is cheap, and otherwise an `optional` that owns it.
template <class T>
using OwnCell = std::conditional_t<Plain<T> || std::same_as<T, std::string_view>, T, std::optional<T>>;

/// A column whose cells are shown to a rule as values of type `Value`.
template <class Value, class Cell>
struct Shown {
    const Source<Cell>& source;

    /// A value of another type is made for one row at a time: a `vector` for a view of a list, say.
    class Pointer {
        static constexpr bool converts = !std::same_as<const Value&, decltype(from_cell(std::declval<Cell>()))>;

    public:
        MULLION_INLINE Pointer(const Cell& cell, bool valid) {
            if constexpr (converts) {
                if (valid) value_.emplace(static_cast<Value>(from_cell(cell)));
            } else {
                if (valid) value_ = std::addressof(from_cell(cell));
            }
        }

        [[nodiscard]] MULLION_INLINE const Value* get() const { return value_ ? std::addressof(*value_) : nullptr; }

    private:
        std::conditional_t<converts, std::optional<Value>, const Value*> value_ = {};
    };
};

/// `Rule` is a `ScalarRule`, and each of `Operands` a `Shown`.
template <class Rule, class... Operands>
class ScalarFunction final : public FunctionOf<OwnCell<typename Rule::Out>> {
    using Cell = OwnCell<typename Rule::Out>;
    static constexpr bool selects_numbers =
        Rule::selects && std::is_arithmetic_v<Cell> &&
        std::same_as<void(Operands...), void(Shown<bool, bool>, Shown<Cell, Cell>, Shown<Cell, Cell>)>;

public:
    explicit ScalarFunction(Rule rule, Operands... operands)
        : FunctionOf<Cell>(FrameRule::rows({BoundKind::current_row}, {BoundKind::current_row})),
          rule_(rule),
          operands_{{operands}...} {
        (this->carry(operands.source), ...);
    }

    void evaluate(Slab& slab) override { evaluate(slab, std::index_sequence_for<Operands...>()); }

    [[nodiscard]] std::string_view algorithm() const override { return "each row alone"; }

private:
    template <std::size_t... Index>
    void evaluate(Slab& slab, std::index_sequence<Index...> /*indices*/) {
        const std::array<Flags, sizeof...(Index)> flags{slab.flags(detail::item<Index>(operands_).source)...};
        const Pack<decltype(slab.load(std::declval<Operands>().source))...> loaded{
            {slab.load(detail::item<Index>(operands_).source)}...};
        this->output.fill(slab, [&](Context&, Interval block, Cell* out, std::uint8_t* valid) {
            if constexpr (!std::is_void_v<typename Rule::Total>) {
                compute_all(block.size(), out, (detail::item<Index>(loaded).cells + block.first)...);
                for (const Flags& own : flags) own.clear_nulls(block, valid);
                for_each_null(valid, block.size(), [out](std::size_t i) { out[i] = Cell(); });
            } else if constexpr (selects_numbers) {
                select(block, out, valid, flags[Index].bytes..., detail::item<Index>(loaded).cells...);
            } else {
                for (std::size_t row = block.first; row < block.last; ++row, ++out, ++valid) {
                    auto result =
                        rule_(typename Operands::Pointer(detail::item<Index>(loaded).cells[row], flags[Index].has(row))
                                  .get()...);
                    if (!result) {
                        *out = Cell();
                        *valid = 0;
                    } else if constexpr (Optional<Cell>) {
                        out->emplace(std::move(*result));
                    } else {
                        *out = *result;
                    }
                }
            }
        });
    }

    static void compute_all(std::size_t count, Cell* out, const auto*... cells) {
        detail::vectorised(count, [=](std::size_t i) { out[i] = typename Rule::Total()(cells[i]...); });
    }

    /// It has no jump that depends on the condition, which would be guessed wrong in every other row.
    static void select(Interval block, Cell* out, std::uint8_t* valid, const std::uint8_t* known,
                       const std::uint8_t* has_then, const std::uint8_t* has_other, const bool* condition,
                       const Cell* then, const Cell* other) {
        const std::array<const Cell*, 2> arms{other, then};
        for (std::size_t row = block.first, i = 0; row < block.last; ++row, ++i) {
            const auto flag = [row](const std::uint8_t* flags) { return flags != nullptr ? unsigned{flags[row]} : 1U; };
            const unsigned taken = flag(known) & unsigned{condition[row]};
            out[i] = arms[taken][row];
            valid[i] = static_cast<std::uint8_t>((taken & flag(has_then)) | (~taken & flag(has_other)));
        }
        for_each_null(valid, block.size(), [out](std::size_t i) { out[i] = Cell(); });
    }

    Rule rule_;
    Pack<Operands...> operands_;
};

}  // namespace mullion::detail
