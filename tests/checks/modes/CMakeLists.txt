# One file, compiled in each mode. Whatever the link order, each keeps its own way with errors.

function(add_mode mode library)
    add_library(mode_${mode} OBJECT mode.cpp)
    target_link_libraries(mode_${mode} PRIVATE ${library} mullion_warnings)
    target_compile_definitions(mode_${mode} PRIVATE LAST_TILE=last_tile_${mode})
    target_compile_options(mode_${mode} PRIVATE ${ARGN})
endfunction()
add_mode(plain mullion::mullion)
add_mode(compiled mullion::compiled)
add_mode(portable mullion::mullion -DMULLION_PORTABLE)
add_mode(no_exceptions mullion::mullion -fno-exceptions)
add_mode(compiled_no_exceptions mullion::compiled -fno-exceptions)

add_library(mode_main OBJECT main.cpp)
target_link_libraries(mode_main PRIVATE mullion::mullion mullion_warnings)

set(objects main plain compiled portable no_exceptions)
list(TRANSFORM objects REPLACE ".+" "$<TARGET_OBJECTS:mode_\\0>")
foreach(order IN ITEMS forward backward)
    add_executable(modes_${order} ${objects})
    target_link_libraries(modes_${order} PRIVATE mullion::compiled)
    add_test(NAME modes/${order} COMMAND modes_${order})
    list(REVERSE objects)
endforeach()

# A file without exceptions cannot use a library that has them.
add_test(NAME modes/other_library COMMAND ${CMAKE_CXX_COMPILER} $<TARGET_OBJECTS:mode_compiled_no_exceptions>
    $<TARGET_FILE:mullion_library> -o never_linked)
set_tests_properties(modes/other_library PROPERTIES PASS_REGULAR_EXPRESSION "[Uu]ndefined.*mullion_no_exceptions::")
