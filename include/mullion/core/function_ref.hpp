// A borrowed callable, so that the code which calls it is compiled once.
#pragma once

#include <mullion/core/config.hpp>

namespace mullion::detail {

template <class Signature>
class FunctionRef;

template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
public:
    template <class F>
    FunctionRef(const F& callable) : callable_(&callable), call_(&call<F>) {}

    Result operator()(Args... args) const { return call_(callable_, static_cast<Args&&>(args)...); }

private:
    template <class F>
    static Result call(const void* callable, Args... args) {
        return (*static_cast<const F*>(callable))(static_cast<Args&&>(args)...);
    }

    const void* callable_;
    Result (*call_)(const void*, Args...);
};

}  // namespace mullion::detail
