// Window functions chosen at run time: SQL text on a `Table`. It needs only the standard library.
#pragma once

#include <mullion/mullion.hpp>
#include <mullion/sql/api.hpp>

#ifndef MULLION_COMPILED
#include <mullion/compiled/sql.hpp>
#include <mullion/compiled/sql_functions.hpp>
#include <mullion/compiled/sql_scalars.hpp>
#endif
