#include "compiler/lower/lower.h"

#include "compiler/lower/kernel.h"
#include "compiler/lower/staging.h"
#include "compiler/lower/tree.h"
#include "compiler/lower/usage.h"
#include "runtime/abi/brain.h"

namespace gai::lower {

using namespace check;

namespace {

uint32_t memo_size(const Plan& plan, TypeRef type) {
  return align_up(sizeof(abi::MemoHeader) + plan.layout(type).size, alignof(abi::MemoHeader));
}

uint32_t take_room(uint32_t& used, uint32_t size, uint32_t alignment) {
  const uint32_t offset = align_up(used, alignment);
  used = offset + size;
  return offset;
}

Memo place_memo(const Plan& plan, Memo::Kind kind, uint32_t& used, TypeRef type) {
  return {kind, take_room(used, memo_size(plan, type), alignof(abi::MemoHeader))};
}

void choose_folded_consts(Plan& plan) {
  constexpr uint32_t kLargestFolded = 200;
  std::map<GlobalId, uint32_t> sizes;  // with the consts in them written out
  for (const GlobalId id : plan.program.global_order) {
    const Global& global = plan.program.globals[id];
    const Traits traits = plan.analysis.of(*global.value);
    const auto calls = [](const Expr& node) { return node.op == Op::Call; };
    if (global.kind != GlobalKind::Const || !traits.is_flat || any_node(*global.value, calls)) continue;
    uint32_t size = traits.size;
    const bool is_large = any_node(*global.value, [&](const Expr& node) {
      if (node.op == Op::Global) size += sizes[node.as<GlobalId>()];
      return size > kLargestFolded;
    });
    if (is_large) continue;
    sizes[id] = size;
    plan.folded_consts.insert(id);
  }
}

void plan_globals(Plan& plan) {
  const Program& program = plan.program;
  for (const GlobalId id : program.global_order) {
    const Layout& layout = plan.layout(program.globals[id].type);
    plan.global_indices[id] = static_cast<uint32_t>(plan.global_offsets.size());
    plan.global_offsets.push_back(take_room(plan.globals_size, layout.size, layout.alignment));
  }
  for (const GlobalId id : program.globals.ids()) {
    const Global& global = program.globals[id];
    if (global.kind != GlobalKind::Lazy) continue;
    plan.global_memos[id] = plan.is_cheap(*global.value)
                                ? Memo{}
                                : place_memo(plan, Memo::Kind::Shared, plan.memos_size, global.type);
  }
}

void plan_member_memos(Plan& plan, const Usage& usage) {
  for (const MemberId id : plan.program.members.ids()) {
    const Member& member = plan.program.members[id];
    if (!is_derived(member)) continue;
    Memo& memo = plan.member_memos[id];
    const auto is_cheap = [&](const auto& version) {
      return plan.is_cheap(*plan.program.members[version.second].value);
    };
    if (plan.is_cheap(*member.value) && std::ranges::all_of(member.versions, is_cheap)) continue;
    // Only `super` reads a version by its own id, and no type has a column for it.
    if (usage.shared.contains(id)) {
      if (!member.is_version) memo.kind = Memo::Kind::Shared;
    } else if (usage.asked_again.contains(id) || (!usage.read_sites.contains(id) && !member.is_version)) {
      memo = place_memo(plan, Memo::Kind::Turn, plan.turn_memos_size, member.type);
    }
  }
}

uint32_t var_flags(const Plan& plan, const Usage& usage, const CellType& type, MemberId var) {
  const TypeRef held = plan.program.members[var].type;
  if (held->is(TypeKind::List) || held->is(TypeKind::Map))
    return usage.read_by_reference.contains(var) ? abi::Column::kPrefetched : 0;
  if (std::ranges::count(type.kernel.gathered, var) == 0) return 0;
  // A brain runs after the kernel, and must see what the kernel saw. Offers are found by position.
  const Brain& brain = plan.program.classes[type.id].brain;
  const bool is_read_later = usage.shared.contains(var) || !brain.options.empty() ||
                             (!brain.offers.empty() && position_of(plan.program, type.id) == var);
  return is_read_later ? abi::Column::kBuffered : abi::Column::kInPlace;
}

void plan_member_columns(Plan& plan, const Usage& usage, CellType& type, MemberId id) {
  const Member& member = plan.program.members[id];
  const Layout& layout = plan.layout(member.type);
  if (member.kind == MemberKind::Var) {
    const uint32_t flags =
        var_flags(plan, usage, type, id) | (type.staged.contains(id) ? abi::Column::kStaged : 0);
    if (flags == abi::Column::kInPlace) plan.changed_in_place.insert(id);
    type.value_columns[id] = type.add({member.name, abi::Role::Var, layout.size, flags, id});
  } else if (member.kind == MemberKind::Result) {
    const uint32_t flags = layout.holds_lists ? 0 : abi::Column::kInPlace;
    type.value_columns[id] = type.add({member.name, abi::Role::Result, layout.size, flags, id});
    type.results.push_back(id);
  }
  if (is_derived(member) && plan.memo_of(type.id, id).kind == Memo::Kind::Shared) {
    type.memo_columns[id] = type.add({member.name, abi::Role::Memo, memo_size(plan, member.type), 0, id});
  }
}

void plan_timers(const Program& program, CellType& type) {
  const Class& declared = program.classes[type.id];
  for (size_t i = 0; i < declared.updates.size(); ++i) {
    if (declared.updates[i].every == nullptr) continue;
    const std::string& name = program.classes[declared.updates[i].identity.owner].name;
    type.timer_columns[i] = type.add({name, abi::Role::Timer, sizeof(abi::Timer), abi::Column::kInPlace});
  }
}

void plan_mind(const Program& program, CellType& type) {
  const Class& declared = program.classes[type.id];
  if (declared.brain.options.empty()) return;
  type.mind_column =
      type.add({"", abi::Role::Mind,
                abi::mind_column_size(static_cast<uint32_t>(declared.brain.options.size()),
                                      static_cast<uint32_t>(channels_of(program, declared.brain).size()),
                                      fact_count(program, type.id))});
  type.sleep_column = type.add({"", abi::Role::Mind, abi::kSleepSize});
}

void plan_cell_types(Plan& plan, const Usage& usage) {
  uint32_t columns = 0;
  for (const ClassId id : plan.program.classes.ids()) {
    if (plan.program.classes[id].is_behaviour) continue;
    CellType type{.id = id, .index = static_cast<uint32_t>(plan.cell_types.size()), .first_column = columns};
    type.kernel = plan_kernel(plan, id);
    type.staged = staged_vars(plan, id, type.kernel);
    type.add({"", abi::Role::Self, sizeof(abi::Ref)});
    type.add({"", abi::Role::Serial, sizeof(uint64_t)});
    for (const MemberId member : plan.program.classes[id].members)
      plan_member_columns(plan, usage, type, member);
    plan_timers(plan.program, type);
    plan_mind(plan.program, type);
    columns += static_cast<uint32_t>(type.columns.size());
    plan.type_indices[id] = type.index;
    plan.cell_types.push_back(std::move(type));
  }
}

}  // namespace

uint32_t CellType::add(Column column) {
  columns.push_back(std::move(column));
  return first_column + static_cast<uint32_t>(columns.size()) - 1;
}

Plan::Plan(const Program& checked, DataModel model)
    : program(checked), layouts(std::make_unique<Layouts>(checked, model)), analysis(checked, *layouts) {}

std::vector<const CellType*> Plan::types_in(std::optional<ClassId> id) const {
  if (id && !program.classes[*id].is_behaviour) return {&cell_type(*id)};
  std::vector<const CellType*> types;
  for (const CellType& type : cell_types) {
    if (!id || includes(program, type.id, *id)) types.push_back(&type);
  }
  return types;
}

Memo Plan::memo_of(ClassId type, MemberId lazy) const {
  return is_cheap(*program.members[version_in(program, type, lazy)].value) ? Memo{} : member_memos.at(lazy);
}

uint32_t Plan::cell_set(std::optional<ClassId> id) const {
  return id ? index_of(*id) : static_cast<uint32_t>(program.classes.size());
}

Plan plan_storage(const Program& program, DataModel model) {
  Plan plan(program, model);
  const Usage usage = find_usage(program, plan.analysis);
  plan.asks_is_doing =
      std::ranges::any_of(program.nodes, [](const Expr& node) { return node.is(Builtin::IsDoing); });
  plan.asks_about_brains = plan.asks_is_doing || std::ranges::any_of(program.nodes, [](const Expr& node) {
                             return node.is(Builtin::Doing) || node.is(Builtin::Pursuing);
                           });
  choose_folded_consts(plan);
  plan_globals(plan);
  plan_member_memos(plan, usage);
  plan_cell_types(plan, usage);
  for (const auto& [graph, cells] : usage.arounds)
    plan.arounds.push_back({index_of(graph), plan.cell_set(cells)});
  for (const Expr& node : program.nodes) {
    if (node.is(GraphMethod::CellsAt) || node.is(GraphMethod::Around))
      plan.listed_graphs.insert(node.as<GraphCall>().graph);
  }
  return plan;
}

}  // namespace gai::lower
