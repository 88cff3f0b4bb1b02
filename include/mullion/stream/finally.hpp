// An action at the end of a scope, which is how a stream copes with an exception without catching it.
#pragma once

#include <mullion/core/config.hpp>

#include <utility>

namespace mullion::detail::online {

/// Calls `action` when it goes out of scope, unless it was dismissed.
template <class Action>
class Finally {
public:
    explicit Finally(Action action) : action_(std::move(action)) {}
    Finally(const Finally&) = delete;
    Finally& operator=(const Finally&) = delete;
    ~Finally() {
        if (armed_) action_();
    }

    void dismiss() { armed_ = false; }

private:
    Action action_;
    bool armed_ = true;
};

}  // namespace mullion::detail::online
