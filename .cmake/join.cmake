# Joins C++ files into one translation unit, so that the headers and templates they share are compiled once. Each file
# goes in a namespace of its own, after the #include lines of all.
#
# As a script:  cmake -DOUTPUT=<folder> -DNAME=<unit> -DSOURCES=<file;...> -P join.cmake
cmake_policy(VERSION 3.21)

# Sets <result> to whether <source> keeps its meaning inside a namespace, with its #include lines moved up.
function(mullion_can_join result source)
    file(STRINGS ${source} global REGEX
        "^(#define|#if|extern \"C\"|void\\* operator new|namespace (std|fmt|mullion|Catch)[ :]|template <>)")
    string(COMPARE EQUAL "${global}" "" joinable)
    set(${result} ${joinable} PARENT_SCOPE)
endfunction()

# mullion_join(<output> <between> <source>...) writes the unit. The text <between> stands after the headers in angle
# brackets, which are the library's and the system's, and before all the rest.
function(mullion_join output between)
    set(angled "")
    set(quoted "")
    set(bodies "")
    foreach(source IN LISTS ARGN)
        if(NOT source MATCHES "[.]cpp$")
            string(APPEND quoted "#include \"${source}\"  // NOLINT\n")
            continue()
        endif()
        cmake_path(GET source PARENT_PATH folder)
        file(STRINGS ${source} lines REGEX "^#include")
        foreach(line IN LISTS lines)
            if(line MATCHES "^#include (<[^>]+>)")
                string(APPEND angled "#include ${CMAKE_MATCH_1}  // NOLINT\n")
            elseif(line MATCHES "^#include \"([^\"]+)\"")
                set(header ${CMAKE_MATCH_1})
                if(EXISTS ${folder}/${header})
                    set(header ${folder}/${header})
                endif()
                string(APPEND quoted "#include \"${header}\"  // NOLINT\n")
            endif()
        endforeach()
        string(REGEX MATCH "[^/]+/[^/]+$" name ${source})
        string(MAKE_C_IDENTIFIER ${name} name)
        string(APPEND bodies "namespace ${name} {\n#include \"${source}\"\n}\n")
    endforeach()
    file(CONFIGURE OUTPUT ${output} CONTENT "${angled}${between}${quoted}${bodies}" @ONLY)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
    set(joined "")
    foreach(source IN LISTS SOURCES)
        mullion_can_join(joinable ${source})
        if(joinable OR NOT source MATCHES "[.]cpp$")
            list(APPEND joined ${source})
        else()
            string(MAKE_C_IDENTIFIER ${source} name)
            file(WRITE ${OUTPUT}/${name}.cpp "#include \"${source}\"\n")
        endif()
    endforeach()
    mullion_join(${OUTPUT}/${NAME}.cpp "" ${joined})
endif()
