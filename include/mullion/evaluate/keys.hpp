// A window's keys on their own, for what only sorts.
#pragma once

#include <mullion/call/checks.hpp>
#include <mullion/evaluate/planner.hpp>

namespace mullion::detail {

/// Computes those that are calls. They last as long as `draft`. `rows` may be null.
template <class Range, class Spec>
WindowKeys keys_of(Draft& draft, Range* rows, const Spec& spec) {
    Planner<Range> planner{draft, rows};
    TypedWindow& window = *Walk(draft.terms, planner, spec).default_window().handle;
    if constexpr (SummaryOf<Spec>::has_call) {
        for (plan::Node* key : window.keys) ++key->results;
        plan::schedule(draft.graph);
        plan::run(draft.context, draft.graph, draft.rows.rows());
    }
    return window.open();
}

/// Holds the `static_assert`s for sorting by a window on containers.
template <class Spec>
constexpr bool check_sortable() {
    if constexpr (detail::check_keys<Spec>()) return detail::check_containers<Spec>();
    return false;
}

}  // namespace mullion::detail
