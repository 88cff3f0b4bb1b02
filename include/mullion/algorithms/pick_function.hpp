// Runs the functions that find a row and return its value: `lag`, `lead`, and `first_value` and its kin.
#pragma once

#include <mullion/algorithms/no_row.hpp>
#include <mullion/algorithms/stepped_picks.hpp>
#include <mullion/sweep/function.hpp>

#include <cstdint>
#include <utility>

namespace mullion::detail {

/// A `Chooser` has `reach()`, `algorithm()`, `carry(payload)` and `prepare(slab, candidates)`. The candidates are the
/// rows with a value if nulls are ignored, and otherwise all. `prepare` gives a function of `(worker, block, picks)`
/// that writes, for each row of the block, a rank among the candidates, `no_row` or `outside_row`. One that can
/// take the one pass has `step(steps, picking)`, and says how many `kept_cells()` a partition needs, or 0.
template <class Cell, class Chooser>
class PickFunction final : public FunctionOf<Cell> {
public:
    /// `fallback` may be null.
    PickFunction(const CallSettings& settings, Chooser chooser, const Source<Cell>& source,
                 const Source<Cell>* fallback = nullptr)
        : FunctionOf<Cell>(chooser.reach()),
          chooser_(std::move(chooser)),
          ignore_nulls_(settings.ignore_nulls),
          source_(source),
          fallback_(fallback) {
        this->carry(source);
        chooser_.carry(this->payload);
        if constexpr (can_step) this->state_bytes = chooser_.kept_cells() * sizeof(KeptCell<Cell>);
    }

    void evaluate(Slab& slab) override {
        const Selection valued = slab.select({&source_});
        const Selection all(slab.size());
        const Selection& candidates = ignore_nulls_ ? valued : all;
        const Loaded<Cell> loaded = slab.load(source_, candidates);
        const auto choose = chooser_.prepare(slab, candidates);
        this->output.fill(slab, [&](Context& worker, Interval block, Cell* out, std::uint8_t* valid) {
            Buffer<Row> room(block.size(), worker.scratch());
            Row* picks = room.data();
            choose(worker, block, picks);
            if (!ignore_nulls_ && !valued.all()) drop_nulls(valued, picks, block.size());
            const Cell* cells = loaded.cells;
            for (std::size_t i = 0, count = block.size(); i < count; ++i) {
                const bool found = picks[i] < outside_row;
                out[i] = found ? cells[picks[i]] : Cell();
                if (!found) valid[i] = 0;
            }
            if (fallback_ != nullptr) fill_defaults(slab, block, picks, out, valid, worker.scratch());
        });
    }

    void step([[maybe_unused]] const Steps& steps) override {
        if constexpr (can_step) {
            const Selection valued = steps.slab.select({&source_});
            const Loaded<Cell> loaded = steps.slab.load(source_);
            this->output.fill(steps.slab, [&](Context& worker, Interval block, Cell* out, std::uint8_t* valid) {
                chooser_.step(steps, Picking<Cell>{loaded.cells, Selected(valued), ignore_nulls_, out, valid});
                Buffer<Row> picks = flag_picks(valid, block.size(), fallback_ != nullptr, worker.scratch());
                for_each_null(valid, block.size(), [out](std::size_t i) { out[i] = Cell(); });
                if (fallback_ != nullptr) fill_defaults(steps.slab, block, picks.data(), out, valid, worker.scratch());
            });
        }
    }

    [[nodiscard]] std::string_view algorithm() const override { return chooser_.algorithm(); }

private:
    static constexpr bool can_step = requires { &Chooser::kept_cells; };

    /// Replaces with `no_row` each pick of a row that is not `valued`.
    static void drop_nulls(const Selection& valued, Row* picks, std::size_t count) {
        const std::uint8_t* flags = valued.flags();
        for (std::size_t i = 0; i < count; ++i) {
            if (picks[i] < outside_row) picks[i] |= (flags[picks[i]] & 1U) - 1U;
        }
    }

    /// Writes the default in the rows of `block` that pick `outside_row`. It overwrites `picks`.
    void fill_defaults(const Slab& slab, Interval block, Row* picks, Cell* out, std::uint8_t* valid,
                       Memory* memory) const {
        std::size_t count = 0;
        for (std::size_t i = 0; i < block.size(); ++i) {
            if (picks[i] == outside_row) picks[count++] = static_cast<Row>(block.first + i);
        }
        Buffer<Cell> cells(count, memory);
        Buffer<std::uint8_t> present(count, memory);
        slab.fetch(*fallback_, {picks, count}, cells.data(), present.data());
        for (std::size_t i = 0; i < count; ++i) {
            valid[picks[i] - block.first] = present[i];
            out[picks[i] - block.first] = present[i] != 0 ? cells[i] : Cell();
        }
    }

    Chooser chooser_;
    bool ignore_nulls_;
    const Source<Cell>& source_;
    const Source<Cell>* fallback_;
};

}  // namespace mullion::detail
