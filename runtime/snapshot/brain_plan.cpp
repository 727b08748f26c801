#include "runtime/snapshot/brain_plan.h"

#include "runtime/snapshot/image.h"

namespace gai::runtime {
namespace {

// An offer's scope is the new number of its object's type, which `new_type_of` gives.
template <typename NewTypeOf>
std::span<const Naming> action_namings(const abi::Brain& brain, Arena& arena, NewTypeOf new_type_of) {
  constexpr int32_t kOwnAction = kNoMatch - 1;
  return namings_of(brain.actions, arena, [&](const abi::Action& action) {
    return Naming{action.name, action.was,
                  action.offer != nullptr ? new_type_of(action.offer->object_type) : kOwnAction};
  });
}

// An offer is reported under the type that declares it.
template <typename Declared>
void report_renames(Report& report, const abi::Module& module, const char* owner, abi::Array<Declared> was,
                    abi::Array<Declared> now, const Matching& matching) {
  for (size_t index = 0; index < now.size; ++index) {
    const Declared* old = matched(was, matching.old_of[index]);
    if (old == nullptr) continue;
    const char* declarer = owner;
    if constexpr (requires { old->offer; }) {
      if (now[index].offer != nullptr) declarer = module.cell_types[now[index].offer->object_type].name;
    }
    report.add_if_renamed({declarer, now[index].name}, old->name, now[index].name);
  }
}

bool fills_every_binding(const Conversion& record) {
  return record.kind != Conversion::Kind::Impossible &&
         std::ranges::none_of(record.fields, [](const Conversion* field) {
           return field == nullptr || field->kind == Conversion::Kind::Impossible;
         });
}

template <typename Declared>
ActivityPlan plan_activities(abi::Array<Declared> was, abi::Array<Declared> now, Matching matching,
                             const Matching& actions, Conversions& conversions, Arena& arena) {
  const std::span records = take_zeros<const Conversion*>(arena, was.size);
  const std::span blocks = take_zeros<BlockPlan>(arena, was.size);
  for (size_t index = 0; index < was.size; ++index) {
    const Declared* successor = matched(now, matching.new_of[index]);
    if (successor == nullptr) continue;
    if constexpr (requires { successor->kind; }) {
      if (successor->kind != was[index].kind) continue;
    }
    const Conversion* record = conversions.between(*was[index].record, *successor->record);
    if (fills_every_binding(*record)) records[index] = record;
    blocks[index] = plan_block(was[index].block, successor->block, actions, conversions, arena);
  }
  return {matching, records, blocks};
}

std::span<const Conversion*> plan_achievements(const abi::Brain& was, const abi::Brain& now,
                                               Conversions& conversions, Arena& arena) {
  const std::span records = take_zeros<const Conversion*>(arena, was.achievements.size);
  if (was.script_digest != now.script_digest || was.achievements.size != now.achievements.size)
    return records;
  for (size_t index = 0; index < records.size(); ++index) {
    const Conversion* record =
        conversions.between(*was.achievements[index].record, *now.achievements[index].record);
    if (fills_every_binding(*record)) records[index] = record;
  }
  return records;
}

}  // namespace

BrainPlan plan_brain(const abi::CellType& was, const abi::Module& module, const abi::CellType& now,
                     const Matching& cell_types, Conversions& conversions, Report& report, Arena& arena) {
  const abi::Brain& from = *was.brain;
  const abi::Brain& to = *now.brain;
  const Matching options = match(from.options, to.options, arena);
  const Matching actions = match_namings(
      action_namings(from, arena, [&](uint32_t type) { return cell_types.new_of[type]; }),
      action_namings(to, arena, [](uint32_t type) { return static_cast<int32_t>(type); }), arena);
  report_renames(report, module, now.name, from.options, to.options, options);
  report_renames(report, module, now.name, from.actions, to.actions, actions);
  const Matching facts = match(from.facts, to.facts, arena);
  for (size_t index = 0; index < from.facts.size; ++index) {
    if (facts.new_of[index] == kNoMatch)
      report.add(Change::Kind::Dropped, {now.name, from.facts[index]}, "dropped the fact `%s`");
  }
  return {plan_activities(from.options, to.options, options, actions, conversions, arena),
          plan_activities(from.actions, to.actions, actions, actions, conversions, arena), facts,
          match(from.channels, to.channels, arena), plan_achievements(from, to, conversions, arena)};
}

}  // namespace gai::runtime
