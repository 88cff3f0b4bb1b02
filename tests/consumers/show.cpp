// An outside program that needs mullion::show. It fails unless the table is right.
#include <mullion/show.hpp>

#include <cstdlib>
#include <vector>

int main() {
    const std::vector<int> day{7};
    const bool right = mullion::show(mullion::named("day", day)) == "+---+\n|day|\n+---+\n|  7|\n+---+\n";
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
