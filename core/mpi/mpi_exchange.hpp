// Ranks that are the processes of an MPI job. Only here is MPI named.
#pragma once

#include "exchange/exchange.hpp"

namespace carom {

/// MPI is running for as long as this lives. Any error of its own ends the whole job, as is its default.
class MpiExchange final : public Exchange {
 public:
  /// Throws InputError if the library cannot be called from threads.
  MpiExchange(int& argc, char**& argv) : MpiExchange(start(argc, argv)) {}
  ~MpiExchange() override;

  /// How many ranks share this one's machine, itself too.
  const int neighbours;

  void announce(std::span<const std::int64_t> out, std::span<std::int64_t> in) noexcept override;
  void deliver(std::span<const Message> out, std::span<Message> in) noexcept override;
  void share(const Message& out, std::span<Message> in) noexcept override;

 private:
  struct Place {
    int rank = 0;
    int size = 0;
    int neighbours = 0;
  };

  static Place start(int& argc, char**& argv);
  explicit MpiExchange(const Place& place) : Exchange(place.rank, place.size), neighbours(place.neighbours) {}
};

}  // namespace carom
