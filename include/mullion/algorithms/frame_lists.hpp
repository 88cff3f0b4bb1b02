// Lists the rows of each frame, for the functions that return them all, and holds their results to a limit.
#pragma once

#include <mullion/algorithms/item_set.hpp>
#include <mullion/algorithms/list_limits.hpp>
#include <mullion/algorithms/moving_frame.hpp>
#include <mullion/algorithms/no_row.hpp>
#include <mullion/algorithms/second_order.hpp>
#include <mullion/sweep/function.hpp>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>

namespace mullion::detail {

/// What the slabs of one call have listed so far.
struct ListTotals {
    std::atomic<std::uint64_t> values{0};
    std::atomic<std::uint64_t> bytes{0};
};

/// Which rows a call lists, and in what order.
struct Listing {
    std::string_view name;
    CallSettings settings;
    SecondOrder order;                      ///< Under `settings.distinct`, rows that tie in it are listed once.
    std::optional<SecondKey> claimed = {};  ///< A key that the caller gave, which must order as `order` does.
    bool first_rows_only = false;           ///< Whether only each partition's first row needs its list.

    /// Whether each list is a run of the selected rows.
    [[nodiscard]] bool in_runs() const { return order.keys.empty() && settings.frame.exclude == Exclude::no_others; }
    [[nodiscard]] std::string_view algorithm() const { return in_runs() ? "shared runs" : "sliding tally"; }
};

/// The lists of a slab's output. All are measured before any is made. Rows that follow each other with the same frame
/// share a list, which counts once unless it is `copied` for each of them.
class FrameLists {
public:
    /// A run of `members`, or of the selected rows if the listing is `in_runs`. For a null, `first` is `no_row`.
    struct List {
        Row first, size;
    };

    Buffer<List> of_row;
    Buffer<Row> members;

    /// For text, `starts` has the bytes before each selected row, and before their end, with a separator after each.
    FrameLists(Slab& slab, const Listing& listing, const Selection& selection, const std::size_t* starts, bool copied,
               ListTotals& totals, Memory* memory)
        : of_row(slab.output.size(), List{no_row, 0}, slab.context.scratch()),
          slab_(slab),
          listing_(listing),
          selection_(selection),
          finder_(slab, listing.settings.frame),
          starts_(starts),
          copied_(copied),
          totals_(totals) {
        listing.in_runs() ? list_runs() : list_members(memory);
    }

private:
    struct Tally : ItemSet {
        const Row* row_of_item;
        const std::size_t* starts;
        std::size_t bytes = 0;
        bool changed = true;

        void add(Row item) {
            ItemSet::add(item);
            bytes += bytes_of(item);
            changed = true;
        }

        void remove(Row item) {
            ItemSet::remove(item);
            bytes -= bytes_of(item);
            changed = true;
        }

        [[nodiscard]] std::size_t bytes_of(Row item) const {
            return starts != nullptr ? starts[row_of_item[item] + 1] - starts[row_of_item[item]] : 0;
        }
    };

    using Visit = FunctionRef<void(const Frames&, std::size_t, List&)>;

    /// Calls `visit(frames, i, list)` for each row whose list is not null.
    void for_each_list(Visit visit) {
        const CallSettings& settings = listing_.settings;
        Memory* memory = slab_.context.scratch();
        // Distinct values may be few in a frame that is long, and costly to move.
        const bool tours = settings.distinct && finder_.motion() == Motion::arbitrary;
        const std::size_t step = tours ? slab_.output.size() : slab_.context.tuning.block_rows;
        for (std::size_t at = slab_.output.first; at < slab_.output.last; at += step) {
            const Interval block{at, std::min(at + step, slab_.output.last)};
            const Frames frames = finder_.find(block, selection_, memory);
            const auto visit_row = [&](std::size_t i) {
                if (frames.size(i) >= settings.min_periods) visit(frames, i, of_row[at - slab_.output.first + i]);
            };
            if (listing_.first_rows_only) {
                slab_.for_each_partition(block, [&](Interval partition, Interval part) {
                    if (partition.first == part.first) visit_row(part.first - at);
                });
            } else if (tours) {
                for (const Row i : tour_of(frames, settings.frame.exclude >= Exclude::group, memory)) visit_row(i);
            } else {
                for (std::size_t i = 0; i < block.size(); ++i) visit_row(i);
            }
        }
    }

    void list_runs() {
        List last{0, 0};
        for_each_list([&](const Frames& frames, std::size_t i, List& list) {
            const Interval run = frames.range(0, i);
            list = {static_cast<Row>(run.first), static_cast<Row>(run.size())};
            count(list.size, list.first != last.first || list.size != last.size,
                  starts_ != nullptr ? starts_[run.last] - starts_[run.first] : 0);
            last = list;
        });
        add_to_totals();
    }

    void list_members(Memory* memory) {
        Context& context = slab_.context;
        const bool distinct = listing_.settings.distinct;
        const Buffer<Ordinal> ordinals = listing_.order.ordinals(slab_, selection_);
        if (listing_.claimed &&
            !std::equal(ordinals.begin(), ordinals.end(), listing_.claimed->ordinals(slab_, selection_).begin()))
            fail(ErrorCode::invalid_argument, "with .distinct(), the .order_by() of ", listing_.name,
                 " may name only its argument");
        const RankedValues ranked(context, ordinals.data(), ordinals.size(), distinct);
        const auto for_each_tally = [&](FunctionRef<void(Tally&, Row, List&)> visit) {
            MovingFrame frame(Tally{{ranked.row_of_item.size(), context.scratch()}, ranked.row_of_item.data(), starts_},
                              ranked, 0, distinct, context.scratch());
            for_each_list([&](const Frames& frames, std::size_t i, List& list) {
                frame.move_to(frames, i);
                visit(frame.tally, static_cast<Row>(frame.size()), list);
                frame.tally.changed = false;
            });
        };
        for_each_tally([&](Tally& tally, Row size, List&) { count(size, tally.changed, tally.bytes); });
        add_to_totals();

        members = Buffer<Row>(made_, memory);
        Row end = 0;
        for_each_tally([&](Tally& tally, Row size, List& list) {
            for (Row k = 0; tally.changed && k < size; ++k) members[end++] = ranked.row_of_item[tally.nth(k)];
            list = {end - size, size};
        });
    }

    void count(Row size, bool is_new, std::uint64_t bytes) {
        made_ += is_new ? size : 0;
        check_list_size(listing_.name, values_ += is_new || copied_ ? size : 0, bytes_ += bytes);
    }
    void add_to_totals() { check_list_size(listing_.name, totals_.values += values_, totals_.bytes += bytes_); }

    Slab& slab_;
    const Listing& listing_;
    const Selection& selection_;
    FrameFinder finder_;
    const std::size_t* starts_;
    bool copied_;
    ListTotals& totals_;
    std::size_t made_ = 0;
    std::uint64_t values_ = 0;
    std::uint64_t bytes_ = 0;
};

}  // namespace mullion::detail
