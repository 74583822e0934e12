// carom-mpi: the subcommands of carom that can be spread over the ranks of an MPI job.
#include <thread>

#include <carom/errors.hpp>

#include "job.hpp"
#include "model/limits.hpp"
#include "mpi_exchange.hpp"
#include "parallel/arena.hpp"
#include "program.hpp"

int main(int argc, char** argv) {
  namespace cli = carom::cli;
  try {
    carom::MpiExchange exchange(argc, argv);
    carom::share_memory_among(exchange.neighbours);
    // The cores that a rank may use can be those of all its neighbours too.
    const int share_of_cores = static_cast<int>(std::thread::hardware_concurrency()) / exchange.neighbours;
    cli::job() = {"carom-mpi", carom::Ranks(exchange), std::clamp(share_of_cores, 1, carom::core_count())};
    return cli::run_program(cli::spreading_subcommands(), argc, argv);
  } catch (const carom::InputError& error) {
    cli::complain(error.what());
    return cli::kFailed;
  }
}
