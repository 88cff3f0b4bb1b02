// A set of features. Which ones it holds is no part of its type, so a file that includes this compiles none of them.
#pragma once

#include <mullion/any_call.hpp>

#include <istream>
#include <span>
#include <string>
#include <vector>

struct Bar {
    std::string symbol;
    int day;
    double close;
};

class Features {
public:
    /// Reads a name, a function and a number of days from each line.
    explicit Features(std::istream& configuration);

    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

    /// A column for each name.
    [[nodiscard]] std::vector<mullion::NullableColumn<double>> of(std::span<const Bar> bars) const;

private:
    using Feature = mullion::AnyCall<Bar, double>;

    std::vector<Feature> read(std::istream& configuration);

    std::vector<std::string> names_;
    mullion::Query<std::vector<Feature>> query_;
};
