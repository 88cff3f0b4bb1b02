// What sql.hpp and arrow.hpp give together: `select_stream`. Whichever comes second includes this.
#pragma once

#include <mullion/sql/stream/api.hpp>

#ifndef MULLION_COMPILED
#include <mullion/compiled/select_stream.hpp>
#endif
