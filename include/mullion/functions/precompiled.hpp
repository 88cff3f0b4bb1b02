// The commonest functions of doubles and 64-bit integers, which the compiled library holds so that no caller compiles
// them.
#pragma once

#include <mullion/functions/extreme.hpp>
#include <mullion/functions/offset.hpp>
#include <mullion/functions/ranking.hpp>
#include <mullion/functions/sum.hpp>

#include <cstdint>

// `prefix` is `extern template` to declare them, and `template` to define them.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords and types.
#define MULLION_COMMON_FUNCTIONS_OF(prefix, Cell)            \
    prefix class FrameAggregate<Sum<Cell>, Cell>;            \
    prefix class FrameAggregate<Avg<Cell>, Cell>;            \
    prefix class FrameAggregate<Extreme<Cell, false>, Cell>; \
    prefix class FrameAggregate<Extreme<Cell, true>, Cell>;  \
    prefix class PickFunction<Cell, ChooseByStep>;           \
    prefix class PickFunction<Cell, ChooseNth>;

#define MULLION_COMMON_FUNCTIONS(prefix)              \
    namespace mullion::detail {                       \
    prefix class RankingFunction<RowNumber>;          \
    prefix class RankingFunction<Rank>;               \
    prefix class RankingFunction<DenseRank>;          \
    MULLION_COMMON_FUNCTIONS_OF(prefix, double)       \
    MULLION_COMMON_FUNCTIONS_OF(prefix, std::int64_t) \
    }
// NOLINTEND(bugprone-macro-parentheses)

#ifdef MULLION_COMPILED
// NOLINTNEXTLINE(cppcoreguidelines-virtual-class-destructor): a function is never deleted through a base.
MULLION_COMMON_FUNCTIONS(extern template)
#endif
