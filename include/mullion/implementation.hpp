// The library, for a program that defines MULLION_COMPILED in every file. Exactly one of them includes this.
#pragma once

#ifndef MULLION_COMPILED
#error "<mullion/implementation.hpp> is for programs compiled with -DMULLION_COMPILED: define it in every file"
#endif

#include <mullion/compiled/arrow.hpp>
#include <mullion/compiled/engine.hpp>
#include <mullion/compiled/sql.hpp>
#include <mullion/compiled/sql_functions.hpp>
