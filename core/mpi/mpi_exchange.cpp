#include "mpi_exchange.hpp"

#include <mpi.h>

#include <carom/errors.hpp>

namespace carom {
namespace {

int count_of(const Message& message) { return static_cast<int>(message.bytes.size()); }

}  // namespace

MpiExchange::Place MpiExchange::start(int& argc, char**& argv) {
  // oneTBB may run the task that calls MPI on any of its threads, but there is only ever one such task.
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  if (provided < MPI_THREAD_SERIALIZED) throw InputError("this MPI library lacks MPI_THREAD_SERIALIZED");
  Place place;
  MPI_Comm_rank(MPI_COMM_WORLD, &place.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &place.size);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_size(machine, &place.neighbours);
  MPI_Comm_free(&machine);
  return place;
}

MpiExchange::~MpiExchange() { MPI_Finalize(); }

void MpiExchange::announce(std::span<const std::int64_t> out, std::span<std::int64_t> in) noexcept {
  MPI_Alltoall(out.data(), 1, MPI_INT64_T, in.data(), 1, MPI_INT64_T, MPI_COMM_WORLD);
}

void MpiExchange::deliver(std::span<const Message> out, std::span<Message> in) noexcept {
  std::vector<MPI_Request> requests;
  for (int other = 0; other < size; ++other) {
    if (in[other].bytes.empty()) continue;
    MPI_Irecv(in[other].bytes.data(), count_of(in[other]), MPI_BYTE, other, 0, MPI_COMM_WORLD,
              &requests.emplace_back());
  }
  for (int other = 0; other < size; ++other) {
    if (out[other].bytes.empty()) continue;
    MPI_Isend(out[other].bytes.data(), count_of(out[other]), MPI_BYTE, other, 0, MPI_COMM_WORLD,
              &requests.emplace_back());
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

void MpiExchange::share(const Message& out, std::span<Message> in) noexcept {
  std::vector<int> counts;
  std::vector<int> starts{0};
  for (const Message& message : in) {
    counts.push_back(count_of(message));
    starts.push_back(starts.back() + counts.back());
  }
  std::vector<std::byte> all(starts.back());
  MPI_Allgatherv(out.bytes.data(), count_of(out), MPI_BYTE, all.data(), counts.data(), starts.data(), MPI_BYTE,
                 MPI_COMM_WORLD);
  for (int other = 0; other < size; ++other)
    std::copy_n(all.data() + starts[other], counts[other], in[other].bytes.data());
}

}  // namespace carom
