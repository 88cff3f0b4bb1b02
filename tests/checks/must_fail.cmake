# Checks one file of tests/must_fail. As it stands, it must compile: that is each misuse's twin. Under -DMISUSE=<n> it
# must give one error and no more, which holds the text on its line "// MISUSE <n>: <text>".

if(NOT DEFINED MISUSE)
    execute_process(COMMAND ${COMPILER} -include ${PRELUDE} ${SOURCE} COMMAND_ERROR_IS_FATAL ANY)
    return()
endif()

file(READ ${SOURCE} text)
if(NOT text MATCHES "// MISUSE ${MISUSE}: +([^\r\n]+)")
    message(FATAL_ERROR "Misuse ${MISUSE} gives no text to expect")
endif()
set(expected "${CMAKE_MATCH_1}")

set(ENV{LC_ALL} C)
execute_process(COMMAND ${COMPILER} -include ${PRELUDE} -DMISUSE=${MISUSE} ${SOURCE}
    ERROR_VARIABLE diagnostics RESULT_VARIABLE failed)
if(NOT failed)
    message(FATAL_ERROR "Misuse ${MISUSE} compiled. It should fail with: ${expected}")
endif()

# Only the error's own line counts: the source lines quoted around it may hold the text too.
string(REGEX MATCH ": error: [^\n]*" first_error "${diagnostics}")
string(FIND "${first_error}" "${expected}" position)
string(REGEX MATCHALL ": error: " errors "${diagnostics}")
list(LENGTH errors count)
if(position EQUAL -1 OR NOT count EQUAL 1)
    message(NOTICE "${diagnostics}")
    message(FATAL_ERROR "Misuse ${MISUSE} should give one error, with: ${expected}")
endif()
