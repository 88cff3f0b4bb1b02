// The definitions of the SQL front end's entry points.
#pragma once

#include <mullion/sql/select.hpp>
