// The tests of select and explain. They are one program, and some are tagged [threads].
#include "sql/errors.hpp"
#include "sql/expressions.hpp"
#include "sql/functions.hpp"
#include "sql/more_functions.hpp"
#include "sql/recipes.hpp"
#include "sql/spelling.hpp"
#include "sql/statements.hpp"
#include "sql/stored_cases.hpp"
