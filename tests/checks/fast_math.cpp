// Under -ffast-math this must not compile: the NaN would be counted as a value.
#include <mullion/functions/map.hpp>

#include <vector>

auto without_nan(const std::vector<double>& readings) { return mullion::nan_as_null(readings); }
