# An outside project that finds an installed mullion.
cmake_minimum_required(VERSION 3.21)
project(finding LANGUAGES CXX)
enable_testing()

find_package(mullion 0.3 QUIET)
if(mullion_FOUND)
    message(SEND_ERROR "Version ${mullion_VERSION} passed for 0.3")
endif()

find_package(mullion 0.2 REQUIRED OPTIONAL_COMPONENTS show)
add_executable(main ../main.cpp)
target_link_libraries(main PRIVATE mullion::mullion)
add_test(NAME main COMMAND main)

if(NOT CMAKE_DISABLE_FIND_PACKAGE_fmt)
    find_package(mullion 0.1 REQUIRED COMPONENTS show)  # A later version matches too.
    add_executable(show ../show.cpp)
    target_link_libraries(show PRIVATE mullion::show)
    add_test(NAME show COMMAND show)
elseif(mullion_show_FOUND)
    message(SEND_ERROR "The component show was found without fmt")
endif()

# The static library is built only for a program that links it.
if(COMPILED)
    foreach(program IN ITEMS main sql)
        add_executable(compiled_${program} ../${program}.cpp)
        target_link_libraries(compiled_${program} PRIVATE mullion::compiled)
        add_test(NAME compiled_${program} COMMAND compiled_${program})
    endforeach()
endif()

# The package that ../exporting installs.
if(REPORTS)
    include(${REPORTS})
    get_target_property(links mullion::show INTERFACE_LINK_LIBRARIES)
    if(NOT "fmt::fmt-header-only" IN_LIST links OR "fmt::fmt" IN_LIST links)
        message(SEND_ERROR "MULLION_FMT_HEADER_ONLY was set at installation, but mullion::show links ${links}")
    endif()
    target_link_libraries(compiled_main PRIVATE reports)
endif()
