// What a save knows of a brain's declaration.
#include "runtime/snapshot/image.h"
#include "runtime/snapshot/saved_minds.h"

namespace gai::runtime {
namespace {

constexpr std::array kSavedOptionKinds = {abi::OptionKind::Goal, abi::OptionKind::Choice,
                                          abi::OptionKind::Work};

template <typename Declared>
void write_activity(ByteWriter& out, const Declared& declared, TypeTableWriter& types) {
  write_name(out, declared.name);
  write_names(out, declared.was);
  out.u32(declared.claims_digest);
  out.u32(types.number_of(*declared.record));
  out.count(declared.steps.size);
  for (const abi::Step& step : declared.steps) out.u32(step.action);
}

template <typename Declared>
void read_activity(ByteReader& in, Declared& declared, std::span<const SavedType> types, size_t actions,
                   Arena& arena) {
  declared.name = read_name(in, arena);
  declared.was = read_former_names(in, arena);
  if (in.version() >= 2) declared.claims_digest = in.u32();
  declared.record = &types[in.index_below(types.size())];
  expect_valid(declared.record->kind == abi::Kind::Struct, "bindings are no struct");
  const std::span steps = take_zeros<abi::Step>(arena, read_declaration_count(in));
  for (abi::Step& step : steps) step.action = in.index_below(actions);
  declared.steps = as_array(steps);
}

}  // namespace

void write_brain(ByteWriter& out, const abi::Brain& brain, TypeTableWriter& types) {
  out.count(brain.actions.size);
  for (const abi::Action& action : brain.actions) {
    write_activity(out, action, types);
    out.u32(action.offer != nullptr ? action.offer->object_type + 1 : 0);
  }
  out.count(brain.options.size);
  for (const abi::Option& option : brain.options) {
    write_activity(out, option, types);
    out.one_of(kSavedOptionKinds, option.kind);
  }
  write_names(out, brain.facts);
  out.u32(brain.script_digest);
}

abi::Brain& read_brain(ByteReader& in, std::span<const SavedType> types, size_t cell_types, Arena& arena) {
  const std::span actions = take_zeros<abi::Action>(arena, read_declaration_count(in));
  for (abi::Action& action : actions) {
    read_activity(in, action, types, actions.size(), arena);
    if (const uint32_t object = in.index_below(cell_types + 1)) {
      action.offer = &(take_zeros<abi::Offer>(arena, 1).front() = {.object_type = object - 1});
    }
  }
  const std::span options = take_zeros<abi::Option>(arena, read_declaration_count(in));
  for (abi::Option& option : options) {
    read_activity(in, option, types, actions.size(), arena);
    option.kind = in.one_of(kSavedOptionKinds);
  }
  const abi::Array<const char*> facts = read_names(in, arena);
  const uint32_t script_digest = in.version() >= 2 ? in.u32() : 0;
  return take_zeros<abi::Brain>(arena, 1).front() = {.actions = as_array(actions),
                                                     .options = as_array(options),
                                                     .facts = facts,
                                                     .script_digest = script_digest};
}

}  // namespace gai::runtime
