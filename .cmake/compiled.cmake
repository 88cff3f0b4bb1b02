# mullion_add_library(<include folder>) adds mullion_library, the static library behind mullion::compiled. It is made
# from the headers in the user's own build, with the user's own flags, and only if something links it.
function(mullion_add_library include_dir)
    add_library(mullion_library STATIC EXCLUDE_FROM_ALL)
    target_link_libraries(mullion_library PRIVATE mullion::mullion)
    target_compile_definitions(mullion_library PRIVATE MULLION_COMPILED)
    set_target_properties(mullion_library PROPERTIES OUTPUT_NAME mullion POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)

    # A file for each part, so that they build side by side and a program links only those it calls.
    file(GLOB parts CONFIGURE_DEPENDS RELATIVE "${include_dir}" "${include_dir}/mullion/compiled/*.hpp")
    foreach(part IN LISTS parts)
        get_filename_component(name ${part} NAME_WE)
        set(source "${CMAKE_CURRENT_BINARY_DIR}/mullion_parts/${name}.cpp")
        file(GENERATE OUTPUT "${source}" CONTENT "#include <${part}>\n")
        target_sources(mullion_library PRIVATE "${source}")
    endforeach()
endfunction()
