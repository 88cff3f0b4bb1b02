// Compiled once in each mode, with LAST_TILE naming the function.
#include <mullion/mullion.hpp>

#include <cstdint>
#include <vector>

namespace ml = mullion;

extern "C" std::int64_t LAST_TILE(int tiles) {
    const std::vector<int> score{3, 1, 2};
    return ml::evaluate(ml::order_by(score), ml::ntile(tiles))[0];
}
