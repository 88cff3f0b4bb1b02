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

struct Lane {
    static constexpr std::size_t nobody = ~std::size_t{0};

    Input input;
    std::size_t last_reader;
    std::byte* cells = nullptr;              ///< Null where there are no tiles.
    std::size_t lender = nobody;             ///< The function whose output the cells are.
    std::optional<KeyDecoder> decoder = {};  ///< For a lane that holds sort words in place of the order values.
    CellRoom room = {};
};

/// The lanes that some functions need, and whose memory each will have. Fresh memory costs as much as a pass over it,
/// so a lane borrows the output of a function that runs no earlier than its last reader. `Slab::Writing` keeps that
/// function from reading what it has overwritten.
class LanePlan {
public:
    /// `peers_marked` is whether the sort finds peers, and `decoder` gives the order values from its first word, if
    /// anything does.
    MULLION_NOINLINE LanePlan(Context& context, WindowKeys keys, const OpenOutputs& outputs, bool peers_marked,
                              const std::optional<KeyDecoder>& decoder = {})
        : order_values_(keys.order),
          peers_by_values_(!peers_marked && keys.order.size() == 1 && keys.order[0]->has_ordinals),
          functions_(outputs.functions),
          lanes_(context.scratch()),
          lent_(context.scratch()) {
        std::size_t most = 2;
        for (const Function* function : functions_) most += function->payload.inputs().size();
        lanes_.reserve(most);
        for (std::size_t step = 0; step < functions_.size(); ++step) {
            const Payload& payload = functions_[step]->payload;
            for (const Input& input : payload.inputs()) add(input, step);
            if (keys.order.empty() || !(payload.order_values || (payload.peers && peers_by_values_))) continue;
            add(Input::cells_of(order_values_), step);
            if (keys.order[0]->presence.nullable()) add(Input::flags_of(keys.order[0]->presence), step);
        }
        if (outputs.tiled) borrow_outputs(decoder);
    }

    /// Borrowed memory for the first sort word, or null.
    [[nodiscard]] std::byte* room_for_words() const { return room_for_words_; }

private:
    friend class Lanes;

    /// A result has become a column, and learnt whether it has nulls, only since `input` was noted.
    MULLION_NOINLINE void add(Input input, std::size_t step) {
        if (input.column->is_held() || (input.cell_size == 0 && !input.column->nullable())) return;
        if (input.cell_size > 0) input.array = input.column->array();
        for (Lane& known : lanes_) {
            if (!known.input.same_as(input)) continue;
            known.last_reader = step;
            return;
        }
        lanes_.push_back(Lane{input, step});
    }

    /// The arguments choose first, then the order values, and then the sort words unless they stand for those.
    MULLION_COLD void borrow_outputs(const std::optional<KeyDecoder>& decoder) {
        lent_ = Buffer<std::uint8_t>(functions_.size(), 0, lent_.memory());
        Lane* order = nullptr;
        for (Lane& lane : lanes_) {
            if (lane.input.column == &order_values_) {
                order = &lane;
            } else {
                borrow(lane);
            }
        }
        Lane words{{nullptr, {}, sizeof(Word), nullptr, nullptr}, 0};
        if (order != nullptr) {
            borrow(*order);
            order->decoder = decoder;
        }
        room_for_words_ = order != nullptr && decoder ? order->cells : borrow(words);
    }

    MULLION_COLD std::byte* borrow(Lane& lane) {
        for (std::size_t step = lane.last_reader; step < functions_.size() && lane.cells == nullptr; ++step) {
            lane.cells = lent_[step] == 0 ? functions_[step]->any_output().lane(lane.input.bytes()) : nullptr;
            if (lane.cells != nullptr) lent_[lane.lender = step] = 1;
        }
        return lane.cells;
    }

    RisingOrdinals order_values_;
    bool peers_by_values_;
    Functions functions_;
    Buffer<Lane> lanes_;
    Buffer<std::uint8_t> lent_;  ///< For each function, whether its output is a lane.
    std::byte* room_for_words_ = nullptr;
};

/// A plan's lanes, with the columns in them.
class Lanes {
public:
    /// `words` is the first sort word at each place, if the plan has a decoder.
    Lanes(Context& context, LanePlan& plan, const Tiles& tiles, std::byte* words = nullptr)
        : functions(plan.functions_),
          order_values(plan.order_values_),
          peers_by_values(plan.peers_by_values_),
          plan_(plan) {
        if (!tiles.empty()) fill(context, plan.lanes_, tiles, words);
    }

    const Functions functions;
    const RisingOrdinals& order_values;
    /// Whether peers are told by the order values, since the sort has not marked them.
    const bool peers_by_values;

    [[nodiscard]] MULLION_NOINLINE const Lane* find(const Input& input) const {
        for (const Lane& lane : plan_.lanes_) {
            if (lane.input.same_as(input)) return &lane;
        }
        return nullptr;
    }

    /// The frame of one of the next few functions after number `step`, if it has the same edges as `frame`.
    [[nodiscard]] const FrameRule* same_frame_after(std::size_t step, const FrameRule& frame) const {
        for (std::size_t later = step + 1; later < std::min(functions.size(), step + 16); ++later) {
            if (functions[later]->reach.same_edges(frame)) return &functions[later]->reach;
        }
        return nullptr;
    }

    /// Whether the sweep reads the first sort word.
    [[nodiscard]] bool reads_words() const {
        const Lane* lane = find(Input::cells_of(order_values));
        return lane != nullptr && lane->decoder;
    }

    /// Adds the first lanes and outputs of 8-byte cells to `upcoming`, as far as it has room.
    MULLION_COLD void announce(Upcoming& upcoming) const {
        const auto add = [&](const std::byte* cells) {
            for (const std::byte*& known : upcoming) {
                if (known == nullptr) known = cells;
                if (known == cells) return;
            }
        };
        for (const Lane& lane : plan_.lanes_)
            add(lane.input.cell_size == sizeof(Word) && !lane.decoder ? lane.cells : nullptr);
        for (std::size_t step = 0; step < functions.size(); ++step)
            add(plan_.lent_[step] == 0 ? functions[step]->any_output().lane(sizeof(Word)) : nullptr);
    }

private:
    /// It fills all lanes for one tile at a time.
    static MULLION_COLD void fill(Context& context, Buffer<Lane>& lanes, const Tiles& tiles, std::byte* words) {
        for (Lane& lane : lanes) {
            if (lane.decoder) lane.cells = words;
            if (lane.cells != nullptr) continue;
            lane.room = CellRoom(tiles.origins.size() * lane.input.bytes(), context.scratch());
            lane.cells = lane.room.data();
        }
        context.for_each_share(lanes.empty() ? 0 : tiles.count(), tiles.origins.size(),
                               [&](Context& worker, Interval share) {
                                   for (std::size_t index = share.first; index < share.last; ++index) {
                                       for (const Lane& lane : lanes) {
                                           if (!lane.decoder) fill(worker, lane, tiles, tiles.tile(index));
                                       }
                                   }
                               });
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

    const LanePlan& plan_;
};

}  // namespace mullion::detail
