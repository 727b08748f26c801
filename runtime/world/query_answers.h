// How the services that answer queries hand their lists to script code, and what they charge for them.
#pragma once

#include <span>

#include "runtime/world/state.h"

namespace gai::runtime {

inline Position position_at(const float* coordinates) {
  return {coordinates[0], coordinates[1], coordinates[2]};
}

template <typename T>
abi::List scratch_list(Worker& worker, std::span<const T> elements) {
  if (elements.empty()) return {};
  return {worker.scratch.copy(elements.data(), elements.size_bytes()), static_cast<int32_t>(elements.size()),
          0};
}

// A cell gets a view, since the world is frozen during its turn. The host gets a copy, since it may change
// the world while it holds the list.
inline abi::List stable_list(Worker& worker, std::span<const abi::Ref> cells) {
  return worker.is_host() ? scratch_list(worker, cells) : view_of(cells);
}

// Charges for the length of an answer. A cell pays only towards the total, since the limit on its scratch
// memory already bounds its answers. Host code releases its scratch memory, so its own budget must.
inline abi::Problem charge_for(Worker& worker, const abi::List& answer) {
  constexpr int64_t kListedPerStep = 4;
  return worker.charge_total(answer.length / kListedPerStep);
}

// `nearest` needs no loop in the script, so nothing else would notice that the total budget is spent.
inline abi::Problem charge_for_nearest(Worker& worker, int64_t effort) {
  return worker.steps_allowed > 0 ? worker.charge_total(effort) : abi::Problem::TooMuchWork;
}

// Charges only the host, for an answer that the host copies and of which a cell gets a view.
inline abi::Problem charge_host_for(Worker& worker, const abi::List& answer) {
  return worker.is_host() ? charge_for(worker, answer) : abi::Problem::None;
}

}  // namespace gai::runtime
