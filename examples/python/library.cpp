// A shared library with one C function, which any language that speaks Arrow can call.
#include <mullion/arrow.hpp>
#include <mullion/sql.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <new>
#include <optional>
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
    int nulls;                                          ///< An `ml::NullOrder`.
    const MullionZone* zone;                            ///< The session's, or null. It must outlive the result.
    const MullionZone* (*find_zone)(const char* name);  ///< Gives a column's zone, or null, and likewise. May be null.
    const char* const* keys;  ///< Null for `select`; for `select_stream`, names and then a null.
};

static std::optional<ml::TimeZone> lent(const MullionZone* zone) {
    return zone != nullptr ? std::optional(ml::TimeZone{zone}) : std::nullopt;
}

/// Runs `query` on `in`, which it releases, and fills `out` with the result. On failure it calls `report` with the
/// message instead.
extern "C" [[gnu::visibility("default")]] void mullion_run(ArrowArrayStream* in, const MullionQuery* query,
                                                           ArrowArrayStream* out,
                                                           void (*report)(const char*)) noexcept {
    try {
        const std::string_view text(query->text, query->size);
        const ml::Options options{.threads = query->threads};
        ml::Dialect dialect{.nulls = static_cast<ml::NullOrder>(query->nulls), .time_zone = lent(query->zone)};
        if (const auto find = query->find_zone)
            dialect.find_zone = [find](std::string_view name) { return lent(find(std::string(name).c_str())); };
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
