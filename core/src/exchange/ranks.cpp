// Every round begins with the ranks telling each other sizes. So one that has failed, and has left whatever it was
// doing, can join the next round of the others whichever that is, and tell them so in place of a size.
#include "exchange/ranks.hpp"

#include <stdexcept>

#include <carom/errors.hpp>

namespace carom {
namespace {

constexpr std::int64_t kFailed = -1;

enum class ErrorKind : std::uint8_t { input, motion, output, memory, other };

/// An error that all ranks know of, on its way to Ranks::together(). It is of no kind, so that nothing else catches it.
struct SharedFailure {
  std::exception_ptr error;
};

Message message_of(const std::exception_ptr& error) {
  const auto of_kind = [](ErrorKind kind, const std::string& words) { return Message().put(kind).put(words); };
  try {
    std::rethrow_exception(error);
  } catch (const InputError& known) {
    return of_kind(ErrorKind::input, known.what());
  } catch (const MotionError& known) {
    return of_kind(ErrorKind::motion, known.what());
  } catch (const OutputError& known) {
    return of_kind(ErrorKind::output, known.what());
  } catch (const std::bad_alloc&) {
    return of_kind(ErrorKind::memory, {});
  } catch (const std::exception& known) {
    return of_kind(ErrorKind::other, known.what());
  }
}

std::exception_ptr error_of(Message message) {
  const auto kind = message.take<ErrorKind>();
  const std::string words = message.take_text();
  if (kind == ErrorKind::input) return std::make_exception_ptr(InputError(words));
  if (kind == ErrorKind::motion) return std::make_exception_ptr(MotionError(words));
  if (kind == ErrorKind::output) return std::make_exception_ptr(OutputError(words));
  if (kind == ErrorKind::memory) return std::make_exception_ptr(std::bad_alloc());
  return std::make_exception_ptr(std::runtime_error(words));
}

std::vector<std::int64_t> sizes_told(Exchange& exchange, const std::vector<std::int64_t>& sizes) {
  std::vector<std::int64_t> told(sizes.size());
  exchange.announce(sizes, told);
  ++exchange.traffic.rounds;
  return told;
}

/// In the middle of a round there is no way to tell the others, so a lack of memory here ends the process.
std::vector<Message> messages_of(const std::vector<std::int64_t>& sizes) noexcept {
  std::vector<Message> messages(sizes.size());
  for (std::size_t rank = 0; rank < sizes.size(); ++rank) messages[rank].bytes.resize(sizes[rank]);
  return messages;
}

/// Follows a round in which some rank has failed. `own` is empty on the others.
std::exception_ptr first_error(Exchange& exchange, const Message& own) {
  std::vector<Message> all =
      messages_of(sizes_told(exchange, std::vector<std::int64_t>(exchange.size, std::ssize(own.bytes))));
  exchange.share(own, all);
  return error_of(*std::ranges::find_if_not(all, &Message::is_read));
}

void check_size(std::int64_t bytes) {
  if (bytes > Exchange::kMostBytes)
    throw InputError("the ranks would have to pass over 2 GB at once: use more of them");
}

}  // namespace

std::vector<Message> Ranks::announce(const std::vector<std::int64_t>& sizes) const {
  check_size(std::ranges::max(sizes));
  const std::vector<std::int64_t> told = sizes_told(*exchange_, sizes);
  if (std::ranges::min(told) == kFailed) throw SharedFailure{first_error(*exchange_, {})};
  return messages_of(told);
}

void Ranks::together(const std::function<void()>& task) const {
  if (is_alone()) return task();
  const auto meet = [this] { static_cast<void>(announce(std::vector<std::int64_t>(size()))); };
  // A rank that has failed before this is on its way to an outer call, and so must all be.
  meet();
  try {
    task();
    meet();
  } catch (const SharedFailure& failure) {
    std::rethrow_exception(failure.error);
  } catch (const std::exception&) {
    const Message own = carom::message_of(std::current_exception());
    sizes_told(*exchange_, std::vector(size(), kFailed));
    std::rethrow_exception(first_error(*exchange_, own));
  }
}

std::vector<Message> Ranks::trade(std::vector<Message> messages) const {
  CAROM_ASSERT(std::ssize(messages) == size());
  if (is_alone()) return messages;
  Message own = std::exchange(messages[rank()], {});
  std::vector<std::int64_t> sizes;
  for (const Message& message : messages) {
    sizes.push_back(std::ssize(message.bytes));
    exchange_->traffic.messages += message.bytes.empty() ? 0 : 1;
    exchange_->traffic.bytes += sizes.back();
  }
  std::vector<Message> received = announce(sizes);
  exchange_->deliver(messages, received);
  received[rank()] = std::move(own);
  return received;
}

std::vector<Message> Ranks::share(const Message& message) const {
  if (is_alone()) return {message};
  std::vector<Message> received = announce(std::vector<std::int64_t>(size(), std::ssize(message.bytes)));
  std::int64_t bytes = 0;
  for (const Message& one : received) bytes += std::ssize(one.bytes);
  check_size(bytes);
  exchange_->traffic.shared_bytes += std::ssize(message.bytes);
  if (bytes > 0) exchange_->share(message, received);
  return received;
}

std::vector<Message> Ranks::gather(Message message) const {
  std::vector<Message> messages(size());
  messages[0] = std::move(message);
  return trade(std::move(messages));
}

void Ranks::relay(const std::function<void(const Emit&)>& produce, const Emit& consume) const {
  if (leads()) produce(consume);
  for (int turn = 1; turn < size(); ++turn) {
    const auto pass_on = [&](std::span<const std::byte> bytes) {
      Message part;
      part.bytes.assign(bytes.begin(), bytes.end());
      const std::vector<Message> parts = gather(std::move(part));
      if (leads()) consume(parts[turn].bytes);
    };
    if (turn == rank()) {
      produce([&](std::span<const std::byte> bytes) {
        if (!bytes.empty() && any(true)) pass_on(bytes);
      });
    }
    while (any(false)) pass_on({});
  }
}

void Ranks::add_up(std::span<ExactSum> sums) const {
  if (is_alone()) return;
  Message own;
  for (ExactSum& sum : sums) own.put(std::exchange(sum, {}));
  for (Message& message : share(own)) {
    for (ExactSum& sum : sums) message.take_into(sum);
  }
}

}  // namespace carom
