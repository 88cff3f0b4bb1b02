# Checks that no function of a caller's can be found, by argument-dependent lookup, in place of one of mullion's.
#
# It declares a namesake of each of mullion's free functions, which fails to compile as soon as a call considers it.
# SOURCE includes these in the namespace of its own types. To mend a failure, qualify the call that the error names.
cmake_minimum_required(VERSION 3.21)

file(GLOB_RECURSE headers ${HEADERS}/*.hpp)
foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REGEX REPLACE "[][;]" "" text "${text}")
    string(REGEX MATCHALL "\n[^/ #\n][^(=\n]*[ &*][a-z][a-z_0-9]*[(]" declarations "${text}")
    list(TRANSFORM declarations REPLACE "^[^(]*[ &*]([a-z_0-9]+)[(]$" "\\1")
    list(APPEND names ${declarations})
endforeach()
list(REMOVE_DUPLICATES names)
list(REMOVE_ITEM names alignas alignof decltype noexcept operator requires sizeof static_assert)
if(NOT "make_call" IN_LIST names)
    message(FATAL_ERROR "The functions of ${HEADERS} were not found")
endif()

foreach(name IN LISTS names)
    string(APPEND namesakes
        "struct of_${name}; template <class... A, int = sizeof(Considered<of_${name}, A...>)> void ${name}(A&&...);\n")
endforeach()
file(WRITE ${OUTPUT}/namesakes.hpp "${namesakes}")
execute_process(COMMAND ${COMPILER} -include ${PRELUDE} -I${OUTPUT} ${SOURCE} COMMAND_ERROR_IS_FATAL ANY)
