# Runs the report, PROGRAM, on the file CSV. Its tables must hold exactly the rows that SQLITE computes by check.sql.

execute_process(COMMAND ${PROGRAM} ${CSV} OUTPUT_VARIABLE report ENCODING UTF8 COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${SQLITE} -batch -bail -list -noheader -nullvalue NULL -cmd ".import --csv \"${CSV}\" csv"
    INPUT_FILE ${CMAKE_CURRENT_LIST_DIR}/check.sql OUTPUT_VARIABLE expected ENCODING UTF8 COMMAND_ERROR_IS_FATAL ANY)

# Leave the rows as SQLite prints them: no title, heading, rule, padding or outer bars.
set(rule "[+][-+]+\n")
string(REGEX REPLACE "[^\n]+\n${rule}[^\n]+\n${rule}" "" rows "${report}")
string(REGEX REPLACE "${rule}\n" "" rows "${rows}")
string(REGEX REPLACE "[|] +" "|" rows "${rows}")
string(REGEX REPLACE "[|]([^\n]*)[|]\n" "\\1\n" rows "${rows}")

if(expected STREQUAL "" OR NOT rows STREQUAL expected)
    message(NOTICE "SQLite:\n${expected}\nThe report:\n${rows}")
    message(FATAL_ERROR "The report on ${CSV} differs from SQLite's")
endif()
