// The rows that have arrived but may not join a frame yet, because it ends before them or excludes them.
#pragma once

#include <mullion/stream/contents.hpp>

#include <cstdint>

namespace mullion::detail::online {

/// A row's points, or a frame's edges: by the measure of the frame's start, and by that of its end.
struct Points {
    Point start, end;
};

/// A calendar's edge may step back by a day or two: a month before 31 March 01:00 is earlier than a month before 30
/// March 23:00. So under a calendar the backlog also remembers the frame's rows, and those that have just left, and
/// the frame can be made anew from them:
///
///     rows:   left the frame | in the frame | waiting
///                          left           joined
///
/// Any other backlog holds only waiting rows.
template <class Item>
struct Backlog {
    struct Entry {
        [[no_unique_address]] Item item;
        Points points;
    };

    Ring<Entry> rows;
    std::uint32_t left = 0;
    std::uint32_t joined = 0;
    std::uint64_t peers = 0;  ///< How many of the last rows are in the newest peer group.

    [[nodiscard]] std::uint32_t waiting() const { return rows.size() - joined; }

    /// If an edge has stepped back over a row, makes all rows wait again. Returns whether it has.
    bool rewind(Points edges) {
        const bool stepped_back = (left > 0 && !(rows[left - 1].points.start < edges.start)) ||
                                  (joined > left && !(rows[joined - 1].points.end < edges.end));
        if (stepped_back) left = joined = 0;
        return stepped_back;
    }

    /// Calls `join(entry)` for each waiting row between `edges`, but for the newest `excluded`.
    void release(Points edges, std::uint64_t excluded, const auto& join) {
        for (; joined < rows.size(); ++joined) {
            const Entry& entry = rows[joined];
            if (entry.points.start < edges.start) continue;
            if (waiting() <= excluded || !(entry.points.end < edges.end)) break;
            join(entry);
        }
        while (left < joined && rows[left].points.start < edges.start) ++left;
    }

    /// Drops the rows that have left, and lie before `point`.
    void forget_before(Point point) {
        for (; left > 0 && rows[0].points.start < point; --left, --joined) rows.pop();
    }

    void forget_joined() {
        for (left = 0; joined > 0; --joined) rows.pop();
    }

    void transfer(auto& archive, const auto& transfer_entry) {
        rows.transfer(archive, transfer_entry);
        archive.counts(left, joined, peers);
        archive.require(left <= joined && joined <= rows.size());
    }
};

}  // namespace mullion::detail::online
