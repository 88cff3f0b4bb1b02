// Holds the library to the oracle: each check runs under tunings that force every algorithm on a small input.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <mullion/mullion.hpp>
#include <string>
#include <utility>
#include <vector>

#include "oracle/data.hpp"
#include "oracle/functions.hpp"
#include "support/catch.hpp"

namespace ml = mullion;

namespace harness {

using oracle::difference, oracle::generate, oracle::values_of, oracle::shapes;
using oracle::inf, oracle::not_a_number, oracle::lowest, oracle::highest, oracle::null;
using oracle::Optionals, oracle::Random, oracle::Rows, oracle::Shape, oracle::Value, oracle::Values;

/// Every threshold a small multiple of `rows`.
inline ml::detail::Tuning scaled_tuning(std::size_t rows) {
    ml::detail::Tuning tuning;
    tuning.block_rows = rows;
    tuning.slab_rows = 2 * rows;
    tuning.piece_rows = 3 * rows;
    tuning.bucket_rows = rows;
    tuning.cached_rows = 2 * rows;
    tuning.tile_rows = 4 * rows + 1;
    tuning.thread_rows = rows;
    return tuning;
}

class ScopedTuning {
public:
    explicit ScopedTuning(const ml::detail::Tuning& tuning) : saved_(std::exchange(ml::detail::tuning, tuning)) {}
    ScopedTuning(const ScopedTuning&) = delete;
    ScopedTuning& operator=(const ScopedTuning&) = delete;
    ~ScopedTuning() { ml::detail::tuning = saved_; }

private:
    ml::detail::Tuning saved_;
};

struct Setup {
    const char* name;
    ml::detail::Tuning tuning;
    ml::Options options;
};

inline std::vector<Setup> make_setups() {
    std::vector<Setup> made{{"the default tuning", {}, {}},
                            {"blocks of one row", scaled_tuning(1), {}},
                            {"blocks of 7 rows, split three ways", scaled_tuning(7), {}},
                            {"the general algorithms", scaled_tuning(16), {}}};
    made[2].options.threads = 3;
    made[2].options.executor = [](const std::function<void()>& job) { job(); };
    made[3].tuning.arbitrary_frames = true;
    made[3].tuning.shortcuts = false;
    return made;
}

/// The first complaint that `trial` has under any setup, or nothing.
inline std::string under_each_setup(ml::detail::FunctionRef<std::string(const ml::Options&)> trial) {
    static const std::vector<Setup> setups = make_setups();
    for (const Setup& setup : setups) {
        const ScopedTuning scope{setup.tuning};
        if (const std::string complaint = trial(setup.options); !complaint.empty()) {
            return complaint + ", with " + setup.name;
        }
    }
    return "";
}

/// How the library's answer differs from `want`, or nothing.
template <class Window, class Function>
std::string mismatch(const Window& window, const Function& function, const Values& want, double tolerance = 1e-9) {
    return under_each_setup([&](const ml::Options& options) {
        return difference(values_of(ml::evaluate(options, window, function)), want, tolerance);
    });
}

/// How `trial` falls short of raising `code` with all of `words` in its message, or nothing.
inline std::string wrong_error(ml::detail::FunctionRef<void()> trial, ml::ErrorCode code,
                               const std::vector<std::string>& words) {
    try {
        trial();
    } catch (const ml::Error& error) {
        const std::string message = error.what();
        for (const std::string& word : words) {
            if (message.find(word) == std::string::npos) return ("no '" + word).append("' in: ").append(message);
        }
        return error.code() == code ? "" : "the wrong code for: " + message;
    }
    return "no error";
}

/// Checks that there is no complaint, at the caller's line. One function keeps Catch's macro from expanding
/// thousands of times, which would double the time these tests take to compile.
inline void expect_silence(const std::string& complaint, const char* file, int line) {
    INFO(file << ':' << line);
    CHECK(complaint == "");
}

template <class Column>
auto directed(Column& column, bool descending, bool nulls_first) {
    const auto key = descending ? ml::desc(column) : ml::asc(column);
    return nulls_first ? key.nulls_first() : key.nulls_last();
}

inline auto spec_of(const Shape& shape) {
    return ml::partition_by(shape.group).order_by(directed(shape.key, shape.descending, shape.nulls_first));
}

/// One description in both vocabularies.
template <class Ours, class Theirs>
struct Twin {
    Ours library;
    Theirs oracle;
};

template <class Ours>
using TwinBound = Twin<Ours, oracle::Bound>;

template <class Ours>
TwinBound<Ours> twin(Ours bound, oracle::Bound::Kind kind, Values offsets = {}) {
    return {bound, {kind, std::move(offsets)}};
}

template <class Offset>
Values offsets_of(const Offset& offset) {
    if constexpr (requires { offset.size(); }) {
        return values_of(offset);
    } else if constexpr (std::is_integral_v<Offset>) {
        return {static_cast<std::int64_t>(offset)};
    } else {
        return {offset};
    }
}

inline auto unbounded_preceding() { return twin(ml::unbounded_preceding, oracle::Bound::Kind::unbounded_preceding); }
inline auto current_row() { return twin(ml::current_row, oracle::Bound::Kind::current_row); }
inline auto this_row() { return TwinBound<ml::detail::ThisRow>{{}, {.this_row = true}}; }
inline auto unbounded_following() { return twin(ml::unbounded_following, oracle::Bound::Kind::unbounded_following); }

template <class Offset>
auto preceding(const Offset& offset) {
    return twin(ml::preceding(offset), oracle::Bound::Kind::preceding, offsets_of(offset));
}

template <class Offset>
auto following(const Offset& offset) {
    return twin(ml::following(offset), oracle::Bound::Kind::following, offsets_of(offset));
}

template <class Ours>
TwinBound<Ours> exclusive_if(bool exclusive, TwinBound<Ours> bound) {
    bound.oracle.exclusive = exclusive;
    if (exclusive) bound.library = {bound.library.exclusive()};
    return bound;
}

inline constexpr oracle::Exclude exclusions[] = {oracle::Exclude::nothing, oracle::Exclude::current_row,
                                                 oracle::Exclude::group, oracle::Exclude::ties};

template <class Ours>
Twin<Ours, oracle::Frame> excluding(const Ours& frame, const oracle::Frame& twin_frame) {
    using enum ml::Exclude;
    constexpr ml::Exclude ours[] = {no_others, current_row, group, ties};
    return {frame.exclude(ours[static_cast<int>(twin_frame.exclude)]), twin_frame};
}

template <oracle::Unit unit, class Start, class End>
auto between(const TwinBound<Start>& start, const TwinBound<End>& end, oracle::Exclude exclude = {}) {
    const oracle::Frame frame{unit, start.oracle, end.oracle, exclude};
    if constexpr (unit == oracle::Unit::rows) {
        return excluding(ml::rows_between(start.library, end.library), frame);
    } else if constexpr (unit == oracle::Unit::range) {
        return excluding(ml::range_between(start.library, end.library), frame);
    } else {
        return excluding(ml::groups_between(start.library, end.library), frame);
    }
}

/// Calls `visit(spec, frames)` with frames that between them reach every way of evaluating an aggregate: sliding,
/// growing, shrinking, whole and jumping about, with and without holes.
template <class Visit>
void for_each_style_of_frame(const Shape& shape, Visit visit) {
    using enum oracle::Unit;
    using oracle::Exclude;
    Random random{shape.rows};
    const auto back = random.integers(shape.rows, 12), ahead = random.integers(shape.rows, 5);
    const auto run = [&](const auto& frame) {
        INFO(shape.name << ": " << describe(frame.oracle));
        visit(spec_of(shape).frame(frame.library), frames_of(shape.window, frame.oracle));
    };
    run(between<rows>(preceding(5), following(0)));
    run(between<rows>(preceding(1), following(1), Exclude::current_row));
    if (shape.is_long()) return;
    run(between<rows>(preceding(20), following(3), Exclude::ties));
    run(between<range>(unbounded_preceding(), current_row()));
    run(between<groups>(following(1), unbounded_following()));
    run(between<rows>(unbounded_preceding(), unbounded_following()));
    run(between<rows>(unbounded_preceding(), unbounded_following(), Exclude::group));
    run(between<range>(preceding(back), following(ahead), exclusions[shape.rows % 4]));
}

/// An aggregate that tells apart any two frames, by their rows or by the order of them.
struct Fingerprint {
    struct State {
        std::uint32_t hash, scale;

        void serialize(auto& archive) { archive(hash, scale); }
    };
    State lift(std::int64_t x) const { return {static_cast<std::uint32_t>(x + 1), 1'000'003}; }
    State combine(State a, State b) const { return {a.hash * b.scale + b.hash, a.scale * b.scale}; }
    std::int64_t finish(State state) const { return state.hash; }
};

inline Values fingerprints(const oracle::Frames& frames, const Values& x) {
    return oracle::fold(frames, x, [&](const Rows& rows) {
        std::uint32_t hash = 0;
        for (const std::size_t row : rows) hash = hash * 1'000'003 + static_cast<std::uint32_t>(x[row].integer + 1);
        return hash;
    });
}

inline std::vector<std::int64_t> row_ids(std::size_t rows) {
    return generate(rows, [](std::int64_t row) { return row; });
}

/// Whether `rows` is `partitions` end to end, the partitions in any order.
inline bool is_concatenation(const Rows& rows, const std::vector<Rows>& partitions) {
    std::vector<const Rows*> starting_at;
    for (const Rows& partition : partitions) {
        starting_at.resize(std::max(starting_at.size(), partition.front() + 1));
        starting_at[partition.front()] = &partition;
    }
    std::size_t at = 0, seen = 0;
    for (; at < rows.size(); ++seen) {
        const Rows* partition = rows[at] < starting_at.size() ? std::exchange(starting_at[rows[at]], nullptr) : nullptr;
        if (partition == nullptr) return false;
        for (const std::size_t row : *partition) {
            if (at == rows.size() || rows[at] != row) return false;
            ++at;
        }
    }
    return seen == partitions.size();
}

template <class Range>
Rows rows_of(const Range& range) {
    Rows rows;
    for (const std::size_t row : range) rows.push_back(row);
    return rows;
}

}  // namespace harness

#define CHECK_SILENT(...) harness::expect_silence(__VA_ARGS__, __FILE__, __LINE__)

/// CHECK_WINDOW(window, function, values): the function gives these values under every setup.
#define CHECK_WINDOW(...) CHECK_SILENT(harness::mismatch(__VA_ARGS__))

/// CHECK_COLUMN(column, values): the column holds these values.
#define CHECK_COLUMN(column, ...) CHECK_SILENT(oracle::difference(oracle::values_of(column), __VA_ARGS__))

/// CHECK_ERROR(expression, code, words...): the expression raises this code, with these words in its message.
#define CHECK_ERROR(expression, code, ...) \
    CHECK_SILENT(harness::wrong_error([&] { static_cast<void>(expression); }, ml::ErrorCode::code, {__VA_ARGS__}))
