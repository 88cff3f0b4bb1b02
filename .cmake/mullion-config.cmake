# What find_package(mullion) reads. It gives mullion::mullion, and mullion::show (the component "show") where fmt is found.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/mullion-targets.cmake")

if(NOT TARGET fmt::fmt)
    find_package(fmt 9 QUIET)
endif()
if(TARGET fmt::fmt AND NOT TARGET mullion::show)
    add_library(mullion::show INTERFACE IMPORTED)
    set_target_properties(mullion::show PROPERTIES INTERFACE_LINK_LIBRARIES "mullion::mullion;fmt::fmt")
endif()

foreach(mullion_component IN LISTS mullion_FIND_COMPONENTS)
    if(TARGET mullion::${mullion_component})
        set(mullion_${mullion_component}_FOUND TRUE)
    elseif(mullion_FIND_REQUIRED_${mullion_component})
        set(mullion_FOUND FALSE)
        set(mullion_NOT_FOUND_MESSAGE
            "Component '${mullion_component}' is missing: mullion's one component is 'show', which needs fmt 9 or later.")
    endif()
endforeach()
