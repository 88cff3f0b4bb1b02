// The names that the tests take from the date library, where <chrono> has time zones of its own.
#pragma once

#include <chrono>

namespace date {
using namespace std::chrono;
}  // namespace date
