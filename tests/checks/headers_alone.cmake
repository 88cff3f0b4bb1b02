# Each header includes core/config.hpp, directly or not, and compiles with nothing but what it includes.

foreach(header IN LISTS headers)
    file(STRINGS ${PROJECT_SOURCE_DIR}/include/${header} includes REGEX "^#include <mullion/")
    if(NOT includes AND NOT header STREQUAL "mullion/core/config.hpp")
        message(SEND_ERROR "${header} must include core/config.hpp, directly or not")
    endif()
endforeach()

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    return()
endif()

# A module map has clang hide from each header whatever the others brought, so one file checks them all.
function(add_alone_test name)
    set(includes "")
    foreach(path IN LISTS ARGN)
        string(MAKE_C_IDENTIFIER ${path} module)
        string(APPEND modules "    module ${module} { header \"${path}\" export * }\n")
        string(APPEND includes "#include \"${path}\"\n")
    endforeach()
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
    file(CONFIGURE OUTPUT ${stem}.modulemap CONTENT "module all {\n${modules}}\n")
    file(CONFIGURE OUTPUT ${stem}.cpp CONTENT "${includes}")
    add_test(NAME ${name} COMMAND ${compiler} -fsyntax-only -Xclang -fmodules-local-submodule-visibility
        -fmodule-name=all -fmodule-map-file=${stem}.modulemap ${stem}.cpp COMMAND_EXPAND_LISTS)
endfunction()

list(TRANSFORM headers PREPEND ${PROJECT_SOURCE_DIR}/include/ OUTPUT_VARIABLE paths)
add_alone_test(headers_alone/all ${paths})

# It must catch a header that leans on the one before it.
set(leaning ${CMAKE_CURRENT_BINARY_DIR}/leaning.hpp)
file(CONFIGURE OUTPUT ${leaning} CONTENT "using mullion::ErrorCode;\n")
add_alone_test(headers_alone/leaning ${PROJECT_SOURCE_DIR}/include/mullion/core/error.hpp ${leaning})
set_tests_properties(headers_alone/leaning PROPERTIES PASS_REGULAR_EXPRESSION "leaning.hpp:1:[0-9]+: error")
