// Turns the optimiser off for whatever is defined after this. Templates defined earlier keep it.
#pragma once

#if defined(__clang__)
#pragma clang optimize off
#elif defined(__GNUC__)
#pragma GCC optimize("O0")
#endif
