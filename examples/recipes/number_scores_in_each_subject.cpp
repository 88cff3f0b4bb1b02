// Who came first, second and third in each subject?
//
// In SQL:
//     row_number() over (partition by subject order by score desc) as place
#include <mullion/show.hpp>

#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using ml::named;

int main() {
    const std::vector<std::string> student{"Ana", "Ben", "Chloe", "Ana", "Ben", "Chloe"};
    const std::vector<std::string> subject{"maths", "maths", "maths", "physics", "physics", "physics"};
    const std::vector score{82, 95, 74, 91, 68, 88};
    std::cout << ml::show(named("student", student), named("subject", subject), named("score", score));

    // The columns stay as they are: place[i] belongs to row i.
    const auto place = ml::evaluate(ml::partition_by(subject).order_by(ml::desc(score)), ml::row_number());

    std::cout << "\nEach student's place in each subject\n"
              << ml::show(named("student", student), named("subject", subject), named("score", score),
                          named("place", place));
}
