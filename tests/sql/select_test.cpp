// The tests of select and explain. They are one program, since each that calls select compiles the whole evaluator.
#include "sql/errors.hpp"
#include "sql/expressions.hpp"
#include "sql/functions.hpp"
#include "sql/plans.hpp"
#include "sql/recipes.hpp"
#include "sql/spelling.hpp"
#include "sql/statements.hpp"
#include "sql/stored_cases.hpp"
