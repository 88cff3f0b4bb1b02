// A shared library with a few C functions, which any language that speaks Arrow can call.
#include <mullion/arrow.hpp>
#include <mullion/sql.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <new>
#include <string>
#include <string_view>
#include <vector>

namespace ml = mullion;

/// A time zone as its periods up to the year 2500, after which the last 400 years repeat, as the calendar does.
struct MullionZone {
    std::size_t count;
    const std::int64_t* begins;   ///< Seconds since 1970, ascending. The first period has no beginning.
    const std::int64_t* offsets;  ///< Seconds ahead of UTC.

    struct Period {
        std::chrono::sys_seconds begin, end;
        std::chrono::seconds offset;
    };

    [[nodiscard]] Period get_info(std::chrono::sys_seconds time) const {
        using namespace std::chrono;
        constexpr sys_seconds horizon = sys_days{2500y / 1 / 1};
        constexpr seconds cycle = years{400};
        const seconds shift = time < horizon ? 0s : ((time - horizon) / cycle + 1) * cycle;
        const std::int64_t* next =
            std::upper_bound(begins + 1, begins + count, (time - shift).time_since_epoch().count());
        const sys_seconds begin = next == begins + 1 ? sys_seconds::min() : sys_seconds{seconds{next[-1]}};
        const sys_seconds end = next == begins + count ? horizon : sys_seconds{seconds{*next}};
        return {shift == 0s ? begin : std::max(begin, horizon - cycle) + shift, end + shift,
                seconds{offsets[next - begins - 1]}};
    }
};

struct MullionQuery {
    const char* text;
    std::size_t size;  ///< Of the text, in bytes.
    int threads;
    int nulls;                ///< An `ml::NullOrder`.
    const MullionZone* zone;  ///< Null for UTC. It must outlive the result.
    const char* const* keys;  ///< Null for `select`; for `select_stream`, names and then a null.
};

/// Runs `query` on `in`, which it releases, and fills `out` with the result. On failure it calls `report` with the
/// message instead.
extern "C" [[gnu::visibility("default")]] void mullion_run(ArrowArrayStream* in, const MullionQuery* query,
                                                           ArrowArrayStream* out,
                                                           void (*report)(const char*)) noexcept {
    try {
        const std::string_view text(query->text, query->size);
        const ml::Options options{.threads = query->threads};
        const ml::Dialect dialect{.nulls = static_cast<ml::NullOrder>(query->nulls),
                                  .time_zone = query->zone != nullptr ? ml::TimeZone{query->zone} : ml::TimeZone{}};
        if (query->keys == nullptr)
            return ml::export_arrow(ml::select(ml::import_arrow(in), text, options, dialect), out);
        std::vector<std::string> keys;
        for (const char* const* key = query->keys; *key != nullptr; ++key) keys.emplace_back(*key);
        ml::select_stream(in, keys, text, out, options, dialect);
    } catch (const std::bad_alloc&) {
        report("mullion: out of memory");
    } catch (const std::exception& error) {
        report(error.what());
    }
}

/// `mullion_run` of a plain `select`.
extern "C" [[gnu::visibility("default")]] void mullion_select(ArrowArrayStream* in, const char* text, std::size_t size,
                                                              int threads, ArrowArrayStream* out,
                                                              void (*report)(const char*)) noexcept {
    const MullionQuery query{text, size, threads, 0, nullptr, nullptr};
    mullion_run(in, &query, out, report);
}
