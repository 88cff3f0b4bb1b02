// The text by which a checkpoint knows its query: a numbered line for each window and each call.
#pragma once

#include <mullion/call/call.hpp>
#include <mullion/stream/checkpoint/spelling.hpp>
#include <mullion/sweep/frame_rule.hpp>

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace mullion::detail::online {

class Description {
public:
    [[nodiscard]] const std::string& text() const { return text_; }

    /// Adds the line of something that has a state, and returns its number.
    MULLION_NOINLINE std::size_t add(std::string_view line) {
        text_.append(name_of(++lines_)).append(" ").append(line).append("\n");
        return lines_;
    }

    /// The same for something that has none, so that it does not matter how often it is computed.
    MULLION_NOINLINE std::size_t add_once(const std::string& line) {
        std::size_t& number = numbers_[line];
        return number != 0 ? number : number = add(line);
    }

    static std::string name_of(std::size_t line) { return '#' + std::to_string(line); }

    /// Refuses the description that was `saved` unless it is this one.
    MULLION_NOINLINE void check(std::string_view saved) const {
        if (saved == text_) return;
        const auto same = static_cast<std::size_t>(std::ranges::mismatch(saved, text_).in1 - saved.begin());
        const std::size_t start = saved.substr(0, same).rfind('\n') + 1;
        const auto line = [=](std::string_view all) {
            return all.substr(start, all.find('\n', same) - start).substr(0, 400);
        };
        fail(ErrorCode::bad_checkpoint, "the checkpoint is of another query: it has \"", line(saved),
             "\" where this one has \"", line(text_), "\"");
    }

private:
    std::string text_;
    std::size_t lines_ = 0;
    std::map<std::string, std::size_t> numbers_;
};

inline std::string direction_words(Direction direction) {
    return std::string(direction.descending ? " desc" : " asc") +
           (direction.nulls_first ? " nulls_first" : " nulls_last");
}

/// An offset is in rows, in groups, in the key's own unit, or in months or days.
inline std::string bound_words(const BoundRule& bound, Arithmetic arithmetic) {
    if (bound.kind == BoundKind::unbounded_preceding) return " unbounded_preceding";
    if (!bound.has_offset()) return bound.this_row ? " this_row" : " current_row";
    std::string words = " preceding";
    words += arithmetic != Arithmetic::exact ? spelled(bound.offset.real)
                                             : spelled(bound.offset.whole) + (bound.offset.fraction ? "+" : "");
    if (bound.ticks_per_day != 0) words += bound.in_days ? " days" : " months";
    if (!ZoneOffsets(bound.zone).is_utc()) words += " zoned";
    return words + (bound.exclusive ? " exclusive" : "");
}

MULLION_NOINLINE inline std::string frame_words(const FrameRule& frame) {
    const char* unit = frame.unit == Unit::rows ? " rows" : frame.unit == Unit::range ? " range" : " groups";
    const char* exclusion = frame.exclude == Exclude::current_row ? " exclude current_row"
                            : frame.exclude == Exclude::group     ? " exclude group"
                            : frame.exclude == Exclude::ties      ? " exclude ties"
                                                                  : "";
    return unit + bound_words(frame.start, frame.arithmetic) + " to" + bound_words(frame.end, frame.arithmetic) +
           exclusion;
}

/// Even a `min_periods` of 0 is named, since a `limited` call may hold its rows in another form.
MULLION_NOINLINE inline std::string modifier_words(const Settings& settings, bool limited) {
    std::string words = settings.distinct ? " distinct" : "";
    if (settings.ignore_nulls) words += " ignore_nulls";
    if (limited) words += " min_periods" + spelled(settings.min_periods);
    return words;
}

/// The constants that a kind of call holds.
template <class K>
std::string constant_words([[maybe_unused]] const K& kind) {
    std::string words;
    [[maybe_unused]] const auto amount = []<class T>(const T& given) {
        return ' ' + TypeSpeller<false>::plain<T>() + online::spelled(given);
    };
    if constexpr (K::family == Family::offset) words += " n" + spelled(kind.n);
    if constexpr (requires { *kind.n; }) words += kind.n ? " n" + spelled(*kind.n) : "";
    if constexpr (requires { kind.method.q(); }) words += " q" + spelled(kind.method.q());
    if constexpr (requires { kind.form.separator; }) words += " separator" + spelled(kind.form.separator);
    if constexpr (requires { kind.gap; }) words += " gap" + amount(kind.gap);
    if constexpr (requires { kind.rate; })
        words += " rate" + amount(kind.rate) + (kind.is_recursive ? " recursive" : "");
    if constexpr (requires { kind.scan; }) words += " initial" + online::spelled_if_seen(kind.scan.initial);
    if constexpr (requires { kind.directions; }) {
        for (const Direction direction : kind.directions) words += direction_words(direction);
    }
    return words;
}

}  // namespace mullion::detail::online
