if(NOT Python_FOUND)
  message(FATAL_ERROR "Carom needs Python 3.11 with its headers. On Debian or Ubuntu: sudo apt-get install python3-dev")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "Carom's Python module needs nanobind: ${Python_EXECUTABLE} -m pip install nanobind")
endif()
carom_find(tomlplusplus libtomlplusplus-dev)

nanobind_add_module(carom_python NB_SUPPRESS_WARNINGS convert.cpp interpreter.cpp module.cpp outputs.cpp)
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF COMPILE_WARNING_AS_ERROR OFF)
carom_compile_options(carom_python)
target_compile_definitions(carom_python PRIVATE CAROM_VERSION="${PROJECT_VERSION}")
target_link_libraries(carom_python PRIVATE carom_viz tomlplusplus::tomlplusplus)
set_target_properties(carom_viz PROPERTIES POSITION_INDEPENDENT_CODE ON)

# The build folder holds the whole package, for PYTHONPATH=build/python.
set(package ${PROJECT_BINARY_DIR}/python/carom)
set_target_properties(carom_python PROPERTIES OUTPUT_NAME _engine LIBRARY_OUTPUT_DIRECTORY ${package})
file(GLOB package_files CONFIGURE_DEPENDS carom/*.py carom/*.pyi carom/py.typed)
file(COPY ${package_files} DESTINATION ${package})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${package_files})

if(SKBUILD)
  install(TARGETS carom_python LIBRARY DESTINATION carom COMPONENT wheel)
  install(TARGETS carom_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
endif()
