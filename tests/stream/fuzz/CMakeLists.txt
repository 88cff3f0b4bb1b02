# A short run of the fuzzer on Stream::load, the same each time. For a long one, give the program an empty folder.

add_executable(checkpoint_fuzzer fuzzer.cpp)
target_include_directories(checkpoint_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(checkpoint_fuzzer PRIVATE -fsanitize=fuzzer-no-link)
target_link_libraries(checkpoint_fuzzer PRIVATE mullion::compiled mullion_warnings)
target_link_options(checkpoint_fuzzer PRIVATE -fsanitize=fuzzer)
target_link_libraries(checkpoint_fuzzer PRIVATE -l:libstdc++.so.6)  # Debian builds libFuzzer against it.
add_dependencies(unit_tests checkpoint_fuzzer)

add_test(NAME stream/fuzz COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/seeded $<TARGET_FILE:checkpoint_fuzzer>)
set_tests_properties(stream/fuzz PROPERTIES LABELS unit)
