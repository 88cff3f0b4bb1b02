# An outside project that finds an installed mullion.
cmake_minimum_required(VERSION 3.21)
project(finding LANGUAGES CXX)
enable_testing()

find_package(mullion 0.2 QUIET)
if(mullion_FOUND)
    message(SEND_ERROR "Version ${mullion_VERSION} passed for 0.2")
endif()

find_package(mullion 0.1 REQUIRED OPTIONAL_COMPONENTS show)
add_executable(main ../main.cpp)
target_link_libraries(main PRIVATE mullion::mullion)
add_test(NAME main COMMAND main)

if(NOT CMAKE_DISABLE_FIND_PACKAGE_fmt)
    find_package(mullion 0.1 REQUIRED COMPONENTS show)
    add_executable(show ../show.cpp)
    target_link_libraries(show PRIVATE mullion::show)
    add_test(NAME show COMMAND show)
elseif(mullion_show_FOUND)
    message(SEND_ERROR "The component show was found without fmt")
endif()
