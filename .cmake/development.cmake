# What mullion's own tests, examples and benchmarks share: their warnings and the libraries they need.

option(MULLION_FETCH_DEPENDENCIES "Download a pinned copy of each library that is not installed" OFF)

set(CMAKE_CXX_STANDARD 20 CACHE STRING "The C++ standard of the tests, examples and benchmarks")
set(CMAKE_CXX_EXTENSIONS OFF)

add_library(mullion_warnings INTERFACE)
if(MSVC)
    target_compile_options(mullion_warnings INTERFACE /W4 /bigobj /utf-8)
else()
    target_compile_options(mullion_warnings INTERFACE -Wall -Wextra -Wpedantic -Wconversion -Wshadow)
endif()
get_target_property(warnings mullion_warnings INTERFACE_COMPILE_OPTIONS)
target_compile_options(mullion_library PRIVATE ${warnings})
set_target_properties(mullion_library PROPERTIES CXX_STANDARD ${CMAKE_CXX_STANDARD} CXX_EXTENSIONS OFF)

# Unoptimised templates make large objects, which lld links several times as fast as the default linker.
include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=lld MULLION_HAS_LLD)
if(MULLION_HAS_LLD AND NOT CMAKE_CROSSCOMPILING)
    add_link_options(-fuse-ld=lld)
endif()

# The Debian packages of whatever is missing, one a line. setup.sh installs them.
set(MULLION_MISSING_PACKAGES ${PROJECT_BINARY_DIR}/missing-packages.txt)
file(WRITE ${MULLION_MISSING_PACKAGES} "")

# Each library's target, Debian package and pinned source.
set(mullion_dependency_Catch2 Catch2::Catch2 catch2
    URL https://github.com/catchorg/Catch2/archive/refs/tags/v3.7.1.tar.gz
    URL_HASH SHA256=c991b247a1a0d7bb9c39aa35faf0fe9e19764213f28ffba3109388e62ee0269c)
set(mullion_dependency_fmt fmt::fmt libfmt-dev
    URL https://github.com/fmtlib/fmt/archive/refs/tags/11.0.2.tar.gz
    URL_HASH SHA256=6cb1e6d37bdcb756dbbe59be438790db409cdb4868c66e888d5df9f13f7c027f)
set(mullion_dependency_nlohmann_json nlohmann_json::nlohmann_json nlohmann-json3-dev
    URL https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz
    URL_HASH SHA256=d6c65aca6b1ed68e7a182f4757257b107ae403032760ed6ef121c9d55e81757d)
set(mullion_dependency_benchmark benchmark::benchmark libbenchmark-dev
    URL https://github.com/google/benchmark/archive/refs/tags/v1.8.3.tar.gz
    URL_HASH SHA256=6bc180a57d23d4d9515519f92b0c83d61b05b5bab188961f36ac7b06b0d9e9ce)
set(mullion_dependency_date date::date-tz libhowardhinnant-date-dev
    URL https://github.com/HowardHinnant/date/archive/refs/tags/v3.0.3.tar.gz)
set(mullion_dependency_fccp fccp::fccp libfccp-dev
    URL https://github.com/ben-strasser/fast-cpp-csv-parser/archive/758f5665705a38da55322511d5b22fe2679918fe.zip)

# The CSV reader is a single header, with no CMake package of its own.
function(mullion_add_fccp include_dir)
    add_library(fccp::fccp INTERFACE IMPORTED)
    target_include_directories(fccp::fccp INTERFACE ${include_dir})
    # It cuts long file names on purpose, which GCC reports even from a system header.
    target_compile_options(fccp::fccp INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-truncation>)
endfunction()

function(mullion_find name)
    if(name STREQUAL "fccp")
        find_path(FCCP_INCLUDE_DIR libfccp/csv.h)
        if(FCCP_INCLUDE_DIR)
            mullion_add_fccp(${FCCP_INCLUDE_DIR}/libfccp)
        endif()
    elseif(name STREQUAL "fmt")
        find_package(fmt 9 QUIET)
    else()
        find_package(${name} QUIET)
    endif()
endfunction()

function(mullion_fetch name)
    message(STATUS "mullion: downloading ${name} from ${ARGV2}")
    set(BENCHMARK_ENABLE_TESTING OFF CACHE BOOL "")
    set(BENCHMARK_ENABLE_INSTALL OFF CACHE BOOL "")
    set(FMT_INSTALL OFF CACHE BOOL "")
    set(BUILD_TZ_LIB ON CACHE BOOL "")
    set(USE_SYSTEM_TZ_DB ON CACHE BOOL "")
    include(FetchContent)
    FetchContent_Declare(${name} ${ARGN})
    FetchContent_MakeAvailable(${name})
    if(name STREQUAL "fccp")
        mullion_add_fccp(${fccp_SOURCE_DIR})
    endif()
endfunction()

# mullion_need(<result> <library>...) makes the targets of libraries named above, and sets <result> to whether all
# exist. A missing library never stops a configure, so installing needs none of them; it does fail a run of ctest.
function(mullion_need result)
    set(missing)
    foreach(name IN LISTS ARGN)
        set(source ${mullion_dependency_${name}})
        list(POP_FRONT source target package)
        if(NOT TARGET ${target})
            mullion_find(${name})
        endif()
        if(NOT TARGET ${target} AND MULLION_FETCH_DEPENDENCIES)
            mullion_fetch(${name} ${source})
        endif()
        if(NOT TARGET ${target})
            list(APPEND missing ${name})
            file(APPEND ${MULLION_MISSING_PACKAGES} "${package}\n")
        endif()
    endforeach()

    if(NOT missing)
        set(${result} TRUE PARENT_SCOPE)
        return()
    endif()
    set(${result} FALSE PARENT_SCOPE)
    list(JOIN missing ", " missing)
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    set(advice "${folder}/ is not built without ${missing}, which ${folder}/run installs")
    message(STATUS "mullion: ${advice}")
    add_test(NAME ${folder}/dependencies COMMAND ${CMAKE_COMMAND} -E echo ${advice})
    set_tests_properties(${folder}/dependencies PROPERTIES WILL_FAIL TRUE)
endfunction()

# Builds this folder's fuzzer.cpp as <program>, against the library that the unit tests link. The test <name> gives it
# to the script "seeded" beside it, for a short run that is the same each time.
function(mullion_add_fuzzer name program)
    add_executable(${program} fuzzer.cpp)
    target_link_libraries(${program} PRIVATE mullion::compiled mullion_warnings)
    target_link_options(${program} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(${program} PRIVATE -l:libstdc++.so.6)  # Debian builds libFuzzer against it.
    add_dependencies(unit_tests ${program})

    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/seeded $<TARGET_FILE:${program}>)
    set_tests_properties(${name} PROPERTIES LABELS unit)
endfunction()

# The standard headers that most of the project's programs include, for precompiling.
set(MULLION_STANDARD_HEADERS
    <algorithm> <array> <chrono> <cmath> <cstdint> <deque> <functional> <iostream> <map> <memory> <memory_resource>
    <mutex> <numeric> <optional> <random> <ranges> <span> <string> <thread> <tuple> <variant> <vector>)
