// How do row_number, rank and dense_rank differ when prices tie?
//
// In SQL:
//     row_number() over w as row_number, rank() over w as rank, dense_rank() over w as dense_rank
//     window w as (order by price desc)
#include <mullion/show.hpp>

#include <iostream>
#include <vector>

namespace ml = mullion;
using ml::named;

int main() {
    const std::vector trade{1, 2, 3, 4, 5, 6, 7};
    const std::vector price{101.5, 101.25, 101.25, 100.75, 100.5, 100.5, 99.75};
    std::cout << ml::show({.decimals = 2}, named("trade", trade), named("price", price));

    const auto [row_number, rank, dense_rank] =
        ml::evaluate(ml::order_by(ml::desc(price)),
                     ml::row_number(),   // Tied rows are numbered in their input order.
                     ml::rank(),         // They share a rank, and leave a gap after them.
                     ml::dense_rank());  // They share a rank, and leave no gap.

    std::cout << "\nThree ways to rank, highest price first\n"
              << ml::show({.decimals = 2}, named("trade", trade), named("price", price),
                          named("row_number", row_number), named("rank", rank), named("dense_rank", dense_rank));
}
