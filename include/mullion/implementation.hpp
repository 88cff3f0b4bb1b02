// The library, for a program that defines MULLION_COMPILED in every file. Exactly one of them includes this.
#pragma once

#ifndef MULLION_COMPILED
#ifdef MULLION_ENTRY
#error "define MULLION_COMPILED in this file too, or include <mullion/implementation.hpp> first"
#endif
#define MULLION_COMPILED
#endif

#include <mullion/compiled/arrow.hpp>
#include <mullion/compiled/engine.hpp>
#include <mullion/compiled/select_stream.hpp>
#include <mullion/compiled/sql.hpp>
#include <mullion/compiled/sql_functions.hpp>
#include <mullion/compiled/sql_scalars.hpp>
