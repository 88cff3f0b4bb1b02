# Installs the headers, the licence and the CMake package, and lets CPack archive them.

include(CMakePackageConfigHelpers)

include(GNUInstallDirs)
set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/mullion)

install(DIRECTORY include/mullion DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/mullion)
set_target_properties(mullion_compiled PROPERTIES EXPORT_NAME compiled)
set_target_properties(mullion_show PROPERTIES EXPORT_NAME show)
install(TARGETS mullion EXPORT mullion-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS mullion_compiled EXPORT mullion-targets)
install(TARGETS mullion_show EXPORT mullion-show-targets)  # Apart, since the package has it only where fmt is found.
install(EXPORT mullion-targets NAMESPACE mullion:: DESTINATION ${package_dir})
install(EXPORT mullion-show-targets NAMESPACE mullion:: DESTINATION ${package_dir})

configure_file(.cmake/mullion-config.cmake.in package/mullion-config.cmake @ONLY)
write_basic_package_version_file(package/mullion-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES .cmake/compiled.cmake ${PROJECT_BINARY_DIR}/package/mullion-config.cmake
    ${PROJECT_BINARY_DIR}/package/mullion-config-version.cmake DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ ZIP)
    set(CPACK_PACKAGE_FILE_NAME mullion-${PROJECT_VERSION})
    set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
    set(CPACK_SOURCE_GENERATOR TGZ)
    set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "^${PROJECT_SOURCE_DIR}/build" "_cache/" "/__pycache__/")
    include(CPack)
endif()
