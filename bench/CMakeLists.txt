# One program for each file in suites/. Each is the target bench_<name>, and the program <name>.

mullion_need(found benchmark fccp)
if(NOT found)
    return()
endif()

# Plain -O2 and no -march, since users choose their own flags.
if(NOT MSVC)
    add_compile_options(-O2)
    target_compile_options(mullion_library PRIVATE -O2)
endif()

option(MULLION_BENCHMARK_COMPILED "Measure mullion::compiled, not the headers alone" OFF)
if(MULLION_BENCHMARK_COMPILED)
    link_libraries(mullion::compiled)
endif()

add_library(bench_support STATIC support/data.cpp support/report.cpp support/suite.cpp)
target_include_directories(bench_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bench_support PUBLIC mullion::mullion mullion_warnings benchmark::benchmark PRIVATE fccp::fccp)

add_library(bench_queries STATIC support/queries.cpp)
target_link_libraries(bench_queries PUBLIC bench_support)

file(GLOB sources CONFIGURE_DEPENDS suites/*.cpp)
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(bench_${name} ${source})
    set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(bench_${name} PRIVATE bench_support)
endforeach()

foreach(name workloads threads scaling sql)
    target_link_libraries(bench_${name} PRIVATE bench_queries)
endforeach()

target_compile_definitions(bench_compile PRIVATE
    COMPILER="${CMAKE_CXX_COMPILER}"
    PROJECT_DIR="${PROJECT_SOURCE_DIR}"
    OBJECT_FILE="${CMAKE_CURRENT_BINARY_DIR}/timed.o")
