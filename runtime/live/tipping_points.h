// For each option that loses a cell's next decision, the nearest values of single inputs at which it would
// win.
//
// Scores are any code, so this searches with dry runs: it walks away from an input's value in both
// directions, and bisects wherever a new option wins, and where it stops winning. It misses a range that is
// narrower than one step of the walk.
#pragma once

#include "runtime/live/mailbox.h"
#include "runtime/live/trial.h"

namespace gai::live {

struct TippingPoint {
  std::string input;
  const char* relation;  // such as "below", "at least" or "from"; "" for a single value
  std::string value;     // after "from", both ends: "3 to 5"
  std::string present;
  double distance;  // as a share of the larger of the two values
  bool is_var;      // or a global, and not a consideration
};

class TippingPoints {
 public:
  // Goes on until the deadline has passed, a whole input at a time. The world must be as in the calls before.
  void search(gai_world& world, abi::Ref cell, Clock::time_point deadline);

  bool is_complete() const { return is_complete_; }
  // Has all options that lose, by their index in the brain, each with its points from the nearest on.
  const std::map<uint32_t, std::vector<TippingPoint>>& by_option() const { return by_option_; }

 private:
  void try_cases(Trial& trial, const Input& input);
  void walk(Trial& trial, const Input& input, double direction);
  void add(uint32_t option, TippingPoint point);

  size_t searched_ = 0;  // of the inputs
  bool is_complete_ = false;
  std::map<uint32_t, std::vector<TippingPoint>> by_option_;
};

}  // namespace gai::live
