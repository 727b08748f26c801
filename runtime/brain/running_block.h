// A `do` that is running, with the values that its code sees. All branches of a block share those, so they
// lie with the task or the option whose `do` it is.
#pragma once

#include "runtime/brain/mind.h"

namespace gai::runtime {

// A cursor in a channel's tree.
struct Place {
  Branch* branch = nullptr;
  uint32_t level = 0;

  Cursor& cursor() const { return branch->cursor_at(level); }
  friend bool operator==(const Place&, const Place&) = default;
};

// The innermost cursor of a Branch.
inline Place top_of(Branch& branch) { return {&branch, branch.tasks.size()}; }

// Its pointers are valid until a task is pushed.
struct RunningBlock {
  const abi::Block& code;
  const abi::Type& record_type;
  void* record;
  const Task* owner;  // null for the option

  void* locals() const { return offset_by(record, Records::words_in(record_type) * sizeof(uint64_t)); }
  void* local(uint32_t field) const { return offset_by(locals(), code.locals->fields[field].offset); }
  const abi::Type& type_of_local(uint32_t field) const { return *code.locals->fields[field].type; }
};

// The outermost cursor of the same `do`.
inline Place start_of_block(Channel& channel, Place place) {
  while (place.level == 0 && place.branch != &channel.root) place = top_of(channel.parent_of(*place.branch));
  return place;
}

inline RunningBlock block_at(Channel& channel, const abi::Brain& brain, Place place) {
  place = start_of_block(channel, place);
  if (place.level == 0) {
    const abi::Option& option = brain.options[*channel.option];
    return {option.block, *option.record, channel.option_record(), nullptr};
  }
  const Task& task = place.branch->tasks[place.level - 1];
  const abi::Action& action = brain.actions[task.action];
  return {action.block, *action.record, place.branch->records.at(task.record), &task};
}

// The step that the Branch's innermost cursor waits for, or null.
const abi::Node* awaited_step(Channel& channel, const abi::Brain& brain, Branch& branch);

bool has_gone_cell(const RunningBlock& block, abi::Array<abi::CellPath> cells, const abi::Slot* slots);
// Takes the cells that are gone out of its lists and optionals.
void scrub_block(const RunningBlock& block, const abi::Slot* slots, std::pmr::memory_resource& blocks);

// For abi::NodeKind::BeginFor and NextItem. The second gives false if there is no element left.
void reverse_items(const RunningBlock& block, const abi::Node& node);
bool take_item(const RunningBlock& block, const abi::Node& node, const abi::Slot* slots,
               std::pmr::memory_resource& blocks);

// Ends each `wait on` of the signal, and gives the block its arguments.
void hear_signal(Mind& mind, const abi::Brain& brain, uint32_t signal, const abi::Type& type,
                 const void* arguments, std::pmr::memory_resource& blocks);

// The cell that a parameter, a binding or a local refers to, plainly or as an optional; else 0.
inline abi::Ref cell_in(const abi::Type& type, const void* value) {
  const abi::Type& inner = type.kind == abi::Kind::Optional ? *type.element : type;
  return inner.kind == abi::Kind::Cell ? load<abi::Ref>(value) : 0;
}

inline bool has_field_with(const abi::Type& type, const void* record, abi::Ref cell) {
  return std::ranges::any_of(type.fields, [&](const abi::Field& field) {
    const void* value = offset_by(record, field.offset);
    return field.type->kind == abi::Kind::Struct ? has_field_with(*field.type, value, cell)
                                                 : cell_in(*field.type, value) == cell;
  });
}

}  // namespace gai::runtime
