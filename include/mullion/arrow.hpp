// Tables from and to Arrow's C Stream interface, with no Arrow library, and SQL on such streams.
#pragma once

#include <mullion/arrow/api.hpp>
#include <mullion/sql.hpp>
#include <mullion/sql/stream/api.hpp>

#ifndef MULLION_COMPILED
#include <mullion/compiled/arrow.hpp>
#include <mullion/compiled/select_stream.hpp>
#endif
