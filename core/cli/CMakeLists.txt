carom_find(CLI11 libcli11-dev)
carom_find(nlohmann_json nlohmann-json3-dev)

# All but main(), for carom and for carom-mpi.
file(GLOB command_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER command_sources EXCLUDE REGEX "/main.cpp$")
add_library(carom_commands STATIC ${command_sources})
carom_compile_options(carom_commands)
set_source_files_properties(command.cpp PROPERTIES COMPILE_DEFINITIONS CAROM_VERSION="${PROJECT_VERSION}")
target_include_directories(carom_commands PUBLIC .)
target_link_libraries(carom_commands PUBLIC carom_internal PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(carom_cli main.cpp)
carom_compile_options(carom_cli)
set_target_properties(carom_cli PROPERTIES OUTPUT_NAME carom RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(carom_cli PRIVATE carom_commands)
