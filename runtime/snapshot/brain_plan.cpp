#include "runtime/snapshot/brain_plan.h"

#include "runtime/snapshot/image.h"

namespace gai::runtime {
namespace {

std::span<const Naming> action_namings(const abi::Module& module, const abi::Brain& brain, Arena& arena) {
  const std::span namings(arena.take_array<Naming>(brain.actions.size), brain.actions.size);
  std::ranges::transform(brain.actions, namings.begin(), [&](const abi::Action& action) {
    const char* owner = action.offer != nullptr ? module.cell_types[action.offer->object_type].name : "";
    return Naming{.name = action.name, .owner = owner};
  });
  return namings;
}

bool fills_every_binding(const Conversion& record) {
  return record.kind != Conversion::Kind::Impossible &&
         std::ranges::none_of(record.fields, [](const Conversion* field) {
           return field == nullptr || field->kind == Conversion::Kind::Impossible;
         });
}

template <typename Declared>
Successors plan_successors(abi::Array<Declared> was, abi::Array<Declared> now, Matching matching,
                           Conversions& conversions, Arena& arena) {
  const std::span records = take_zeros<const Conversion*>(arena, was.size);
  for (size_t index = 0; index < was.size; ++index) {
    const Declared* successor = matched(now, matching.new_of[index]);
    if (successor == nullptr) continue;
    if constexpr (requires { successor->kind; }) {
      if (successor->kind != was[index].kind) continue;
    }
    const Conversion* record = conversions.between(*was[index].record, *successor->record);
    if (fills_every_binding(*record)) records[index] = record;
  }
  return {matching, records};
}

}  // namespace

BrainPlan plan_brain(const abi::Module& old, const abi::CellType& was, const abi::Module& module,
                     const abi::CellType& now, Conversions& conversions, Arena& arena) {
  const abi::Brain& from = *was.brain;
  const abi::Brain& to = *now.brain;
  const Matching actions =
      match_namings(action_namings(old, from, arena), action_namings(module, to, arena), arena);
  return {
      plan_successors(from.options, to.options, match(from.options, to.options, arena), conversions, arena),
      plan_successors(from.actions, to.actions, actions, conversions, arena),
      match(from.facts, to.facts, arena)};
}

}  // namespace gai::runtime
