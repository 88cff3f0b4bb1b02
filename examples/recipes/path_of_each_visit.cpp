// Which pages did each visit pass through, and in what order?
//
// In SQL:
//     string_agg(page, ' > ') over w as path, size(collect_set(page) over w) as different
//     window w as (partition by visit order by time)
#include <mullion/show.hpp>

#include <chrono>
#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

int main() {
    const std::vector visit{1, 2, 1, 1, 2, 1, 2};
    const std::vector<minutes> time{9h, 9h + 1min, 9h + 2min, 9h + 5min, 9h + 6min, 9h + 8min, 9h + 9min};
    const std::vector<std::string> page{"home", "offers", "kettle", "home", "toaster", "pay", "offers"};
    std::cout << ml::show(named("visit", visit), named("time", time), named("page", page));

    // Each row holds all that came before it, so the size of such a result grows as the square of a visit's length.
    const auto so_far = ml::partition_by(visit).order_by(time).frame(ml::running);
    const auto [path, seen] = ml::evaluate(so_far, ml::string_agg(page, " > "), ml::collect_set(page));

    std::vector<std::size_t> different;
    for (const auto pages : seen) different.push_back(pages.size());

    std::cout << "\nThe path to each click, and how many different pages it has\n"
              << ml::show(named("visit", visit), named("time", time), named("path", path),
                          named("different", different));
}
