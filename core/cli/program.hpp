// From the arguments of a program to its exit status.
#pragma once

#include "command.hpp"

namespace carom::cli {

/// The subcommands that can be spread over ranks,
std::vector<Subcommand> spreading_subcommands();
/// and all of them.
std::vector<Subcommand> all_subcommands();

/// An error on any rank of the job becomes one message, and the same status on all.
int run_program(const std::vector<Subcommand>& subcommands, int argc, const char* const* argv);

}  // namespace carom::cli
