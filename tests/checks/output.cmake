# Runs PROGRAM, which must succeed and print exactly the file EXPECTED.

execute_process(COMMAND ${PROGRAM} OUTPUT_VARIABLE actual ENCODING UTF8 COMMAND_ERROR_IS_FATAL ANY)
file(READ ${EXPECTED} expected)
if(NOT "${actual}" STREQUAL "${expected}")
    message(NOTICE "Expected:\n${expected}\nPrinted:\n${actual}")
    message(FATAL_ERROR "The output differs from ${EXPECTED}")
endif()
