// How do I ask a second question, which needs the first one's answer, without sorting again?
//
// In SQL:
//     sum(amount) over w as balance, max(balance) over w as highest
//     window w as (partition by account order by date)
#include <mullion/show.hpp>

#include <chrono>
#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

int main() {
    const std::vector<std::string> account{"ana", "ben", "ana", "ben", "ana", "ana"};
    const std::vector date{2025y / 5 / 1, 2025y / 5 / 2, 2025y / 5 / 6, 2025y / 5 / 9, 2025y / 5 / 12, 2025y / 5 / 20};
    const std::vector amount{500, 200, 250, -80, -600, 100};
    std::cout << ml::show(named("account", account), named("date", date), named("amount", amount));

    // The sort happens here, and holds for as long as account and date stay as they are.
    const ml::Partitioner sorted{ml::partition_by(account).order_by(date)};

    // Questions that are known together need no Partitioner: ml::max(ml::sum(amount)) nests the two on one sort.
    const auto balance = ml::evaluate(sorted, ml::sum(amount));
    const auto highest = ml::evaluate(sorted, ml::max(balance));

    std::cout << "\nThe balance of " << sorted.partitions().size() << " accounts, and the highest it has been\n"
              << ml::show(named("account", account), named("date", date), named("balance", balance),
                          named("highest", highest));
}
