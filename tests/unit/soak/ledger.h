// What a host hears of the actions in a world, and the check that each start has one end.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "gai/gai.hpp"

namespace gai::test {

// From the brain's log: the actions that each cell has started, from the outermost in.
class ActionLedger {
 public:
  void hear(const gai_log_line& line);
  void check(World& world);
  // An edit ends an option without a word.
  void forget_the_idle(World& world);

  int64_t starts() const { return starts_; }

 private:
  std::map<uint64_t, std::vector<std::string>> open_;
  int64_t starts_ = 0;
};

// From the action events: the runs of one extern action that the host has yet to answer.
class TokenLedger {
 public:
  explicit TokenLedger(std::string action) : action_(std::move(action)) {}

  // After each step.
  void check(World& world);
  void answer_one(World& world, size_t which, gai_answer answer);

  int64_t starts() const { return starts_; }

 private:
  std::string action_;
  std::map<uint64_t, gai_cell> open_;
  int64_t starts_ = 0;
};

// The world's count of each claim must be that of the cells which hold it.
void check_claims(World& world);

}  // namespace gai::test
