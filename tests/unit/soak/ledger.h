// What a host hears of the brains in a world, and the checks that each start has one end.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "gai/gai.hpp"

namespace gai::test {

// From the brain's log, the actions that each cell has started. From the prints `enter CHANNEL` and
// `leave CHANNEL`, the defers that it has yet to run.
class ActionLedger {
 public:
  // The ledger must outlive the world's steps.
  void listen_to(World& world);
  // After each step.
  void check(World& world);
  // An edit ends an option without a word.
  void forget_the_idle(World& world);

  int64_t starts() const { return starts_; }

 private:
  struct Account {
    std::multiset<std::string> actions;
    std::map<std::string, int> defers;  // by channel
    bool may_have_stopped = false;      // by a fault or an edit, which run neither hooks nor defers
  };

  void hear(const gai_log_line& line);
  void hear(const gai_print& print);
  void compare_with_brains(World& world);

  std::map<uint64_t, Account> accounts_;
  int64_t starts_ = 0;
};

// From the action events: the runs of extern actions that the host has yet to answer.
class TokenLedger {
 public:
  // After each step.
  void check(World& world);
  void answer_one(World& world, size_t which, gai_answer answer);

  int64_t starts() const { return starts_; }
  size_t most_of_one_cell() const { return most_of_one_cell_; }

 private:
  struct Run {
    gai_cell cell;
    std::string action;
  };

  std::map<uint64_t, Run> open_;
  int64_t starts_ = 0;
  size_t most_of_one_cell_ = 0;
};

// The world's count of each claim must be that of the cells which hold it.
void check_claims(World& world);

}  // namespace gai::test
