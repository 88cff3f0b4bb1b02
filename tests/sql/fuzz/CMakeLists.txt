# A short run of the fuzzer on select, the same each time, against the library that the unit tests link.

target_compile_options(mullion_library PRIVATE -fsanitize=fuzzer-no-link)
add_executable(fuzzer fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE mullion::compiled mullion_warnings)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzzer PRIVATE -l:libstdc++.so.6)  # Debian builds libFuzzer against it.
add_dependencies(unit_tests fuzzer)

add_test(NAME sql/fuzz COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/seeded $<TARGET_FILE:fuzzer>)
set_tests_properties(sql/fuzz PROPERTIES LABELS unit)
