// The definition of `select_stream`.
#pragma once

#include <mullion/sql/stream/select_stream.hpp>
