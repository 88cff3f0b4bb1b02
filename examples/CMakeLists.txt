# The weather report, the recipes and the steps of the tour. Each is the target example_<name>, and the program examples/bin/<name>.

mullion_need(found fmt fccp)
if(NOT found)
    return()
endif()

function(add_example name)
    add_executable(example_${name} ${ARGN})
    set_target_properties(example_${name} PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/examples/bin>)
    target_link_libraries(example_${name} PRIVATE mullion::show mullion_warnings)
endfunction()

add_subdirectory(weather)

file(GLOB sources CONFIGURE_DEPENDS recipes/*.cpp)
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    file(GLOB further CONFIGURE_DEPENDS recipes/${name}/*.cpp)
    add_example(${name} ${source} ${further})
    list(APPEND recipes ${name})
    set(${name}_output ${CMAKE_CURRENT_SOURCE_DIR}/recipes/${name}.txt)
    file(STRINGS ${source} uses_zones REGEX "^#include <date/tz.h>")
    if(uses_zones)
        mullion_need(found date)
        target_link_libraries(example_${name} PRIVATE $<TARGET_NAME_IF_EXISTS:date::date-tz>)
        list(APPEND not_precompiled ${name})
    endif()
endforeach()

include(tour.cmake)

if(NOT MULLION_BUILD_TESTS)
    return()
endif()

# The tests build every recipe, so the compiled library and a precompiled header pay. One alone is quicker without.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(mullion_recipe_pch OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(mullion_recipe_pch PRIVATE mullion::compiled mullion::show mullion_warnings)
target_precompile_headers(mullion_recipe_pch PRIVATE <iostream> <mullion/mullion.hpp> <mullion/show.hpp>)

# Each recipe must print exactly the .txt file beside it, and each step of the tour what the page shows.
foreach(name IN LISTS recipes)
    target_link_libraries(example_${name} PRIVATE mullion::compiled)
    if(NOT name IN_LIST not_precompiled)
        target_precompile_headers(example_${name} REUSE_FROM mullion_recipe_pch)
    endif()
    add_test(NAME recipes/${name} COMMAND ${CMAKE_COMMAND}
        "-DPROGRAM=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:example_${name}>"
        -DEXPECTED=${${name}_output}
        -P ${PROJECT_SOURCE_DIR}/tests/checks/output.cmake)
endforeach()
