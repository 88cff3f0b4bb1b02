// The library, for a program that defines MULLION_COMPILED in every file. Exactly one of them includes this.
#pragma once

#ifndef MULLION_COMPILED
#ifdef MULLION_ENTRY
#error \
    "include <mullion/implementation.hpp> before mullion's other headers, or define MULLION_COMPILED in this file too"
#endif
#define MULLION_COMPILED
#endif

#include <mullion/compiled/arrow.hpp>
#include <mullion/compiled/engine.hpp>
#include <mullion/compiled/sql.hpp>
#include <mullion/compiled/sql_functions.hpp>
#include <mullion/compiled/sql_scalars.hpp>
