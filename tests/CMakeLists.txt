# Each <folder>/<name>_test.cpp is a CTest test, <folder>/<name>. The target "unit_tests" builds them all and the label
# "unit" runs them. If MULLION_TEST_FILTER begins with a tag, such as [threads], only the files that hold it are built.
#
# The files share most of what they instantiate, so they are joined into a few programs. While working on one file,
# turn MULLION_JOIN_TESTS off: each is then a program, <folder>_<name>_test.

option(MULLION_JOIN_TESTS "Compile several test files as one" ON)
option(MULLION_OPTIMISE_LIBRARY "Compile the library at -O2" OFF)
option(MULLION_OPTIMISE_TESTS "Compile the library, and its templates in the oracle tests, at -O2" OFF)
option(MULLION_BUILD_FUZZER "Give each fuzzer a short seeded run; they need clang" OFF)
set(MULLION_TEST_FILTER "" CACHE STRING "Which test cases to run, in Catch2's notation, such as ~[large]")
set(MULLION_TEST_FILES "." CACHE STRING "Which test files to build, as a regular expression such as ^arrow/")

mullion_need(found Catch2 fmt nlohmann_json)
if(NOT found)
    return()
endif()
include(${PROJECT_SOURCE_DIR}/.cmake/join.cmake)

add_library(mullion_test_settings INTERFACE)
target_include_directories(mullion_test_settings INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(mullion_test_settings INTERFACE MULLION_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(mullion_test_settings INTERFACE
    mullion::compiled mullion::show mullion_warnings nlohmann_json::nlohmann_json Catch2::Catch2)

# Debian's date library serves only its own standard library and architecture. Elsewhere <chrono> may stand in for it.
include(CheckCXXSourceCompiles)
check_cxx_source_compiles("#include <chrono>\nint main() { std::chrono::locate_zone(\"UTC\"); }" MULLION_STANDARD_ZONES)
if(MULLION_STANDARD_ZONES)
    target_include_directories(mullion_test_settings INTERFACE support/standard_zones)
elseif(CMAKE_CROSSCOMPILING)
    target_compile_definitions(mullion_test_settings INTERFACE MULLION_TESTS_LACK_ZONES)
else()
    mullion_need(found date)
    if(NOT found)
        return()
    endif()
    target_link_libraries(mullion_test_settings INTERFACE date::date-tz)
endif()

# The same holds for its compiled main of Catch2 2.13, so that is built here.
add_library(mullion_test_main OBJECT support/main.cpp)
target_link_libraries(mullion_test_main PUBLIC Catch2::Catch2)
get_target_property(catch_type Catch2::Catch2 TYPE)
if(NOT catch_type STREQUAL "INTERFACE_LIBRARY")
    target_link_libraries(mullion_test_main PUBLIC Catch2::Catch2WithMain)
endif()

if(MULLION_OPTIMISE_LIBRARY OR MULLION_OPTIMISE_TESTS)
    target_compile_options(mullion_library PRIVATE -O2)
endif()

# The library's parts share much too. tests/consumers builds them apart.
set_target_properties(mullion_library PROPERTIES UNITY_BUILD ${MULLION_JOIN_TESTS})

add_custom_target(unit_tests)
set(on_the_oracle "#include \"(oracle/harness|stream/)")

# Makes one program of the files, and a test of each.
function(add_test_program program)
    # The tests' own code and the oracle stay unoptimised: that is quicker to compile, and keeps them a plain reference.
    file(READ ${ARGV1} text)
    if(MULLION_OPTIMISE_TESTS AND text MATCHES "${on_the_oracle}")
        set(level -O2)
        set(after_library "#include <mullion/mullion.hpp>\n#include \"support/unoptimised.hpp\"\n")
    endif()
    if(ARGC EQUAL 2)
        add_executable(${program} ${ARGN})
    else()
        list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
        mullion_join(${CMAKE_CURRENT_BINARY_DIR}/${program}.cpp "${after_library}" ${paths})
        add_executable(${program} ${CMAKE_CURRENT_BINARY_DIR}/${program}.cpp)
    endif()
    target_link_libraries(${program} PRIVATE mullion_test_settings mullion_test_main)
    target_compile_options(${program} PRIVATE ${level})
    add_dependencies(unit_tests ${program})

    set(others "")
    foreach(source IN LISTS ARGN)
        cmake_path(GET source STEM stem)
        string(APPEND others "~[#${stem}]")
    endforeach()
    foreach(source IN LISTS ARGN)
        # A file's test runs every case that is not another file's, so none that stands in a header is missed.
        cmake_path(GET source STEM stem)
        string(REPLACE "~[#${stem}]" "" cases "${others}")
        string(REGEX REPLACE "_test[.]cpp$" "" name ${source})
        add_test(NAME ${name} COMMAND ${program} --filenames-as-tags ${cases}${MULLION_TEST_FILTER})
        # Nothing may depend on the machine's time zone.
        set_tests_properties(${name} PROPERTIES ENVIRONMENT TZ=PST8 LABELS unit)
    endforeach()
endfunction()

# Files are joined with those that instantiate the same templates: of streams, of evaluate, or of run-time tables.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(FILTER sources INCLUDE REGEX "${MULLION_TEST_FILES}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
set(programs "")
string(REGEX MATCH "^\\[[a-z]+\\]" wanted_tag "${MULLION_TEST_FILTER}")
foreach(source IN LISTS sources)
    file(READ ${source} text)
    mullion_can_join(joinable ${source})
    string(FIND "${text}" "${wanted_tag}" tag_at)
    if(tag_at EQUAL -1 OR (text MATCHES "<date/tz.h>" AND CMAKE_CROSSCOMPILING AND NOT MULLION_STANDARD_ZONES))
        continue()
    elseif(NOT MULLION_JOIN_TESTS OR NOT joinable OR NOT text MATCHES "TEST_CASE")
        string(REGEX REPLACE "[.]cpp$" "" program ${source})
        string(MAKE_C_IDENTIFIER ${program} program)
    elseif(source MATCHES "^stream/")
        set(program stream_tests)
    elseif(text MATCHES "${on_the_oracle}")
        set(program typed_tests)
    else()
        set(program table_tests)
    endif()
    list(APPEND programs ${program})
    list(APPEND ${program}_sources ${source})
endforeach()
list(REMOVE_DUPLICATES programs)
foreach(program IN LISTS programs)
    add_test_program(${program} ${${program}_sources})
endforeach()

if(MULLION_BUILD_FUZZER)
    add_subdirectory(sql/fuzz)
    add_subdirectory(stream/fuzz)
endif()
add_subdirectory(checks)
