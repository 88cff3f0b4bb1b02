# What the compiler checks: headers alone and together, misuse that must not compile, and the manual's snippets.

if(MSVC)
    return()  # These need the options of g++ or clang++.
endif()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/*.hpp)
list(REMOVE_ITEM headers mullion/implementation.hpp)  # Only one file may include it: see tests/consumers.

# Two translation units, each with every header, link and run without exceptions or RTTI.
list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n" OUTPUT_VARIABLE every_header)
string(JOIN "" every_header ${every_header})
file(CONFIGURE OUTPUT every_header.hpp CONTENT "${every_header}")
file(CONFIGURE OUTPUT every_header.cpp CONTENT "")
add_executable(no_exceptions no_exceptions.cpp ${CMAKE_CURRENT_BINARY_DIR}/every_header.cpp)
target_link_libraries(no_exceptions PRIVATE mullion::show mullion_warnings)
target_compile_options(no_exceptions PRIVATE -fno-exceptions -fno-rtti)
target_precompile_headers(no_exceptions PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/every_header.hpp)
foreach(scenario IN ITEMS results own_handler default_handler returning_handler)
    add_test(NAME no_exceptions/${scenario} COMMAND no_exceptions ${scenario})
endforeach()
set_tests_properties(no_exceptions/default_handler PROPERTIES
    PASS_REGULAR_EXPRESSION "mullion: [^\n]*ntile.*aborted")
set_tests_properties(no_exceptions/returning_handler PROPERTIES PASS_REGULAR_EXPRESSION "handled.*aborted")

add_subdirectory(modes)

# The remaining tests call the compiler themselves, and stop short of generating code.
separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_COMPILER_ARG1} ${CMAKE_CXX_FLAGS}")
list(FILTER flags EXCLUDE REGEX "^-Werror")
set(fmt_include "$<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>")
set(compiler ${CMAKE_CXX_COMPILER} ${flags} ${CMAKE_CXX${CMAKE_CXX_STANDARD}_STANDARD_COMPILE_OPTION}
    -DMULLION_COMPILED -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/tests "-I$<JOIN:${fmt_include},$<SEMICOLON>-I>")

include(headers_alone.cmake)

# The others share one precompiled header, which both compilers pick up beside the file named by -include.
set(prelude ${CMAKE_CURRENT_BINARY_DIR}/prelude.hpp)
list(TRANSFORM MULLION_STANDARD_HEADERS REPLACE ".+" "#include \\0\n" OUTPUT_VARIABLE includes)
string(JOIN "" includes ${includes} "#include <mullion/mullion.hpp>\n" "#include <mullion/show.hpp>\n")
file(CONFIGURE OUTPUT ${prelude} CONTENT "${includes}")
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    set(instantiate -fpch-instantiate-templates)
endif()
add_test(NAME precompile COMMAND ${compiler} ${instantiate} -x c++-header ${prelude} -o ${prelude}.gch
    COMMAND_EXPAND_LISTS)
set_tests_properties(precompile PROPERTIES FIXTURES_SETUP prelude)

# Adds a test that runs a script of this folder on one file.
function(add_compiler_test name script source)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} "-DCOMPILER=${compiler};-fsyntax-only" -DPRELUDE=${prelude}
        -DSOURCE=${source} ${ARGN} -P ${CMAKE_CURRENT_SOURCE_DIR}/${script})
    set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED prelude)
endfunction()

add_compiler_test(lookup lookup.cmake ${CMAKE_CURRENT_SOURCE_DIR}/lookup.cpp
    -DHEADERS=${PROJECT_SOURCE_DIR}/include -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/lookup)

# -ffast-math draws a warning, and is an error where a null would go unseen.
add_test(NAME fast_math COMMAND ${compiler} -fsyntax-only -ffast-math ${CMAKE_CURRENT_SOURCE_DIR}/fast_math.cpp
    COMMAND_EXPAND_LISTS)
set_tests_properties(fast_math PROPERTIES PASS_REGULAR_EXPRESSION "warning: [^\n]*-ffast-math.*cannot see NaN")

file(GLOB sources CONFIGURE_DEPENDS ../must_fail/*.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    add_compiler_test(must_fail/${name}/twin must_fail.cmake ${source})
    file(READ ${source} text)
    string(REGEX MATCHALL "// MISUSE [0-9]+:" misuses "${text}")
    list(TRANSFORM misuses REPLACE "[^0-9]" "")
    foreach(misuse IN LISTS misuses)
        add_compiler_test(must_fail/${name}/${misuse} must_fail.cmake ${source} -DMISUSE=${misuse})
    endforeach()
endforeach()

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/examples/README.md)
list(REMOVE_ITEM pages docs/tour.md)  # Its programs are built and run with the examples.
foreach(page IN LISTS pages)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${page})
    file(STRINGS ${PROJECT_SOURCE_DIR}/${page} has_snippets REGEX "```cpp")
    if(has_snippets)
        add_compiler_test(snippets/${page} snippets.cmake ${PROJECT_SOURCE_DIR}/${page}
            -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/snippets/${page})
    endif()
endforeach()
