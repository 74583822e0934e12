# What `cmake --install` and CPack put where.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/carom)
get_target_property(library_type carom TYPE)
configure_package_config_file(cmake/carom-config.cmake.in carom-config.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(carom-config-version.cmake COMPATIBILITY SameMajorVersion)

install(TARGETS carom EXPORT carom-targets)
foreach(level IN LISTS CAROM_LEVELS)
  install(TARGETS carom_${level} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/glibc-hwcaps/${level} NAMELINK_SKIP)
endforeach()
install(DIRECTORY core/include/carom TYPE INCLUDE)
install(EXPORT carom-targets NAMESPACE carom:: DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/carom-config.cmake ${PROJECT_BINARY_DIR}/carom-config-version.cmake
        DESTINATION ${package_folder})

foreach(program IN ITEMS carom_cli carom_mpi)
  if(NOT TARGET ${program})
    continue()
  endif()
  if(library_type STREQUAL SHARED_LIBRARY)
    file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(${program} PROPERTIES INSTALL_RPATH $ORIGIN/${to_libraries})
  endif()
  install(TARGETS ${program})
endforeach()
