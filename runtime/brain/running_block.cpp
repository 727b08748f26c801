#include "runtime/brain/running_block.h"

#include "runtime/values/ownership.h"
#include "runtime/values/scrub.h"

namespace gai::runtime {

const abi::Node* awaited_step(Channel& channel, const abi::Brain& brain, Branch& branch) {
  const Place top = top_of(branch);
  if (top.cursor().state != CursorState::Waiting) return nullptr;
  return &block_at(channel, brain, top).code.nodes[top.cursor().node];
}

bool has_gone_cell(const RunningBlock& block, abi::Array<abi::CellPath> cells, const abi::Slot* slots) {
  const abi::Array<abi::Field> bound = block.record_type.fields;
  return std::ranges::any_of(cells, [&](const abi::CellPath& path) {
    const bool is_bound = path.variable < bound.size;
    const abi::Field* field =
        is_bound ? &bound[path.variable] : &block.code.locals->fields[path.variable - bound.size];
    const void* value = offset_by(is_bound ? block.record : block.locals(), field->offset);
    for (const uint32_t inner : path.fields) {
      field = &field->type->fields[inner];
      value = offset_by(value, field->offset);
    }
    const auto cell = load<abi::Ref>(value);
    return cell != 0 && !is_alive(cell, slots);
  });
}

void scrub_block(const RunningBlock& block, const abi::Slot* slots, std::pmr::memory_resource& blocks) {
  scrub(block.record_type, block.record, slots, blocks);
  if (block.code.locals != nullptr) scrub(*block.code.locals, block.locals(), slots, blocks);
}

void reverse_items(const RunningBlock& block, const abi::Node& node) {
  const abi::Type& type = block.type_of_local(node.targets[0]);
  const abi::List& items = as_list(block.local(node.targets[0]));
  for (int32_t low = 0, high = items.length - 1; low < high; ++low, --high) {
    auto* first = static_cast<uint8_t*>(element_at(type, items, low));
    std::swap_ranges(first, first + type.element->size, static_cast<uint8_t*>(element_at(type, items, high)));
  }
}

bool take_item(const RunningBlock& block, const abi::Node& node, const abi::Slot* slots,
               std::pmr::memory_resource& blocks) {
  const abi::Type& type = block.type_of_local(node.targets[0]);
  abi::List& items = as_list(block.local(node.targets[0]));
  while (items.length > 0) {
    const void* element = element_at(type, items, --items.length);
    if (type.element->kind == abi::Kind::Cell && !is_alive(load<abi::Ref>(element), slots)) continue;
    void* item = block.local(node.targets[1]);
    if (holds_lists(*type.element)) free_lists(*type.element, item, blocks);
    copy_bytes(item, element, type.element->size);
    return true;
  }
  return false;
}

void hear_signal(Mind& mind, const abi::Brain& brain, uint32_t signal, const abi::Type& type,
                 const void* arguments, std::pmr::memory_resource& blocks) {
  for_each_channel(mind, brain, [&](Channel& channel) {
    for_each_branch(channel.root, [&](Branch& branch) {
      const abi::Node* step = awaited_step(channel, brain, branch);
      if (step == nullptr || step->kind != abi::NodeKind::WaitOn || step->subject != signal) return;
      const RunningBlock block = block_at(channel, brain, top_of(branch));
      for (size_t index = 0; index < step->targets.size; ++index) {
        const abi::Field& field = type.fields[index];
        assign(*field.type, block.local(step->targets[index]), offset_by(arguments, field.offset), blocks);
      }
      top_of(branch).cursor().state = CursorState::Ended;
    });
  });
}

}  // namespace gai::runtime
