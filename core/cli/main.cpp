#include "program.hpp"

int main(int argc, char** argv) { return carom::cli::run_program(carom::cli::all_subcommands(), argc, argv); }
