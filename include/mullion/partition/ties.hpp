// Which rows are the first of a partition.
#pragma once

#include <mullion/keys/key.hpp>

#include <cstddef>
#include <cstdint>

namespace mullion {

/// Which rows `top_n` keeps where there are ties.
enum class Ties {
    cut,    ///< `row_number() <= n`: never more than `n` rows.
    keep,   ///< `rank() <= n`: also those that tie with the last.
    dense,  ///< `dense_rank() <= n`: all rows with the first `n` distinct values.
};

namespace detail {

/// Row numbers, partition by partition in window order.
Buffer<std::size_t> top_rows(Context& context, WindowKeys keys, std::size_t size, std::int64_t n, Ties ties);

}  // namespace detail

}  // namespace mullion
