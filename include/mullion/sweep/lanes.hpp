// The columns that ride through the sort, each in a lane: an array with a cell for each place.
#pragma once

#include <mullion/keys/key_encoder.hpp>
#include <mullion/sort/move_cells.hpp>
#include <mullion/sort/sorted.hpp>
#include <mullion/sweep/function.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>

namespace mullion::detail {

/// A window's first order key, as ordinals that rise in window order.
class RisingOrdinals final : public Source<Ordinal> {
public:
    explicit RisingOrdinals(KeyList order) : key_(order.empty() ? nullptr : order.front()) {}

    [[nodiscard]] std::size_t size() const override { return key_->presence.size(); }
    [[nodiscard]] bool nullable() const override { return false; }
    void clear_nulls(Rows /*rows*/, std::uint8_t* /*mask*/) const override {}

    void read(Rows rows, Ordinal* out) const override {
        for (std::size_t i = 0; i < rows.count; i += batch_rows)
            key_->read(rows.part(i, batch_rows), out + i, key_->direction.descending ? highest_ordinal : 0);
    }

private:
    const Key* key_;
};

/// Fresh memory costs as much as a pass over it, so a lane borrows the output of a function that runs no earlier than
/// its last reader. `Slab::Writing` keeps that function from reading what it has overwritten.
class Lanes {
public:
    static constexpr std::size_t nobody = ~std::size_t{0};

    struct Lane {
        Input input;
        std::size_t last_reader;
        std::byte* cells = nullptr;  ///< Null where there are no tiles.
        std::size_t lender = nobody;
        std::optional<KeyDecoder> decoder = {};  ///< For a lane that holds sort words in place of the order values.
        CellRoom room = {};
    };

    /// Lists what `functions` read. No lane has cells yet.
    MULLION_NOINLINE Lanes(Context& context, WindowKeys keys, Functions functions, bool sort_leaves_peers)
        : order_values(keys.order),
          peers_by_values(sort_leaves_peers && keys.order.size() == 1 && keys.order[0]->has_ordinals),
          functions_(functions),
          lanes_(context.scratch()),
          lent_(context.scratch()) {
        std::size_t most = 2;
        for (const Function* function : functions) most += function->payload.inputs().size();
        lanes_.reserve(most);
        for (std::size_t step = 0; step < functions.size(); ++step) {
            const Payload& payload = functions[step]->payload;
            for (const Input& input : payload.inputs()) add(input, step);
            if (keys.order.empty() || !(payload.order_values || (payload.peers && peers_by_values))) continue;
            add(Input::cells_of(order_values), step);
            if (keys.order[0]->presence.nullable()) add(Input::flags_of(keys.order[0]->presence), step);
        }
    }

    const RisingOrdinals order_values;
    /// Whether peers are told by the order values, since the sort has not marked them.
    const bool peers_by_values;

    [[nodiscard]] MULLION_NOINLINE const Lane* find(const Input& input) const {
        for (const Lane& lane : lanes_) {
            if (lane.input.same_as(input)) return &lane;
        }
        return nullptr;
    }

    /// The frame of one of the next few functions after number `step`, if it has the same edges as `frame`.
    [[nodiscard]] const FrameRule* same_frame_after(std::size_t step, const FrameRule& frame) const {
        for (std::size_t later = step + 1; later < std::min(functions_.size(), step + 16); ++later) {
            if (functions_[later]->reach.same_edges(frame)) return &functions_[later]->reach;
        }
        return nullptr;
    }

    /// Gives each lane the output that it may borrow. The outputs are open, and go by places.
    MULLION_COLD void borrow_outputs() {
        lent_ = Buffer<std::uint8_t>(functions_.size(), 0, lent_.memory());
        for (Lane& lane : lanes_) {
            if (lane.input.column != &order_values) borrow(lane);
        }
        if (Lane* lane = order_lane()) borrow(*lane);
    }

    /// Memory for the first sort word, or null. `decoder` gives the order values from it, if anything does.
    MULLION_COLD std::byte* room_for_words(const std::optional<KeyDecoder>& decoder) {
        if (Lane* lane = order_lane(); lane != nullptr && decoder) {
            lane->decoder = decoder;
            return lane->cells;
        }
        Lane words{{nullptr, {}, sizeof(Word), nullptr, nullptr}, 0};
        borrow(words);
        return words.cells;
    }

    /// Whether the sweep reads the first sort word.
    [[nodiscard]] bool reads_words() { return order_lane() != nullptr && order_lane()->decoder; }

    /// Puts the columns in their lanes, all of one tile at a time. `words` is the lane of the first sort word.
    MULLION_COLD void fill(Context& context, const Tiles& tiles, std::byte* words) {
        for (Lane& lane : lanes_) {
            if (lane.decoder) lane.cells = words;
            if (lane.cells != nullptr) continue;
            lane.room = CellRoom(tiles.origins.size() * lane.input.bytes(), context.scratch());
            lane.cells = lane.room.data();
        }
        context.for_each_share(lanes_.empty() ? 0 : tiles.count(), tiles.origins.size(),
                               [&](Context& worker, Interval share) {
                                   for (std::size_t index = share.first; index < share.last; ++index) {
                                       for (const Lane& lane : lanes_) {
                                           if (!lane.decoder) fill(worker, lane, tiles, tiles.tile(index));
                                       }
                                   }
                               });
    }

    /// Adds the first lanes and outputs of 8-byte cells to `upcoming`, as far as it has room.
    MULLION_COLD void announce(Upcoming& upcoming) const {
        const auto add = [&](const std::byte* cells) {
            for (const std::byte*& known : upcoming) {
                if (known == nullptr) known = cells;
                if (known == cells) return;
            }
        };
        for (const Lane& lane : lanes_)
            add(lane.input.cell_size == sizeof(Word) && !lane.decoder ? lane.cells : nullptr);
        for (std::size_t step = 0; step < functions_.size(); ++step)
            add(lent_[step] == 0 ? functions_[step]->any_output().lane(sizeof(Word)) : nullptr);
    }

private:
    /// A result has become a column, and learnt whether it has nulls, only since `input` was noted.
    MULLION_NOINLINE void add(Input input, std::size_t step) {
        if (input.column->is_held() || (input.cell_size == 0 && !input.column->nullable())) return;
        if (input.cell_size > 0) input.array = input.column->array();
        if (const Lane* known = find(input)) {
            lanes_[static_cast<std::size_t>(known - lanes_.data())].last_reader = step;
            return;
        }
        lanes_.push_back(Lane{input, step});
    }

    [[nodiscard]] Lane* order_lane() {
        for (Lane& lane : lanes_) {
            if (lane.input.column == &order_values) return &lane;
        }
        return nullptr;
    }

    MULLION_COLD void borrow(Lane& lane) {
        for (std::size_t step = lane.last_reader; step < functions_.size() && lane.cells == nullptr; ++step) {
            lane.cells = lent_[step] == 0 ? functions_[step]->any_output().lane(lane.input.bytes()) : nullptr;
            if (lane.cells != nullptr) lent_[lane.lender = step] = 1;
        }
    }

    static MULLION_NOINLINE void fill(Context& worker, const Lane& lane, const Tiles& tiles, Interval tile) {
        const std::size_t bytes = lane.input.bytes();
        const auto* array = static_cast<const std::byte*>(lane.input.array);
        CellRoom room(array == nullptr ? tile.size() * bytes : 0, worker.scratch());
        if (array == nullptr) lane.input.read(*lane.input.column, Rows::run(tile.first, tile.size()), room.data());
        const std::byte* cells = array != nullptr ? array + tile.first * bytes : room.data();
        std::byte* out = lane.cells + tile.first * bytes;
        gather_cells(bytes, cells, &tiles.origins[tile.first], tile.size(), out,
                     array != nullptr ? cells + tile.size() * bytes : out);
    }

    Functions functions_;
    Buffer<Lane> lanes_;
    Buffer<std::uint8_t> lent_;  ///< For each function, whether its output is a lane.
};

}  // namespace mullion::detail
