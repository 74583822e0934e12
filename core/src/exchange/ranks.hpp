// The ranks that a world is spread over, and what they do as one. A world in one process is alone, and then each of
// these calls does the plain thing.
#pragma once

#include <functional>
#include <string_view>

#include "exchange/exchange.hpp"
#include "parallel/loops.hpp"

namespace carom {

/// One rank's part of the indices from 0 to some count.
struct Share {
  std::int64_t first = 0;
  std::int64_t count = 0;

  [[nodiscard]] bool holds(std::int64_t index) const { return index >= first && index - first < count; }
  friend bool operator==(const Share&, const Share&) = default;
};

/// Every rank must make the calls that pass data, in the same order. Each throws if another rank has failed.
class Ranks {
 public:
  using Emit = std::function<void(std::span<const std::byte>)>;

  Ranks() = default;
  explicit Ranks(Exchange& exchange) : exchange_(&exchange) {}

  [[nodiscard]] bool is_alone() const { return exchange_ == nullptr; }
  [[nodiscard]] int size() const { return is_alone() ? 1 : exchange_->size; }
  [[nodiscard]] int rank() const { return is_alone() ? 0 : exchange_->rank; }
  /// The leader alone writes files and speaks.
  [[nodiscard]] bool leads() const { return rank() == 0; }
  [[nodiscard]] Traffic traffic() const { return is_alone() ? Traffic{} : exchange_->traffic; }

  /// Shares are even, in order of rank, and made of whole runs.
  [[nodiscard]] Share share_of(std::int64_t count) const {
    const std::int64_t first = std::min(rank() * share_size(count), count);
    return {first, std::min(share_size(count), count - first)};
  }
  [[nodiscard]] int holder_of(std::int64_t index, std::int64_t count) const {
    return static_cast<int>(index / share_size(count));
  }

  /// Runs a task. If it throws on any rank, this throws on all: the error of the first that failed, by its kind and
  /// its words. Within the task, only an error that all ranks meet alike may be caught.
  void together(const std::function<void()>& task) const;

  /// Sends a message to each rank, and returns that from each. An empty one costs nothing.
  [[nodiscard]] std::vector<Message> trade(std::vector<Message> messages) const;
  /// The message of each rank.
  [[nodiscard]] std::vector<Message> share(const Message& message) const;
  /// The same, for the leader. The others get empty ones.
  [[nodiscard]] std::vector<Message> gather(Message message) const;
  /// Lets one rank after another `produce` bytes, a part at a time. The leader is to `consume` them all.
  void relay(const std::function<void(const Emit&)>& produce, const Emit& consume) const;

  /// The lists of all ranks, end to end.
  template <Plain Value>
  [[nodiscard]] std::vector<Value> joined(std::vector<Value> own) const {
    return is_alone() ? std::move(own) : end_to_end<Value>(share(Message().put(own)));
  }
  /// The same, for the leader. The others get none.
  template <Plain Value>
  [[nodiscard]] std::vector<Value> gathered(std::vector<Value> own) const {
    return is_alone() ? std::move(own) : end_to_end<Value>(gather(message_of(own)));
  }
  /// Sends a list to each rank, and returns those from all, end to end.
  template <Plain Value>
  [[nodiscard]] std::vector<Value> traded(std::vector<std::vector<Value>> lists) const {
    std::vector<Message> messages;
    messages.reserve(lists.size());
    for (std::vector<Value>& list : lists) messages.push_back(message_of(std::exchange(list, {})));
    return end_to_end<Value>(trade(std::move(messages)));
  }
  /// For each question, what `answer` makes of it on the rank that `holder` names.
  template <Plain Question, class Holder, class Answer>
  [[nodiscard]] auto ask(const std::vector<Question>& questions, const Holder& holder, const Answer& answer) const {
    using Reply = std::invoke_result_t<Answer, Question>;
    std::vector<Reply> answers(questions.size());
    if (is_alone()) {
      std::ranges::transform(questions, answers.begin(), answer);
      return answers;
    }
    std::vector<Message> messages(size());
    for (const Question& question : questions) messages[holder(question)].put(question);
    std::vector<Message> replies(size());
    messages = trade(std::move(messages));
    for (int from = 0; from < size(); ++from) {
      while (!messages[from].is_read()) replies[from].put(answer(messages[from].template take<Question>()));
    }
    replies = trade(std::move(replies));
    std::ranges::transform(questions, answers.begin(),
                           [&](const Question& question) { return replies[holder(question)].template take<Reply>(); });
    return answers;
  }

  /// By rank.
  template <Plain Value>
  [[nodiscard]] std::vector<Value> each(const Value& own) const {
    return joined(std::vector{own});
  }
  template <Plain Value>
  [[nodiscard]] Value of_leader(const Value& own) const {
    return each(own).front();
  }
  [[nodiscard]] std::string text_of_leader(const std::string& own) const {
    return is_alone() ? own : share(leads() ? Message().put(own) : Message()).front().take_text();
  }
  template <Plain Value>
  [[nodiscard]] Value sum(const Value& own) const {
    const std::vector<Value> all = each(own);
    return std::accumulate(all.begin(), all.end(), Value{});
  }
  template <Plain Value>
  [[nodiscard]] Value most(const Value& own) const {
    return std::ranges::max(each(own));
  }
  template <Plain Value>
  [[nodiscard]] Value least(const Value& own) const {
    return std::ranges::min(each(own));
  }
  [[nodiscard]] bool any(bool own) const { return most(static_cast<int>(own)) != 0; }
  /// Makes each the sum over the ranks.
  void add_up(std::span<ExactSum> sums) const;

  /// The bits of sum_over_indices() for all shares, of which this rank's has `count` indices and counts them from 0.
  template <class Term>
  [[nodiscard]] auto sum_over_shares(std::int64_t count, const Term& term) const {
    std::vector sums = joined(sums_of_runs(count, term));
    return std::accumulate(sums.begin(), sums.end(), decltype(term(count)){});
  }

 private:
  [[nodiscard]] std::int64_t share_size(std::int64_t count) const {
    return std::max<std::int64_t>(static_cast<std::int64_t>(run_count(count) + size() - 1) / size(), 1) *
           kIndicesPerRun;
  }
  template <Plain Value>
  static Message message_of(const std::vector<Value>& values) {
    Message message;
    if (!values.empty()) message.put(values);
    return message;
  }
  template <Plain Value>
  static std::vector<Value> end_to_end(std::vector<Message> messages) {
    std::vector<Value> all;
    for (Message& message : messages) {
      if (!message.is_read()) std::exchange(message, {}).take_into(all);
    }
    return all;
  }
  /// Tells each rank the size of what it is about to get, and returns messages of the sizes that they tell.
  [[nodiscard]] std::vector<Message> announce(const std::vector<std::int64_t>& sizes) const;

  Exchange* exchange_ = nullptr;
};

}  // namespace carom
