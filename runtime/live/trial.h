// Dry runs of a cell's next decision on a world in which one input is supposed to have another value. The
// world is left as it was.
#pragma once

#include <set>

#include "runtime/live/lookup.h"

namespace gai::live {

// A number, a bool or an enum in a var or a global, or the input of a consideration.
struct Input {
  std::string name;
  double value;
  const abi::Type* type = nullptr;  // null for a consideration
  void* place = nullptr;
};

// It is valid until the world changes.
class Trial {
 public:
  // Within a call on the world, for a cell that has a brain.
  Trial(gai_world& world, abi::Ref cell);

  // The cell's vars, the globals, the vars of the cells that its options bind, and then the considerations.
  // Considerations with the same text are one input.
  const std::vector<Input>& inputs() const { return inputs_; }
  // The options that win as things are, one at most for each channel.
  const std::set<uint32_t>& winners() const { return winners_; }
  std::set<uint32_t> winners_if(const Input& input, double value);

 private:
  class Observer;

  std::set<uint32_t> decide(Observer& observer);
  void add_inputs(const std::string& name, const abi::Type& type, void* place);
  void add_vars(const std::string& prefix, abi::Ref cell);

  gai_world& world_;
  runtime::State& state_;
  abi::Ref cell_;
  std::set<std::string> real_calls_;  // of the game's extern fns, as things are
  std::set<uint32_t> winners_;
  std::vector<Input> inputs_;
};

}  // namespace gai::live
