// The definitions of the entry points that lead to SQL's window functions.
#pragma once

#include <mullion/sql/functions/catalog.hpp>
