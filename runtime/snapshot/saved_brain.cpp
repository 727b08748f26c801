// What a save knows of a brain's declaration.
#include "runtime/snapshot/image.h"
#include "runtime/snapshot/saved_minds.h"

namespace gai::runtime {
namespace {

constexpr std::array kSavedOptionKinds = {abi::OptionKind::Goal, abi::OptionKind::Choice,
                                          abi::OptionKind::Work};

constexpr std::array kSavedNodeKinds = {
    abi::NodeKind::Perform,  abi::NodeKind::Wait, abi::NodeKind::WaitUntil, abi::NodeKind::WaitOn,
    abi::NodeKind::Together, abi::NodeKind::Race, abi::NodeKind::Branch,    abi::NodeKind::Sequel,
    abi::NodeKind::Else,     abi::NodeKind::End,  abi::NodeKind::Pass,      abi::NodeKind::Achieve};

void write_fields(ByteWriter& out, abi::Array<uint32_t> fields) {
  out.count(fields.size);
  for (const uint32_t field : fields) out.u32(field);
}

abi::Array<uint32_t> read_fields(ByteReader& in, const abi::Type* locals, Arena& arena) {
  const std::span fields = take_zeros<uint32_t>(arena, in.count(sizeof(uint32_t)));
  for (uint32_t& field : fields) field = in.index_below(locals != nullptr ? locals->fields.size : 0);
  return as_array(fields);
}

// Only what it takes to find a step again is saved, so all the nodes that are just code count as one kind.
void write_block(ByteWriter& out, const abi::Block& block, TypeTableWriter& types) {
  out.u32(block.digest);
  out.u32(block.locals != nullptr ? types.number_of(*block.locals) + 1 : 0);
  out.count(block.nodes.size);
  for (const abi::Node& node : block.nodes) {
    const bool is_kept = abi::is_resume_point(node.kind) || node.kind == abi::NodeKind::End;
    out.one_of(kSavedNodeKinds, is_kept ? node.kind : abi::NodeKind::Pass);
    out.u32(node.branch + 1);
    if (node.kind == abi::NodeKind::Perform) out.u32(node.subject);
    if (node.kind == abi::NodeKind::Wait) out.u32(node.length_digest);
    if (!is_kept) out.u32(node.loop_end);
    if (!abi::is_resume_point(node.kind)) continue;
    out.u32(node.digest);
    out.u32(node.context);
    write_fields(out, node.while_waiting.locals);
    write_fields(out, node.once_ended.locals);
  }
}

// In version 1 a `do` is a list of actions.
abi::Block read_list(ByteReader& in, size_t actions, Arena& arena) {
  const std::span nodes = take_zeros<abi::Node>(arena, read_declaration_count(in));
  for (abi::Node& node : nodes) {
    node.kind = abi::NodeKind::Perform;
    node.subject = in.index_below(actions);
  }
  return {.nodes = as_array(nodes)};
}

abi::Block read_block(ByteReader& in, std::span<const SavedType> types, size_t actions, Arena& arena) {
  abi::Block block{.digest = in.u32()};
  if (const uint32_t locals = in.index_below(types.size() + 1)) {
    block.locals = &types[locals - 1];
    expect_valid(block.locals->kind == abi::Kind::Struct, "locals are no struct");
  }
  constexpr uint64_t kLeastBytesOfNode = 5;
  const std::span nodes = take_zeros<abi::Node>(arena, in.count(kLeastBytesOfNode));
  expect_valid(nodes.size() <= abi::kMostBrainParts, "a `do` is too long");
  for (abi::Node& node : nodes) {
    node.kind = in.one_of(kSavedNodeKinds);
    node.branch = in.index_below(nodes.size() + 1) - 1;
    if (node.kind == abi::NodeKind::Perform) node.subject = in.index_below(actions);
    if (node.kind == abi::NodeKind::Wait) node.length_digest = in.u32();
    if (node.kind == abi::NodeKind::Pass) node.loop_end = in.index_below(nodes.size());
    if (!abi::is_resume_point(node.kind)) continue;
    node.digest = in.u32();
    node.context = in.u32();
    node.while_waiting.locals = read_fields(in, block.locals, arena);
    node.once_ended.locals = read_fields(in, block.locals, arena);
  }
  block.nodes = as_array(nodes);
  return block;
}

abi::Array<abi::Channel> read_channels(ByteReader& in, Arena& arena) {
  const abi::Array<const char*> others =
      in.version() >= 2 ? read_names(in, arena) : abi::Array<const char*>{};
  const std::span channels = take_zeros<abi::Channel>(arena, others.size + 1);
  channels[0].name = "main";
  for (size_t index = 0; index < others.size; ++index) channels[index + 1].name = others[index];
  return as_array(channels);
}

template <typename Declared>
void write_activity(ByteWriter& out, const Declared& declared, TypeTableWriter& types) {
  write_name(out, declared.name);
  write_names(out, declared.was);
  out.u32(declared.claims_digest);
  out.u32(types.number_of(*declared.record));
  write_block(out, declared.block, types);
}

const abi::Type* read_record_type(ByteReader& in, std::span<const SavedType> types) {
  const abi::Type& type = types[in.index_below(types.size())];
  expect_valid(type.kind == abi::Kind::Struct, "bindings are no struct");
  return &type;
}

template <typename Declared>
void read_activity(ByteReader& in, Declared& declared, std::span<const SavedType> types, size_t actions,
                   Arena& arena) {
  declared.name = read_name(in, arena);
  declared.was = read_former_names(in, arena);
  if (in.version() >= 2) declared.claims_digest = in.u32();
  declared.record = read_record_type(in, types);
  declared.block = in.version() >= 2 ? read_block(in, types, actions, arena) : read_list(in, actions, arena);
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
  out.count(brain.achievements.size);
  for (const abi::Option& goal : brain.achievements) out.u32(types.number_of(*goal.record));
  out.count(brain.channels.size - 1);
  for (size_t index = 1; index < brain.channels.size; ++index) write_name(out, brain.channels[index].name);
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
  expect_valid(std::max(actions.size(), options.size()) <= abi::kMostBrainParts, "a brain is too large");
  const abi::Array<const char*> facts = read_names(in, arena);
  const uint32_t script_digest = in.version() >= 2 ? in.u32() : 0;
  const std::span achievements =
      take_zeros<abi::Option>(arena, in.version() >= 2 ? read_declaration_count(in) : 0);
  for (abi::Option& goal : achievements) goal.record = read_record_type(in, types);
  return take_zeros<abi::Brain>(arena, 1).front() = {.actions = as_array(actions),
                                                     .options = as_array(options),
                                                     .achievements = as_array(achievements),
                                                     .channels = read_channels(in, arena),
                                                     .facts = facts,
                                                     .script_digest = script_digest};
}

}  // namespace gai::runtime
