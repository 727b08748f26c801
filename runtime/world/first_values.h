// Computes the first values of globals and cells, for a new world or a migration. Where one may read another
// that comes later, all are computed again until a round changes nothing:
//
//   FirstValues values(state, false);
//   while (values.begin_round()) { values.compute_global(...); values.fill_named_cell(...); }
//   return values.fault();
#pragma once

#include <optional>

#include "runtime/values/hash.h"

namespace gai::runtime {

struct State;

class FirstValues {
 public:
  // With `only_globals` no cell gets first values, so none can be read too early and one round is enough.
  FirstValues(State& state, bool only_globals);

  bool begin_round();  // gives false if no further round is needed
  abi::Fault fault() const { return fault_; }

  void compute_global(uint32_t index);
  void fill_named_cell(uint32_t index);
  // Computes the defaults of the vars for which `given` is 0, in these rows of the type.
  void fill_vars(uint32_t type, int32_t begin, int32_t end, const uint8_t* given);
  void note(abi::Fault fault) { fault_ = fault_ != 0 ? fault_ : fault; }

 private:
  // A fault ends the work only if there is a single round. Otherwise the next round may not meet it again.
  bool has_failed() const { return fault_ != 0 && !repeats_; }
  template <typename Compute>
  void* compute(const abi::Type& type, uint64_t identity, const Compute& code);

  State& state_;
  bool repeats_;
  uint32_t draws_;
  size_t rounds_ = 0;
  abi::Fault fault_ = 0;  // the first of this round
  Hasher values_;
  std::optional<uint64_t> earlier_values_;
};

}  // namespace gai::runtime
