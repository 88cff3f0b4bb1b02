// The definitions of the entry points that lead to SQL's window functions.
#pragma once

#include <mullion/functions/precompiled.hpp>
#include <mullion/sql/functions/catalog.hpp>
