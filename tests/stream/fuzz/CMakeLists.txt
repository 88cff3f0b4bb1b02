# The fuzzer on Stream::load. For a long run, give the program an empty folder.

mullion_add_fuzzer(stream/fuzz checkpoint_fuzzer)
target_include_directories(checkpoint_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(checkpoint_fuzzer PRIVATE -fsanitize=fuzzer-no-link)
