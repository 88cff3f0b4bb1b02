// A formula that reads its inner call twice at every level, for the tests that each call is computed once.
#pragma once

#include <mullion/mullion.hpp>

/// `c - lag(c)`, `Depth` times over.
template <int Depth>
auto differenced(const auto& call) {
    if constexpr (Depth == 0) {
        return call;
    } else {
        return differenced<Depth - 1>(call - mullion::lag(call));
    }
}
