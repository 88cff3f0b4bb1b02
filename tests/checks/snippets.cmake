# Compiles every C++ block of one Markdown page. Errors point at the page's own lines.
#
#   ```cpp with "int main("   A whole program, compiled alone exactly as it stands.
#   ```cpp                    Statements. A page's blocks run on in one function: each sees the names of those before
#                             it, and may declare them again.
#   ```cpp declarations       Functions, templates and types, placed before that function.
#   <!-- cpp ... -->          Statements that the reader does not see, such as the columns the next block uses.
#
# Outside whole programs, mullion.hpp, show.hpp, the common standard headers and "namespace ml = mullion" are given,
# and a block's own #include lines move to the top.
cmake_minimum_required(VERSION 3.21)

function(compile name code)
    file(WRITE ${OUTPUT}.${name}.cpp "${code}")
    execute_process(COMMAND ${COMPILER} ${ARGN} ${OUTPUT}.${name}.cpp COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Moves the text before the first <delimiter> from "rest" into <result>, and counts its lines.
macro(take_until delimiter result)
    string(FIND "${rest}" "${delimiter}" position)
    if(position EQUAL -1)
        message(FATAL_ERROR "${SOURCE}:${line}: this block has no closing ${delimiter}")
    endif()
    string(SUBSTRING "${rest}" 0 ${position} ${result})
    string(SUBSTRING "${rest}" ${position} -1 rest)
    string(REGEX REPLACE "[^\n]" "" newlines "${${result}}")
    string(LENGTH "${newlines}" count)
    math(EXPR line "${line} + ${count}")
endmacro()

file(READ ${SOURCE} rest)
set(line 1)
while(rest MATCHES "```cpp[^\n]*|<!-- cpp")
    set(opening "${CMAKE_MATCH_0}")
    take_until("${opening}" prose)
    string(LENGTH "${opening}" length)
    string(SUBSTRING "${rest}" ${length} -1 rest)
    set(origin "\n#line ${line} \"${SOURCE}\"\n")
    if(opening MATCHES "^<")
        take_until("-->" code)
    else()
        take_until("```" code)
    endif()

    if(code MATCHES "int main\\(")
        compile(${line} "${origin}${code}")
        continue()
    endif()
    string(REGEX MATCHALL "#include *<[^>]+>" own_includes "${code}")
    list(APPEND includes ${own_includes})
    string(REGEX REPLACE "#include *<[^>]+>" "" code "${code}")
    if(opening MATCHES "declarations")
        string(APPEND declarations "${origin}${code}")
    else()
        string(APPEND statements "{${origin}${code}\n")
        string(APPEND closing_braces "}")
    endif()
endwhile()

if(DEFINED declarations OR DEFINED statements)
    list(JOIN includes "\n" includes)
    compile(blocks "${includes}\nnamespace ml = mullion;${declarations}\nvoid page() {${statements}${closing_braces}}\n"
        -include ${PRELUDE})
endif()
