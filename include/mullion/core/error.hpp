// The one error type, and how the library raises it with and without exceptions.
#pragma once

#include <mullion/core/platform.hpp>

#include <array>
#include <atomic>
#include <concepts>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>

// Errors and their handler pass between files of any mode, so they stand outside `mullion`: see config.hpp.
namespace mullion_errors {

/// What went wrong, for programs. The message is for people and may change.
enum class ErrorCode {
    length_mismatch,   ///< Columns of unequal length.
    invalid_argument,  ///< A value outside what the function accepts, such as `ntile(0)`.
    invalid_offset,    ///< A negative, NaN or null frame offset.
    overflow,          ///< An exact result that does not fit its type.
    too_many_rows,     ///< More than `max_rows` rows.
    out_of_range,      ///< A row or column number past the end.
    syntax,            ///< SQL text that does not parse.
    unknown_name,      ///< No such column, window or function.
    type_mismatch,     ///< A run-time column of the wrong type for its use.
    unsupported,       ///< Valid SQL or Arrow that mullion does not compute.
    limit_exceeded,    ///< Input past a stated limit of length or nesting.
    arrow,             ///< A malformed or failing Arrow stream.
    out_of_order,      ///< A row that comes before the last one that a stream took.
    bad_checkpoint,    ///< A checkpoint that is damaged or of another query, or that could not be written.
};

/// Every error that types cannot show.
class Error : public std::runtime_error {
public:
    Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

    [[nodiscard]] ErrorCode code() const noexcept { return code_; }

private:
    ErrorCode code_;
};

/// Receives errors under -fno-exceptions, on the thread that met them. If it returns, the program aborts.
using ErrorHandler = void (*)(const Error&);

inline std::atomic<ErrorHandler> handler{nullptr};

}  // namespace mullion_errors

namespace mullion {

using mullion_errors::Error;
using mullion_errors::ErrorCode;
using mullion_errors::ErrorHandler;

namespace detail {

/// Text or an integer, in a message.
class MessagePart {
public:
    MessagePart(std::string_view text) : text_(text) {}

    template <std::integral T>
    MessagePart(T number)
        : text_(number < T{} ? "-" : ""), is_number_(true), size_(static_cast<unsigned long long>(number)) {}

    void append_to(std::string& message) const {
        message += text_;
        if (!is_number_) return;
        std::array<char, 24> digits{};
        std::snprintf(digits.data(), digits.size(), "%llu", text_.empty() ? size_ : 0 - size_);
        message += digits.data();
    }

private:
    std::string_view text_;
    bool is_number_ = false;
    unsigned long long size_ = 0;
};

inline constexpr std::string_view message_prefix = "mullion: ";

[[noreturn]] MULLION_COLD inline void raise(ErrorCode code, std::initializer_list<MessagePart> parts) {
    std::string message{message_prefix};
    for (const MessagePart& part : parts) part.append_to(message);
#ifdef MULLION_EXCEPTIONS
    throw Error(code, message);
#else
    if (const ErrorHandler handler = mullion_errors::handler.load()) {
        handler(Error(code, message));
    } else {
        std::fprintf(stderr, "%s\n", message.c_str());
    }
    std::abort();
#endif
}

/// Raises an `Error` whose message is the parts, text or integers, in a row.
template <class... Parts>
[[noreturn]] MULLION_COLD void fail(ErrorCode code, const Parts&... parts) {
    raise(code, {MessagePart(parts)...});
}

/// False, but only once instantiated: for a `static_assert` in the last branch of an `if constexpr`.
template <class...>
inline constexpr bool never = false;

}  // namespace detail

/// Replaces the handler used under -fno-exceptions and returns the old one. Null, the default, prints and aborts.
inline ErrorHandler set_error_handler(ErrorHandler handler) noexcept {
    return mullion_errors::handler.exchange(handler);
}

}  // namespace mullion
