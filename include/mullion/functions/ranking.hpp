// The functions of where a row stands in its partition. Each is never null, needs an order, and costs O(1) a row.
// `.ignore_nulls()` leaves out the rows with a null key, and `.order_by(...)` places a row in its frame instead.
#pragma once

#include <mullion/call/call.hpp>
#include <mullion/functions/rolling_rank.hpp>
#include <mullion/sweep/function.hpp>

#include <algorithm>
#include <cstdint>

namespace mullion {

namespace detail {

/// Each kind of ranking gives `results(partition, peers)`, which maps the partition's positions to their results, or if
/// it uses peers, its peer groups. One that takes a second order also says which rows it counts as `ahead`, and
/// one that needs no later peer group gives its result `so_far`.
template <class T, bool UsesPeers>
struct Ranking : Kind {
    using Result = T;
    static constexpr Family family = Family::ranking;
    static constexpr bool never_null = true;
    static constexpr bool uses_peers = UsesPeers;
};

/// A partition up to the end of a peer group.
struct RowsSoFar {
    Row rows;
    Row before;  ///< In earlier groups.
    Row groups;
    bool in_group;
};

template <class R>
class RankingFunction final : public FunctionOf<typename R::Result> {
    using Result = typename R::Result;

public:
    explicit RankingFunction(R ranking) : FunctionOf<Result>(FrameRule::whole_partition()), ranking_(ranking) {
        this->payload.peers = R::uses_peers;
        if constexpr (can_step) this->state_bytes = R::uses_peers ? sizeof(RowsSoFar) : sizeof(Row);
    }

    void evaluate(Slab& slab) override {
        const Peers* peers = R::uses_peers ? &slab.peers() : nullptr;
        this->output.fill(slab, [&](Context&, Interval block, Result* out, std::uint8_t*) {
            slab.for_each_partition(block, [&](Interval partition, Interval part) {
                const auto result_at = ranking_.results(partition, peers);
                const auto write = [=, own = out + (part.first - block.first)](std::size_t i, std::size_t at) {
                    own[i] = static_cast<Result>(result_at(at));
                };
                if constexpr (R::uses_peers) {
                    peers->for_each_row(part, write);
                } else {
                    in_lanes(part.size(), [=](std::size_t i) { write(i, part.first + i); });
                }
            });
        });
    }

    void step([[maybe_unused]] const Steps& steps) override {
        if constexpr (can_step) {
            this->output.fill(steps.slab, [&](Context&, Interval, Result* out, std::uint8_t*) {
                if constexpr (R::uses_peers) {
                    const auto add = [](std::size_t, RowsSoFar& seen) {
                        if (!seen.in_group) seen = {seen.rows, seen.rows, seen.groups + 1, true};
                        ++seen.rows;
                    };
                    steps.add_and_finish<RowsSoFar>(true, add, [out](std::size_t i, RowsSoFar& seen) {
                        seen.in_group = false;
                        out[i] = R::so_far(seen);
                    });
                } else {
                    steps.for_each_row<Row>(1, [out](std::size_t i, Row* rows) { out[i] = R::so_far(++*rows); });
                }
            });
        }
    }

    [[nodiscard]] std::string_view algorithm() const override {
        return R::uses_peers ? "peer groups" : "row positions";
    }

private:
    static constexpr bool can_step = requires { &R::so_far; };

    R ranking_;
};

/// The peer groups of the `keyed` rows, by their ranks.
MULLION_NOINLINE inline Peers peers_among(Slab& slab, const Selection& keyed) {
    const Peers& all = slab.peers();
    const Buffer<Row> positions = keyed.positions(slab.context);
    Selection firsts(slab.context, keyed.count(), [&](Interval part, std::uint8_t* flags) {
        for (std::size_t i = part.first; i < part.last; ++i) *flags++ = all.firsts.has(positions[i]) ? 1 : 0;
    });
    Buffer<Row> starts = firsts.positions(slab.context);
    return {std::move(firsts), std::move(starts)};
}

/// A ranking of the rows whose order keys are not null, as though they were all that there is.
template <class R>
class KeyedRankingFunction final : public FunctionOf<typename R::Result> {
    using Result = typename R::Result;

public:
    explicit KeyedRankingFunction(R ranking) : FunctionOf<Result>(FrameRule::whole_partition()), ranking_(ranking) {
        this->payload.peers = true;
    }

    void evaluate(Slab& slab) override {
        const Selection keyed = slab.select_keyed();
        const Peers peers = peers_among(slab, keyed);
        this->output.fill(slab, [&](Context&, Interval block, Result* out, std::uint8_t* valid) {
            slab.for_each_partition(block, [&](Interval partition, Interval part) {
                const Interval counted{keyed.rank(partition.first), keyed.rank(partition.last)};
                for (std::size_t row = part.first; row < part.last; ++row) {
                    const std::size_t at = keyed.rank(row);
                    const bool has = keyed.has(row);
                    *valid++ = has ? 1 : 0;
                    *out++ = has ? static_cast<Result>(
                                       ranking_.results(counted, &peers)(R::uses_peers ? peers.group_of(at) : at))
                                 : 0;
                }
            });
        });
    }

    [[nodiscard]] std::string_view algorithm() const override { return "peer groups"; }

private:
    R ranking_;
};

struct RowNumber : Ranking<std::int64_t, false> {
    static constexpr Ahead ahead = Ahead::earlier_ties;

    static auto results(Interval partition, const Peers* /*peers*/) {
        return [=](std::size_t row) { return row - partition.first + 1; };
    }
    static Result so_far(Row rows) { return rows; }
};

struct Rank : Ranking<std::int64_t, true> {
    static constexpr Ahead ahead = Ahead::untied;

    static auto results(Interval partition, const Peers* peers) {
        return [=](std::size_t group) { return peers->starts[group] - partition.first + 1; };
    }
    static Result so_far(const RowsSoFar& seen) { return seen.before + 1; }
};

struct AverageRank : Ranking<double, true> {
    static constexpr Ahead ahead = Ahead::half_of_ties;

    static auto results(Interval partition, const Peers* peers) {
        return [=](std::size_t group) {
            const std::size_t before = peers->starts[group] - partition.first;
            return static_cast<double>(before + (peers->starts[group + 1] - partition.first) + 1) / 2;
        };
    }
    static Result so_far(const RowsSoFar& seen) { return (seen.before + 1.0 + seen.rows) / 2; }
};

struct DenseRank : Ranking<std::int64_t, true> {
    static auto results(Interval partition, const Peers* peers) {
        return [=, first = peers->group_of(partition.first)](std::size_t group) { return group - first + 1; };
    }
    static Result so_far(const RowsSoFar& seen) { return seen.groups; }
};

struct PercentRank : Ranking<double, true> {
    static constexpr Ahead ahead = Ahead::untied;

    static auto results(Interval partition, const Peers* peers) {
        const auto others = static_cast<double>(std::max<std::size_t>(partition.size() - 1, 1));
        return [=](std::size_t group) { return static_cast<double>(peers->starts[group] - partition.first) / others; };
    }
};

struct CumeDist : Ranking<double, true> {
    static constexpr Ahead ahead = Ahead::all_ties;

    static auto results(Interval partition, const Peers* peers) {
        const auto size = static_cast<double>(partition.size());
        return
            [=](std::size_t group) { return static_cast<double>(peers->starts[group + 1] - partition.first) / size; };
    }
};

/// Refuses an `n` that is not 1 or more. No partition can tell a larger one from the limit it is cut to.
inline std::size_t checked_positive(std::int64_t n, std::string_view name) {
    if (n < 1) fail(ErrorCode::invalid_argument, "n of ", name, " is ", n, ", but must be 1 or more");
    return static_cast<std::size_t>(std::min(n, std::int64_t{max_rows} + 1));
}

struct Ntile : Ranking<std::int64_t, false> {
    explicit Ntile(std::int64_t n) : buckets(checked_positive(n, "ntile")) {}

    [[nodiscard]] auto results(Interval partition, const Peers* /*peers*/) const {
        const std::size_t fewest = partition.size() / buckets;
        const std::size_t large_buckets = partition.size() % buckets;
        return [=](std::size_t row) {
            row -= partition.first;
            return 1 + (row < large_buckets * (fewest + 1) ? row / (fewest + 1) : (row - large_buckets) / fewest);
        };
    }

    std::size_t buckets;
};

/// Only `Ntile` reads `n`.
template <class R>
R ranking_of([[maybe_unused]] std::int64_t n) {
    if constexpr (std::default_initializable<R>) {
        return R();
    } else {
        return R(n);
    }
}

template <class R, bool SkipsNulls = false>
struct RankingKind : Ranking<typename R::Result, R::uses_peers> {
    static constexpr bool never_null = !SkipsNulls;
    static constexpr bool takes_second_order = requires { R::ahead; };
    static constexpr bool counts_later_rows =
        std::same_as<R, Ntile> || std::same_as<R, PercentRank> || std::same_as<R, CumeDist>;

    std::string_view name;
    std::int64_t n = 0;

    bool operator==(const RankingKind&) const = default;

    template <class OrderValue>
    [[nodiscard]] auto make(const CallSettings& /*settings*/) const {
        using Made = std::conditional_t<SkipsNulls, KeyedRankingFunction<R>, RankingFunction<R>>;
        return Made(ranking_of<R>(n));
    }

    [[nodiscard]] auto ignore_nulls() const { return RankingKind<R, true>{{}, name, n}; }

    template <class... Keys>
    [[nodiscard]] auto order_by(const std::array<Direction, sizeof...(Keys)>& directions) const {
        return RollingRankKind<R, SkipsNulls, Keys...>{{}, name, directions};
    }
};

template <class R, class... Arguments>
auto ranking_call(std::string_view name, std::int64_t n = 0) {
    static_assert(sizeof...(Arguments) == 0,
                  "a ranking takes no column: it ranks by the window's order, so put the column in order_by(...), or "
                  "to rank x within a frame write rank().order_by(x)");
    return detail::make_call(RankingKind<R>{{}, name, n});
}

}  // namespace detail

/// 1, 2, 3, ... in each partition. Tied rows are numbered in their input order.
template <class... Nothing>
[[nodiscard]] auto row_number(const Nothing&... /*misused*/) {
    return detail::ranking_call<detail::RowNumber, Nothing...>("row_number");
}

/// 1 more than the number of rows before this row's peers: 1, 2, 2, 4.
template <class... Nothing>
[[nodiscard]] auto rank(const Nothing&... /*misused*/) {
    return detail::ranking_call<detail::Rank, Nothing...>("rank");
}

/// The mean of the row numbers of this row's peers, as a `double`: 1, 2.5, 2.5, 4.
template <class... Nothing>
[[nodiscard]] auto average_rank(const Nothing&... /*misused*/) {
    return detail::ranking_call<detail::AverageRank, Nothing...>("average_rank");
}

/// The rank without gaps: 1, 2, 2, 3.
template <class... Nothing>
[[nodiscard]] auto dense_rank(const Nothing&... /*misused*/) {
    return detail::ranking_call<detail::DenseRank, Nothing...>("dense_rank");
}

/// `(rank - 1) / (rows - 1)`, and 0 in a partition of one row.
template <class... Nothing>
[[nodiscard]] auto percent_rank(const Nothing&... /*misused*/) {
    return detail::ranking_call<detail::PercentRank, Nothing...>("percent_rank");
}

/// The fraction of the partition up to this row's last peer.
template <class... Nothing>
[[nodiscard]] auto cume_dist(const Nothing&... /*misused*/) {
    return detail::ranking_call<detail::CumeDist, Nothing...>("cume_dist");
}

/// Which of `n` buckets of nearly equal size the row is in, from 1, larger buckets first. `n <= 0` is an error.
template <class... Nothing>
[[nodiscard]] auto ntile(std::int64_t n, const Nothing&... /*misused*/) {
    return detail::ranking_call<detail::Ntile, Nothing...>("ntile", n);
}

template <detail::ColumnLike C, class... Rest>
[[nodiscard]] auto ntile(const C& /*misused*/, const Rest&... /*misused*/) {
    return detail::ranking_call<detail::Ntile, C>("ntile");
}

}  // namespace mullion
