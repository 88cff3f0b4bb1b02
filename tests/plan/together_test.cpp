// The shortcuts meet: random calls in one statement, on tables that stand in some order, against each call alone by the
// general algorithms.
#include <mullion/sql.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;

namespace {

/// Shuffled, in time order, grouped by key, sorted, or a panel; and sometimes with one row out of place.
ml::Table some_table(Random& random) {
    const std::int64_t shape = random.below(5), keys = 1 + random.below(12), ties = 1 + random.below(3);
    const auto rows = static_cast<std::size_t>(30 + random.below(120));
    auto key = generate(rows, [&](std::int64_t row) {
        return shape == 2 || shape == 3 ? row / keys : shape == 4 ? row % keys : random.below(keys);
    });
    auto time = generate(rows, [&](std::int64_t row) {
        return shape == 1 ? row / ties : shape == 3 ? row % keys / ties : shape == 4 ? row / keys : random.below(40);
    });
    if (random.chance(25)) (random.chance(50) ? key : time)[random.bits() % rows] = random.chance(50) ? -3 : 100'000;
    ml::Table table;
    table.add("k", ml::map(std::identity(), key)).add("t", ml::map(std::identity(), time));
    table.add("u", ml::map(std::identity(), random.integers(rows, 4)));
    return table.add("x", ml::map(std::identity(), random.with_nulls(random.quarters(rows), 15)));
}

/// A call on one of a few related windows, in which `@` stands for the argument. Its sums are exact.
std::string some_call(Random& random, const std::string& partition, const std::string& order) {
    const std::string over =
        " over (partition by " + (random.chance(85) ? partition : random.one_of<std::string>({"k", "t"}));
    const std::string ordered =
        over + " order by " + order + random.one_of<std::string>({"", "", ", u", ", x desc, u"});
    const std::string frame = random.one_of<std::string>({"", " rows unbounded preceding", " rows 3 preceding",
                                                          " rows between 2 preceding and 3 following",
                                                          " groups between 1 preceding and 1 following exclude ties"});
    switch (random.below(5)) {
        case 0:
            return random.one_of<std::string>({"count(@)", "count(*) filter (where u > 0)", "max(@)"}) + over + ")";
        case 1:
            return random.one_of<std::string>({"rank()", "dense_rank()", "average_rank() ignore nulls"}) + ordered +
                   ")";
        case 2:
            return random.one_of<std::string>({"row_number()", "lag(@)", "lag(@, 2) ignore nulls", "lead(@)"}) +
                   ordered + ")";
        default:
            return random.one_of<std::string>({"sum(@)", "count(@)", "min(@) filter (where u > 0)",
                                               "last_value(@) ignore nulls", "max_position(@)",
                                               "average_rank(order by @)"}) +
                   ordered + frame + ")";
    }
}

std::string applied(std::string call, const std::string& argument) {
    if (const std::size_t at = call.find('@'); at != std::string::npos) call.replace(at, 1, argument);
    return "cast(" + call + " as double)";
}

}  // namespace

TEST_CASE("Calls give together what each gives alone", "[threads]") {
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        Random random{seed};
        const ml::Table table = some_table(random);
        const bool by_key = random.chance(75);
        const std::string order = by_key ? random.one_of<std::string>({"t", "t", "t desc", "u"}) : "u";

        ml::Table alone = table;
        std::vector<std::string> names{"x"}, written_out{"x"};
        std::string text = "x";
        for (int step = 0; step < 4; ++step) {
            const ScopedTuning general{{.arbitrary_frames = true, .shortcuts = false}};
            const std::string call = some_call(random, by_key ? "k" : "t", order);
            const std::size_t argument = random.chance(50) ? 0 : random.bits() % names.size();
            names.push_back("c" + std::to_string(step));
            written_out.push_back(applied(call, written_out[argument]));
            alone.add(names.back(), ml::select(alone, applied(call, names[argument])).column<double>(0));
            text.append(", ").append(written_out.back());
        }
        INFO("seed " << seed << ": " << text);
        CHECK_SILENT(under_each_setup([&](const ml::Options& options) {
            const ml::Table together = ml::select(table, text, options);
            std::string complaint;
            for (std::size_t i = 0; i < names.size(); ++i)
                complaint +=
                    difference(values_of(together.column<double>(i)), values_of(alone.column<double>(names[i])));
            return complaint;
        }));
    }
}
