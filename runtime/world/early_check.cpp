#include "runtime/world/early_check.h"

#include <algorithm>

#include "runtime/values/map.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

bool path_leaves_list(const abi::Type* type, const void* place, const Effect& effect) {
  for (const abi::PathStep& step : effect.write->path) {
    const auto operand = [&] {
      return offset_by(effect.payload, effect.write->operands->fields[step.index].offset);
    };
    if (type->kind == abi::Kind::List) {
      const auto index = load<int32_t>(operand());
      if (index < 0 || index >= as_list(place).length) return true;
      place = element_at(*type, as_list(place), index);
      type = type->element;
    } else if (type->kind == abi::Kind::Map) {
      place = find_value(*type, as_list(place), operand());
      type = value_field(*type).type;
    } else if (type->kind != abi::Kind::Optional) {
      place = offset_by(place, type->fields[step.index].offset);
      type = type->fields[step.index].type;
    } else {
      return false;
    }
    if (place == nullptr) return false;
  }
  return false;
}

bool writes_same_var(const std::pmr::vector<Effect>& log, size_t first, const Effect& write) {
  return std::ranges::any_of(std::span(log).subspan(first), [&](const Effect& earlier) {
    return earlier.kind == write.kind && earlier.index == write.index && earlier.target == write.target;
  });
}

}  // namespace

bool is_out_of_range_already(const Worker& worker, const Effect& write, bool is_own) {
  const State& state = worker.state;
  const bool misses =
      write.kind == Effect::Kind::WriteGlobal
          ? path_leaves_list(state.module.globals[write.index].type, state.global(write.index), write)
          : path_leaves_list(
                state.cells.schema(write.index).type,
                state.cells.at(write.index, is_own ? worker.row : state.cells.slot(write.target).row), write);
  return misses && !writes_same_var(worker.log.own, worker.turn_start.own, write) &&
         !writes_same_var(worker.log.others, worker.turn_start.others, write);
}

}  // namespace gai::runtime
