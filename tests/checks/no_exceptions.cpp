// Runs mullion as built with -fno-exceptions -fno-rtti: the argument names one scenario.
#include <mullion/mullion.hpp>
#include <mullion/show.hpp>
#include <mullion/stream.hpp>

#include <algorithm>
#include <csignal>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string_view>
#include <vector>

namespace ml = mullion;

namespace {

bool results_are_right() {
    std::vector<int> ones(300'000, 1);
    const auto [number, total] =
        ml::evaluate(ml::Options{.threads = 2}, ml::order_by(ones), ml::row_number(), ml::sum(ones).over(ml::running));
    std::vector<long long> expected(ones.size());
    std::iota(expected.begin(), expected.end(), 1);
    return std::ranges::equal(number, expected) && std::ranges::equal(total.values(), expected) &&
           ml::show(ml::named("total", total)).find("total") != std::string_view::npos;
}

bool a_stream_is_right() {
    struct Tick {
        int time, size;
    };
    ml::Stream live{ml::Query{ml::order_by(&Tick::time), ml::sum(&Tick::size).over(ml::trailing_rows(2))}};
    live.push_all(std::vector<Tick>{{1, 10}, {2, 20}});
    return !live.accepts({1, 0}) && live.push({3, 30}) == 50;
}

void raise_an_error() {
    const std::vector<int> score{3, 1, 2};
    static_cast<void>(ml::evaluate(ml::order_by(score), ml::ntile(0)));
}

}  // namespace

int main(int argc, char** argv) {
    const std::string_view scenario = argc == 2 ? argv[1] : "";
    if (scenario == "results") return results_are_right() && a_stream_is_right() ? EXIT_SUCCESS : EXIT_FAILURE;

    // CTest counts any signal as a failure, so an abort is reported in words.
    std::signal(SIGABRT, [](int) {
        std::fputs("aborted\n", stderr);
        std::_Exit(EXIT_FAILURE);
    });
    if (scenario == "own_handler") {
        ml::set_error_handler([](const ml::Error& error) {
            const bool names_the_cause = std::string_view{error.what()}.find("ntile") != std::string_view::npos;
            std::_Exit(names_the_cause && error.code() == ml::ErrorCode::invalid_argument ? EXIT_SUCCESS
                                                                                          : EXIT_FAILURE);
        });
    } else if (scenario == "returning_handler") {
        ml::set_error_handler([](const ml::Error&) { std::fputs("handled\n", stderr); });
    }
    raise_an_error();
    std::fputs("the call returned in spite of its error\n", stderr);
    return EXIT_FAILURE;
}
