// Tables from and to Arrow's C Stream interface, with no Arrow library: `import_arrow` and `export_arrow`.
#pragma once

#include <mullion/arrow/api.hpp>
#include <mullion/mullion.hpp>

#ifndef MULLION_COMPILED
#include <mullion/compiled/arrow.hpp>
#endif

#define MULLION_HAS_ARROW
#ifdef MULLION_HAS_SQL
#include <mullion/sql/with_arrow.hpp>
#endif
