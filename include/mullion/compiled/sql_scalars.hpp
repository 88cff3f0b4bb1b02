// The definitions of the entry points that lead to SQL's expressions.
#pragma once

#include <mullion/sql/expression/bind.hpp>
#include <mullion/sql/expression/compute.hpp>
#include <mullion/sql/expression/step_function.hpp>
