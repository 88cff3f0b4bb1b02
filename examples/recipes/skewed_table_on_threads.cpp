// How do I use every core when one key has nine rows in ten? Just ask: a large partition is shared out too.
//
// In SQL:
//     avg(bytes) over (partition by tenant order by request rows 999 preceding) as average
#include <mullion/show.hpp>

#include <iostream>
#include <vector>

namespace ml = mullion;
using ml::named;

int main() {
    std::vector<int> request;
    std::vector<int> tenant;
    std::vector<double> bytes;
    for (int i = 0; i < 200'000; ++i) {
        request.push_back(i);
        tenant.push_back(i % 10 == 3 ? 1 + i % 997 : 0);
        bytes.push_back(100 + i * 7919 % 1009);
    }
    std::cout << ml::show({.max_rows = 5}, named("request", request), named("tenant", tenant), named("bytes", bytes));

    const auto by_tenant = ml::partition_by(tenant).order_by(request);
    const auto recent = ml::avg(bytes).over(ml::trailing_rows(1000));
    const auto average = ml::evaluate({.threads = 0}, by_tenant, recent);  // 0 is every core.

    const std::vector rows{0, 1, 100'000, 199'993, 199'999};
    std::cout << "\nThe average of each tenant's last 1,000 requests, for a few rows\n"
              << ml::show({.decimals = 3, .rows = rows}, named("request", request), named("tenant", tenant),
                          named("average", average));

    const bool same = average == ml::evaluate(by_tenant, recent);
    std::cout << "\nThe same on one thread: " << (same ? "yes" : "no") << '\n';
}
