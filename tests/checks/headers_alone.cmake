# Each of the headers compiles alone. One that another includes before all else does so there, and needs no file.
#
# Most reach the same base, which brings the costly standard headers. They start from it precompiled, which gives them
# nothing that they would not have had.
set(base mullion/column/source.hpp)

foreach(header IN LISTS headers)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/${header})
    file(STRINGS ${PROJECT_SOURCE_DIR}/include/${header} includes_${header} REGEX "^#include")
    list(TRANSFORM includes_${header} REPLACE "^#include <(.*)>.*" "\\1")
    if(NOT includes_${header} MATCHES "^mullion/" AND NOT header STREQUAL "mullion/core/config.hpp")
        message(SEND_ERROR "${header} must first include another of mullion's headers, or else core/config.hpp")
    endif()
    foreach(included IN LISTS includes_${header})
        list(APPEND users_${included} ${header})
    endforeach()
endforeach()

set(waiting ${users_${base}})
while(waiting)
    list(POP_FRONT waiting header)
    if(NOT on_base_${header})
        set(on_base_${header} _on_base)
        list(APPEND waiting ${users_${header}})
    endif()
endwhile()

set(alone ${headers})
foreach(header IN LISTS headers)
    list(POP_FRONT includes_${header} first)
    if("${on_base_${header}}" STREQUAL "${on_base_${first}}")
        list(REMOVE_ITEM alone "${first}")
    endif()
endforeach()

foreach(target IN ITEMS headers_alone headers_alone_on_base)
    add_library(${target} OBJECT)
    target_link_libraries(${target} PRIVATE mullion::show mullion_warnings)
endforeach()
target_precompile_headers(headers_alone_on_base PRIVATE <${base}>)
foreach(header IN LISTS alone)
    file(CONFIGURE OUTPUT alone/${header}.cpp CONTENT "#include <${header}>\n")
    target_sources(headers_alone${on_base_${header}} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp)
endforeach()
