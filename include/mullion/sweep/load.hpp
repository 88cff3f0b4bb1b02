// How a slab gets its rows' columns into window order: from a lane, or else from the caller's column by row numbers.
#pragma once

#include <mullion/partition/window_rows.hpp>
#include <mullion/sort/move_cells.hpp>
#include <mullion/sweep/frame_finder.hpp>
#include <mullion/sweep/lanes.hpp>
#include <mullion/sweep/slab.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <utility>

namespace mullion::detail {

MULLION_ENTRY void OrderValues::mark_changes(Interval part, std::uint8_t* out) const {
    const std::size_t first = std::max<std::size_t>(part.first, 1);
    out += first - part.first;
    vectorised(part.last - first,
               [=, keys = &ordinals[first - 1]](std::size_t i) { out[i] = keys[i] != keys[i + 1] ? 1 : 0; });
    for (std::size_t at = first; !valid.empty() && at < part.last; ++at, ++out)
        *out = valid[at - 1] != valid[at] ? 1 : *out & valid[at];
}

/// Whether what one function makes of a whole slab is worth keeping for the next.
inline bool is_small(const Slab& slab) { return slab.size() <= 8 * slab.context.tuning.piece_rows; }

MULLION_NOINLINE MULLION_ENTRY Slab::Slab(Context& slab_context, const WindowRows& rows, const Lanes& lanes,
                                          std::size_t origin, std::span<const Row> edges, Interval own)
    : context(slab_context),
      keys(rows.keys),
      output(own),
      block_rows(slab_context.tuning.block_rows),
      rows_(rows),
      lanes_(lanes),
      origin_(origin),
      edges_(edges),
      own_(own),
      step_(Lane::nobody),
      held_(slab_context.scratch()),
      shared_edges_(slab_context.scratch()) {}

MULLION_ENTRY Slab::~Slab() = default;

MULLION_ENTRY Rows Slab::places_at(Interval positions) const {
    return rows_.places_at({origin_ + positions.first, origin_ + positions.last});
}

MULLION_ENTRY Rows Slab::rows_at(Interval positions, Row* room) const {
    return rows_.tiles.rows_at(places_at(positions), room);
}

MULLION_NOINLINE MULLION_ENTRY const Row* Slab::edge_after(std::size_t position) const {
    return std::upper_bound(edges_.data(), edges_.data() + edges_.size(), position);
}

MULLION_NOINLINE MULLION_ENTRY void Slab::for_each_block(FunctionRef<void(Context&, Interval)> visit) const {
    const std::size_t step = block_rows;
    context.for_each_share(divide_up(output.size(), step), output.size(), [&](Context& worker, Interval blocks) {
        for (std::size_t at = output.first + blocks.first * step; blocks.first++ < blocks.last; at += step)
            visit(worker, {at, std::min(at + step, output.last)});
    });
}

MULLION_ENTRY void Slab::begin_step(std::size_t step, Interval rows, const AnyOutput& result) {
    step_ = step;
    output = rows;
    block_rows = context.tuning.block_rows;
    for (std::size_t i = held_.size(); i-- > 0;) {
        if (held_[i].last_reader >= step) continue;
        held_[i] = std::move(held_.end()[-1]);
        held_.truncate(held_.size() - 1);
    }
    result_ = result.held() ? held_.size() : Lane::nobody;
    if (!result.held()) return;
    const Input& input = result.as_input();
    const std::size_t bytes = size() * input.cell_size;
    CellRoom room(bytes + size(), context.scratch());
    std::byte* cells = room.data();
    // The rows that nothing reads are null.
    for (const Interval unread : {Interval{0, rows.first}, Interval{rows.last, size()}}) {
        std::memset(cells + unread.first * input.cell_size, 0, unread.size() * input.cell_size);
        std::memset(cells + bytes + unread.first, 0, unread.size());
    }
    held_.push_back(Held{input, cells, reinterpret_cast<std::uint8_t*>(cells + bytes), std::move(room),
                         result.held()->last_reader});
}

MULLION_ENTRY const Slab::Held* Slab::find_held(const Input& input) const {
    for (const Held& held : held_) {
        if (held.valid != nullptr ? held.input.column == input.column : held.input.same_as(input)) return &held;
    }
    return nullptr;
}

MULLION_NOINLINE MULLION_ENTRY void Slab::read_by_rows(const Input& input, Interval part, std::byte* out) const {
    if (input.column->size() == any_size && !input.column->numbers_rows())  // A constant.
        return input.read(*input.column, Rows::run(0, part.size()), out);
    std::array<Row, batch_rows> room;
    const std::size_t step = rows_.tiles.empty() ? part.size() : batch_rows;
    for (; part.first < part.last; part.first += step, out += step * input.bytes())
        input.read(*input.column, rows_at({part.first, std::min(part.last, part.first + step)}, room.data()), out);
}

MULLION_NOINLINE MULLION_ENTRY void Slab::read(const Input& input, Interval part, std::byte* out) const {
    const Lane* lane = rows_.tiles.empty() ? nullptr : lanes_.find(input);
    if (lane == nullptr || lane->lender < overwritten_) return read_by_rows(input, part, out);

    // In a borrowed lane, the pieces on either side may already have put their results in this one's margins.
    const Interval whole = lane->lender == Lane::nobody ? part : own_;
    const Interval safe{std::clamp(whole.first, part.first, part.last), std::clamp(whole.last, part.first, part.last)};
    const std::size_t bytes = input.bytes();
    read_by_rows(input, {part.first, safe.first}, out);
    read_by_rows(input, {safe.last, part.last}, out + (safe.last - part.first) * bytes);
    out += (safe.first - part.first) * bytes;
    fetch_cells(bytes, lane->cells, places_at(safe).list, safe.size(), out);
    if (!lane->decoder) return;
    vectorised(safe.size(), [words = reinterpret_cast<Word*>(out), decode = *lane->decoder](std::size_t i) {
        words[i] = decode(words[i]);
    });
}

MULLION_NOINLINE MULLION_ENTRY Selection Slab::select(std::span<const Presence* const> columns) const {
    const auto may_be_null = [](const Presence* column) { return column != nullptr && column->nullable(); };
    if (std::none_of(columns.begin(), columns.end(), may_be_null)) return Selection(size());
    return {context, size(), [&](Interval part, std::uint8_t* flags) {
                std::array<std::uint8_t, 8 * batch_rows> room;
                std::memset(flags, 1, part.size());
                for (const Presence* column : columns) {
                    if (!may_be_null(column)) continue;
                    const Input input = Input::flags_of(*column);
                    const Held* held = find_held(input);
                    for (std::size_t at = part.first; at < part.last; at += room.size()) {
                        const Interval some{at, std::min(part.last, at + room.size())};
                        if (held == nullptr) read(input, some, reinterpret_cast<std::byte*>(room.data()));
                        in_lanes(some.size(), [own = held != nullptr ? held->valid + at : room.data(),
                                               all = flags + (at - part.first)](std::size_t i) { all[i] &= own[i]; });
                    }
                }
            }};
}

MULLION_NOINLINE MULLION_ENTRY Flags Slab::flags(const Presence& column) const {
    if (!column.nullable()) return {};
    const Input input = Input::flags_of(column);
    if (const Held* held = find_held(input)) return {{}, held->valid};
    Flags found{{size(), context.scratch()}};
    found.bytes = found.room.data();
    context.for_each_share(size(), size(), [&](Context&, Interval part) {
        read(input, part, reinterpret_cast<std::byte*>(&found.room[part.first]));
    });
    return found;
}

MULLION_NOINLINE MULLION_ENTRY void Flags::clear_nulls(Interval part, std::uint8_t* mask) const {
    if (bytes != nullptr) in_lanes(part.size(), [=, own = bytes + part.first](std::size_t i) { mask[i] &= own[i]; });
}

MULLION_ENTRY Selection Slab::select_keyed() const {
    Buffer<const Presence*> columns(keys.order.size(), context.scratch());
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i] = &keys.order[i]->presence;
    return select(std::span(columns.data(), columns.size()));
}

MULLION_NOINLINE MULLION_ENTRY const std::byte* Slab::load(const Input& input, const Selection& selection,
                                                           CellRoom& room) {
    const std::size_t bytes = input.cell_size;
    const std::byte* all = nullptr;  // The cells of all rows, if they lie side by side.
    if (const Held* held = find_held(input)) {
        all = held->cells;
    } else if (rows_.places == nullptr && input.array != nullptr) {
        all = static_cast<const std::byte*>(input.array) + origin_ * bytes;
    }
    if (all != nullptr && selection.all()) return all;

    room = CellRoom(selection.count() * bytes, context.scratch());
    std::byte* cells = room.data();
    context.for_each_share(size(), size(), [&](Context& worker, Interval share) {
        if (selection.all()) return read(input, share, cells + share.first * bytes);
        const std::size_t step = std::min(share.size(), worker.tuning.block_rows);
        CellRoom some(all == nullptr ? step * bytes : 0, worker.scratch());
        for (std::size_t at = share.first; at < share.last; at += step) {
            const Interval part{at, std::min(share.last, at + step)};
            if (all == nullptr) read(input, part, some.data());
            copy_flagged_cells(bytes, all != nullptr ? all + at * bytes : some.data(), selection.flags() + at,
                               selection.rank(part.last) - selection.rank(at), cells + selection.rank(at) * bytes);
        }
    });

    // A small slab keeps a whole column for the next function that reads it.
    const Lane* lane = lanes_.find(input);
    if (selection.all() && lane != nullptr && lane->last_reader > step_ && is_small(*this))
        held_.push_back(Held{input, cells, nullptr, std::move(room), lane->last_reader});
    return cells;
}

MULLION_NOINLINE MULLION_ENTRY void Slab::fetch(const Input& input, std::span<const Row> positions, std::byte* cells,
                                                std::uint8_t* valid) const {
    if (const Held* held = find_held(input); held != nullptr && held->valid != nullptr) {
        fetch_cells(input.cell_size, held->cells, positions.data(), positions.size(), cells);
        for (std::size_t i = 0; i < positions.size(); ++i) valid[i] = held->valid[positions[i]];
        return;
    }
    std::array<Row, batch_rows> room;
    for (std::size_t at = 0; at < positions.size(); at += batch_rows) {
        const Rows rows = Rows::listed(room.data(), std::min(batch_rows, positions.size() - at));
        for (std::size_t i = 0; i < rows.count; ++i) room[i] = static_cast<Row>(row(positions[at + i]));
        input.read(*input.column, rows, cells + at * input.cell_size);
        input.column->mark_values(rows, valid + at);
    }
}

MULLION_COLD MULLION_ENTRY const Row* Slab::shared_edges(const FrameRule& rule, FunctionRef<void(Row*)> find) {
    for (const SharedEdges& known : shared_edges_) {
        if (known.rule->same_edges(rule) && known.rows.first == output.first && known.rows.last == output.last)
            return known.edges.data();
    }
    const FrameRule* later = step_ != Lane::nobody && is_small(*this) ? lanes_.same_frame_after(step_, rule) : nullptr;
    if (later == nullptr) return nullptr;
    Buffer<Row> edges(2 * output.size() + Frames::lanes, context.scratch());
    const Row* found = edges.data();
    find(edges.data());
    shared_edges_.push_back(SharedEdges{later, output, std::move(edges)});
    return found;
}

MULLION_NOINLINE MULLION_ENTRY void Slab::mark_peers(Interval part, std::uint8_t* flags) {
    if (lanes_.peers_by_values) {
        order_values().mark_changes(part, flags);
    } else {
        rows_.mark_peers({origin_ + part.first, origin_ + part.last}, flags);
    }
    for_each_partition(part, [&](Interval partition, Interval) {
        if (partition.first >= part.first) flags[partition.first - part.first] = 1;
    });
}

MULLION_NOINLINE MULLION_ENTRY const Peers& Slab::peers() {
    if (peers_) return *peers_;
    if (lanes_.peers_by_values) order_values();  // Before threads ask for them.
    Selection firsts(context, size(), [&](Interval part, std::uint8_t* flags) { mark_peers(part, flags); });
    Buffer<Row> starts = firsts.positions(context);
    return peers_.emplace(Peers{std::move(firsts), std::move(starts)});
}

MULLION_NOINLINE MULLION_ENTRY const OrderValues& Slab::order_values() {
    if (order_values_) return *order_values_;
    const Key& key = order_key();
    OrderValues values{
        {size(), context.scratch()}, {key.presence.nullable() ? size() : 0, context.scratch()}, key.direction};
    context.for_each_share(size(), size(), [&](Context&, Interval part) {
        read(Input::cells_of(lanes_.order_values), part, reinterpret_cast<std::byte*>(&values.ordinals[part.first]));
        if (values.valid.empty()) return;
        read(Input::flags_of(key.presence), part, reinterpret_cast<std::byte*>(&values.valid[part.first]));
    });
    return order_values_.emplace(std::move(values));
}

}  // namespace mullion::detail
