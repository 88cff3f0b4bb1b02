# The fuzzer on select, whose code lies in the library.

mullion_add_fuzzer(sql/fuzz fuzzer)
target_compile_options(mullion_library PRIVATE -fsanitize=fuzzer-no-link)
