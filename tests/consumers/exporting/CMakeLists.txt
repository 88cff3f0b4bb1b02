# An outside library that vendors mullion, and installs a target of its own that links all of mullion's.
cmake_minimum_required(VERSION 3.21)
project(exporting LANGUAGES CXX)

set(MULLION_INSTALL ON)
set(MULLION_FMT_HEADER_ONLY ON)
add_subdirectory(../../.. mullion)

add_library(reports INTERFACE)
target_link_libraries(reports INTERFACE mullion::mullion mullion::compiled mullion::show)
install(TARGETS reports EXPORT reports)
install(EXPORT reports DESTINATION share/reports)
