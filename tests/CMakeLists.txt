# Each <folder>/<name>_test.cpp is a program, <folder>_<name>_test, and a CTest test, <folder>/<name>.
#
# The target "unit_tests" builds them all and the label "unit" runs them. "thread_tests" and "threads" do the same for
# the files with a test case tagged [threads].

mullion_need(found Catch2 fmt nlohmann_json)
if(NOT found)
    return()
endif()

add_library(mullion_test_settings INTERFACE)
target_include_directories(mullion_test_settings INTERFACE .)
target_compile_definitions(mullion_test_settings INTERFACE MULLION_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(mullion_test_settings INTERFACE
    mullion::compiled mullion::show mullion_warnings nlohmann_json::nlohmann_json Catch2::Catch2)

# Debian's compiled main of Catch2 2.13 serves only its own standard library and architecture, so it is built here.
add_library(mullion_test_main OBJECT support/main.cpp)
target_link_libraries(mullion_test_main PUBLIC Catch2::Catch2)
get_target_property(catch_type Catch2::Catch2 TYPE)
if(NOT catch_type STREQUAL "INTERFACE_LIBRARY")
    target_link_libraries(mullion_test_main PUBLIC Catch2::Catch2WithMain)
endif()

# None of mullion's headers is precompiled: each test includes them as a user would.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(mullion_test_pch OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(mullion_test_pch PRIVATE mullion_test_settings)
target_precompile_headers(mullion_test_pch PRIVATE support/catch.hpp ${MULLION_STANDARD_HEADERS})

add_custom_target(unit_tests)
add_custom_target(thread_tests)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
foreach(source IN LISTS sources)
    string(REGEX REPLACE "_test[.]cpp$" "" name ${source})
    string(MAKE_C_IDENTIFIER ${name}_test program)
    add_executable(${program} ${source})
    target_link_libraries(${program} PRIVATE mullion_test_settings mullion_test_main)
    target_precompile_headers(${program} REUSE_FROM mullion_test_pch)
    add_test(NAME ${name} COMMAND ${program})
    set_property(TEST ${name} PROPERTY ENVIRONMENT TZ=PST8)  # Nothing may depend on the machine's time zone.

    add_dependencies(unit_tests ${program})
    set_property(TEST ${name} PROPERTY LABELS unit)
    file(STRINGS ${source} uses_threads REGEX "\\[threads\\]")
    if(uses_threads)
        add_dependencies(thread_tests ${program})
        set_property(TEST ${name} APPEND PROPERTY LABELS threads)
    endif()
endforeach()

add_subdirectory(checks)
