add_example(weather report.cpp)
target_link_libraries(example_weather PRIVATE fccp::fccp)
target_compile_definitions(example_weather PRIVATE WEATHER_CSV="${CMAKE_CURRENT_SOURCE_DIR}/weather.csv")

if(NOT MULLION_BUILD_TESTS)
    return()
endif()

# SQLite is a program, not a library to download: where it cannot be had, CTest lists these tests as not run.
find_program(SQLITE_PROGRAM sqlite3)
if(NOT SQLITE_PROGRAM)
    file(APPEND ${MULLION_MISSING_PACKAGES} "sqlite3\n")
endif()
foreach(csv IN ITEMS weather.csv samples/gaps.csv)
    get_filename_component(name ${csv} NAME_WE)
    add_test(NAME weather/${name}_as_sqlite COMMAND ${CMAKE_COMMAND}
        "-DPROGRAM=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:example_weather>" -DSQLITE=${SQLITE_PROGRAM}
        -DCSV=${CMAKE_CURRENT_SOURCE_DIR}/${csv} -P ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)
    if(NOT SQLITE_PROGRAM)
        set_tests_properties(weather/${name}_as_sqlite PROPERTIES DISABLED TRUE)
    endif()
endforeach()

function(add_refusal_test name message)
    add_test(NAME weather/${name} COMMAND example_weather ${CMAKE_CURRENT_SOURCE_DIR}/samples/${name}.csv)
    set_tests_properties(weather/${name} PROPERTIES PASS_REGULAR_EXPRESSION "^weather: .*${message}")
endfunction()
add_refusal_test(no_such_date "line 2: date is \"2023-02-29\"")
add_refusal_test(decimal_comma "line 2: precipitation is \"0,3\"")
add_refusal_test(repeated_day "\"Lima\" has 2 readings for 2023-02-28")
add_refusal_test(semicolons "commas between its cells")
