carom_find(CLI11 libcli11-dev)
carom_find(nlohmann_json nlohmann-json3-dev)

file(GLOB cli_sources CONFIGURE_DEPENDS *.cpp)
add_executable(carom_cli ${cli_sources})
carom_compile_options(carom_cli)
set_target_properties(carom_cli PROPERTIES OUTPUT_NAME carom RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_source_files_properties(command.cpp PROPERTIES COMPILE_DEFINITIONS CAROM_VERSION="${PROJECT_VERSION}")
target_link_libraries(carom_cli PRIVATE carom_internal CLI11::CLI11 nlohmann_json::nlohmann_json)
