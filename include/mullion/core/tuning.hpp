// The engine's thresholds, gathered so that tests can cross each with a small input and force each algorithm.
#pragma once

#include <mullion/core/config.hpp>

#include <cstddef>

namespace mullion::detail {

/// Any size from 1 up is valid.
struct Tuning {
    /// Rows whose frames are found and evaluated together.
    std::size_t block_rows = 4096;
    /// Rows of small partitions that one thread loads and sweeps together.
    std::size_t slab_rows = 8192;
    /// A partition with more rows than this is split between threads, in pieces of about this size.
    std::size_t piece_rows = 32768;
    /// Rows the sort aims to put in a bucket.
    std::size_t bucket_rows = 8192;
    /// The most rows sorted without tiles and buckets.
    std::size_t cached_rows = 65536;
    /// Rows in a tile, at most 65,535. Were it a power of two, a bucket's runs would all fall in the same cache sets.
    std::size_t tile_rows = 32448;
    /// The fewest rows worth a thread.
    std::size_t thread_rows = 32768;
    /// The most bytes of states that a pass with no sort keeps for its partitions.
    std::size_t state_bytes = std::size_t{8} << 20;
    /// Evaluate every frame as though its edges could jump about: by segment tree, wavelet matrix or reordered rows.
    bool arbitrary_frames = false;
    /// Skip the sort for rows in order and for windows without an order, and prune rows before `top_n` sorts.
    bool shortcuts = true;
};

/// Read once at the start of each call, on the calling thread.
inline thread_local Tuning tuning;

}  // namespace mullion::detail
