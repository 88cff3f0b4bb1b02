// The definitions of Arrow's entry points.
#pragma once

#include <mullion/arrow/export.hpp>
#include <mullion/arrow/import.hpp>
