// Reads daily weather from a CSV file into columns.
#pragma once

#include <csv.h>
#include <fmt/format.h>

#include <charconv>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace weather {

struct Readings {
    std::vector<std::string> city;
    std::vector<std::chrono::sys_days> day;
    std::vector<std::optional<double>> rain;
    std::vector<std::optional<double>> high;
};

/// A cell as it was written, and where.
struct Cell {
    std::string text;
    std::string_view column;
    unsigned line;

    [[noreturn]] void refuse(std::string_view expected) const {
        throw std::runtime_error(fmt::format("line {}: {} is {:?}, but should be {}", line, column, text, expected));
    }

    [[nodiscard]] std::string name() const {
        if (text.empty()) refuse("a name");
        return text;
    }

    [[nodiscard]] std::chrono::sys_days date() const {
        // -1 unless the whole field is a number.
        const auto field = [&](std::size_t first, std::size_t last) {
            int value = -1;
            return std::from_chars(&text[first], &text[last], value).ptr == &text[last] ? value : -1;
        };
        if (text.size() == 10 && text[4] == '-' && text[7] == '-' && field(0, 4) >= 0) {
            const auto date = std::chrono::year{field(0, 4)} / field(5, 7) / field(8, 10);
            if (date.ok()) return date;
        }
        refuse("a date written YYYY-MM-DD");
    }

    /// Null if the cell is empty, which the CSV library's own conversion would read as 0.
    [[nodiscard]] std::optional<double> number() const {
        if (text.empty()) return std::nullopt;
        char* end = nullptr;
        const double value = std::strtod(text.c_str(), &end);
        if (*end != '\0' || !std::isfinite(value)) refuse("a number such as 12.5, or empty");
        return value;
    }
};

inline Readings read_csv(const std::string& path) {
    io::CSVReader<4, io::trim_chars<' ', '\t'>, io::double_quote_escape<',', '"'>, io::throw_on_overflow,
                  io::empty_line_comment>
        csv(path);
    try {
        csv.read_header(io::ignore_extra_column, "location", "date", "precipitation", "temp_max");
    } catch (const io::error::missing_column_in_header& error) {
        throw std::runtime_error(fmt::format(
            "{} The file must be UTF-8 with commas between its cells, and its first line must name the columns "
            "location, date, precipitation and temp_max, in lower case.",
            error.what()));
    }

    Readings readings;
    for (std::string city, day, rain, high; csv.read_row(city, day, rain, high);) {
        if (city.empty() && day.empty() && rain.empty() && high.empty()) continue;
        const unsigned line = csv.get_file_line();
        readings.city.push_back(Cell{city, "location", line}.name());
        readings.day.push_back(Cell{day, "date", line}.date());
        readings.rain.push_back(Cell{rain, "precipitation", line}.number());
        readings.high.push_back(Cell{high, "temp_max", line}.number());
    }
    if (readings.day.empty()) {
        throw std::runtime_error(
            fmt::format("{} has no readings after its first line. Lines must end in LF or CRLF, not CR alone.", path));
    }
    return readings;
}

}  // namespace weather
