// Markdown tables that set a run's figures beside their targets.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace bench {

/// A number to be read once the benchmarks have run: NaN if one that it needs was left out.
struct Figure {
    std::function<double()> value;
};

Figure operator/(const Figure& a, const Figure& b);
Figure smaller(const Figure& a, const Figure& b);
Figure largest_over_smallest(const std::vector<Figure>& figures);

struct Target {
    enum class Side { at_least, at_most };

    Side side;
    double bound;
};

inline Target at_least(double bound) { return {Target::Side::at_least, bound}; }
inline Target at_most(double bound) { return {Target::Side::at_most, bound}; }

class Table {
public:
    /// `headings` name the label and each figure of a row.
    Table(std::string title, std::vector<std::string> headings);

    /// The target is for the last figure.
    void row(std::string label, std::vector<Figure> figures, std::optional<Target> target = std::nullopt);

    /// Leaves out the rows with no figure, and is empty if that is all of them.
    [[nodiscard]] std::string markdown() const;

private:
    struct Row {
        std::string label;
        std::vector<Figure> figures;
        std::optional<Target> target;
    };

    std::string title_;
    std::vector<std::string> headings_;
    std::vector<Row> rows_;
};

}  // namespace bench
