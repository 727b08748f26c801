#include "compiler/lower/brain/block_code.h"

#include <algorithm>

#include "compiler/check/steps.h"
#include "compiler/lower/brain/liveness.h"
#include "compiler/lower/brain/local_names.h"
#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

bool may_be_cell(TypeRef type) {
  return type->is_cell() || (type->is(TypeKind::Optional) && type->element->is_cell());
}

LocalSet mentions_in(const ir::Nodes& code) {
  LocalSet locals;
  for (const Expr* part : code) {
    if (part != nullptr) add_mentions(locals, *part);
  }
  return locals;
}

LocalSet declarations_in(const ir::Nodes& code) {
  LocalSet locals;
  for (const Expr* statement : code) {
    if (statement->op == Op::Let) locals.insert(statement->as<LocalId>());
  }
  return locals;
}

class BlockBuilder {
 public:
  BlockBuilder(const Clauses& clauses, const Expr& body, TakenOffer taken, Achievements& achievements)
      : clauses_(clauses),
        lowering_(clauses.lowering()),
        module_(lowering_.module),
        offer_(taken.offer),
        object_(taken.object),
        achievements_(achievements),
        flow_(flow_of(module_, body)),
        names_(name_locals(module_, body)) {
    code_.span = body.span;
    if (const Expr* call = opening_call(&body))
      code_.opening = std::ranges::find(flow_.nodes, call, &FlowNode::step) - flow_.nodes.begin() + 1;
  }

  BlockCode build() && {
    find_kept_locals();
    for (const FlowNode& node : flow_.nodes) code_.nodes.push_back(lower_node(node));
    for (const FlowDefer& defer : flow_.defers) code_.defers.push_back(lower_defer(defer));
    add_liveness();
    add_reads();
    return std::move(code_);
  }

 private:
  // A local is kept if another node than its own uses it, or if the runtime sets it.
  void find_kept_locals() {
    LocalSet declared;
    LocalSet shared;
    for (const FlowNode& node : flow_.nodes) {
      const LocalSet own = declarations_in(node.code);
      declared.insert(own.begin(), own.end());
      declared.insert(node.locals.begin(), node.locals.end());
      shared.insert(node.locals.begin(), node.locals.end());
      std::ranges::set_difference(mentions_in(node.code), own, std::inserter(shared, shared.end()));
    }
    for (const FlowDefer& defer : flow_.defers) shared.merge(mentions_in(defer.code));
    std::ranges::set_intersection(declared, shared, std::inserter(kept_, kept_.end()));
    for (const LocalId id : kept_) {
      const Local& local = module_.locals[id];
      fields_[id] = static_cast<uint32_t>(code_.locals.size());
      const std::string& name = names_.try_emplace(id, local.name).first->second;
      code_.locals.push_back({.name = name.empty() ? "%" : name, .type = local.type});
    }
  }

  const Expr* store(const ir::Builder& build, LocalId local) const {
    return build.statement(Op::StoreLocal, {build.read(local)}, static_cast<int32_t>(fields_.at(local)));
  }

  // The loads of the kept locals that the code uses, and the stores of the `var`s that it may change.
  Clauses::BlockPart part_for(const std::string& name, const ir::Nodes& code) const {
    Clauses::BlockPart part{name, code_.locals};
    const LocalSet declared = declarations_in(code);
    LocalSet changed = declared;
    for (const Expr* statement : code) {
      any_node(*statement, [&](const Expr& node) {
        if (node.op == Op::Assign) changed.insert(root_of(node[0]).as<LocalId>());
        return false;
      });
    }
    LocalSet used = mentions_in(code);
    used.insert(declared.begin(), declared.end());
    const ir::Builder build = lowering_.at(code.front()->span);
    for (const LocalId id : used) {
      const Local& local = module_.locals[id];
      if (!kept_.contains(id) || (declared.contains(id) && !local.is_mutable)) continue;
      part.before.push_back(
          build.let(id, build.make(Op::LoadLocal, local.type, {}, static_cast<int32_t>(fields_.at(id)))));
      if (changed.contains(id)) part.after.push_back(store(build, id));
    }
    return part;
  }

  Routine add_statements(const std::string& name, const ir::Nodes& code) const {
    const ir::Builder build = lowering_.at(code.front()->span);
    ir::Nodes statements;
    for (const Expr* statement : code) {
      if (statement->op != Op::Let || !kept_.contains(statement->as<LocalId>())) {
        statements.push_back(statement);
      } else if (const auto id = statement->as<LocalId>(); module_.locals[id].is_mutable) {
        statements.push_back(build.assign(id, statement->operands[0]));
      } else {
        statements.insert(statements.end(), {statement, store(build, id)});
      }
    }
    statements.push_back(build.literal(static_cast<int32_t>(abi::Outcome::GoOn)));
    const Expr* outcome = build.returnable(build.sequence(std::move(statements)), build.type(TypeKind::Int));
    return clauses_.block_part(part_for(name, code), {outcome});
  }

  DeferCode lower_defer(const FlowDefer& defer) const {
    return {add_statements("defer." + std::to_string(code_.defers.size()), defer.code),
            clauses_.needs_object(defer.code), defer.earlier,
            lowering_.accesses.reads_of(defer.code, {}, offer_)};
  }

  Routine add_code(const FlowNode& node) const {
    if (node.code.empty()) return std::nullopt;
    const std::string name = "do." + std::to_string(code_.nodes.size());
    if (node.has_statements()) return add_statements(name, node.code);
    const ir::Builder build = lowering_.at(node.span);
    if (abi::has_condition(node.kind)) {
      const Expr* holds = build.convert(clauses_.as_condition(node.code[0]), build.type(TypeKind::Int));
      return clauses_.block_part(part_for(name, node.code), {holds});
    }
    ir::Nodes values;
    for (const Expr* operand : node.code)
      values.push_back(build.returnable(operand, operand_type(node, values.size())));
    return clauses_.block_part(part_for(name, node.code), values);
  }

  TypeRef operand_type(const FlowNode& node, size_t index) const {
    const Program& program = lowering_.program;
    if (node.kind == abi::NodeKind::Perform)
      return program.locals[program.actions[node.step->as<ActionId>()].parameters[index]].type;
    return program.types.basic(TypeKind::Float);
  }

  uint32_t subject_of(const FlowNode& node) const {
    if (node.kind == abi::NodeKind::WaitOn) return index_of(node.step->as<SignalId>());
    if (node.kind != abi::NodeKind::Perform) return node.fork;
    const std::vector<ActionId>& actions = lowering_.program.classes[clauses_.type().id].brain.actions;
    return static_cast<uint32_t>(std::ranges::find(actions, node.step->as<ActionId>()) - actions.begin());
  }

  NodeCode lower_node(const FlowNode& node) const {
    NodeCode code{node, subject_of(node), add_code(node), node.branches};
    if (node.kind == abi::NodeKind::Achieve) {
      const Achievements::Added added = achievements_.add(*node.step, {offer_, object_});
      code.subject = added.number;
      const std::string name = "do." + std::to_string(code_.nodes.size()) + ".arguments";
      if (!added.arguments.empty())
        code.arguments = clauses_.block_part(part_for(name, added.arguments), added.arguments);
    }
    const auto is_kept = [&](LocalId local) { return kept_.contains(local); };
    if (node.kind == abi::NodeKind::Wait && std::ranges::none_of(mentions_in(node.code), is_kept))
      code.length_digest = static_cast<uint32_t>(node.step->as<int32_t>());
    if (node.kind == abi::NodeKind::End) return code;
    for (const LocalId local : node.locals) code.targets.push_back(fields_.at(local));
    return code;
  }

  void add_liveness() {
    // Variables are numbered as in abi::CellPath.
    const std::vector<LocalId>& bound = clauses_.bound_locals();
    std::map<LocalId, uint32_t> numbers;
    LocalSet holders;
    for (uint32_t field = offer_ != nullptr ? 1 : 0; field < bound.size(); ++field) {
      numbers[bound[field]] = field;
      const TypeRef type = module_.locals[bound[field]].type;
      if (may_be_cell(type) || type->is(TypeKind::Struct)) holders.insert(bound[field]);
    }
    if (offer_ != nullptr) {
      const LocalId object = lowering_.at(code_.span).declare("self", clauses_.record().front().type);
      numbers[object] = 0;
      holders.insert(object);
      for (FlowNode& node : flow_.nodes) {
        if (node.kind == abi::NodeKind::Achieve || clauses_.needs_object(node.code)) node.object = object;
      }
    }
    for (const auto& [id, field] : fields_) {
      numbers[id] = static_cast<uint32_t>(bound.size()) + field;
      const TypeRef type = module_.locals[id].type;
      if (type->is_cell() || type->is(TypeKind::Struct)) holders.insert(id);
    }

    const auto numbered = [&](const PathSet& cells, const PathSet& values) {
      LivenessCode code;
      for (const Path& cell : cells) code.cells.push_back({numbers.at(cell.local), cell.fields});
      for (const Path& value : values) code.locals.push_back(fields_.at(value.local));
      return code;
    };
    const std::vector<LiveLocals> needed = find_needed_cells(module_.program, flow_, holders);
    const std::vector<LiveLocals> live = find_live_values(module_.program, flow_, kept_);
    for (size_t i = 0; i < code_.nodes.size(); ++i) {
      code_.nodes[i].while_waiting = numbered(needed[i].while_waiting, live[i].while_waiting);
      code_.nodes[i].once_ended = numbered(needed[i].once_ended, live[i].once_ended);
    }
  }

  // The code that can run from the node on, before the block stops at a step.
  ir::Nodes code_from(uint32_t first) const {
    ir::Nodes code;
    std::set<uint32_t> seen{first, abi::kNoNode};
    for (std::vector<uint32_t> due{first}; !due.empty();) {
      const FlowNode& node = flow_.nodes[due.back()];
      due.pop_back();
      if (!abi::has_condition(node.kind)) code.insert(code.end(), node.code.begin(), node.code.end());
      if (node.step != nullptr) continue;
      for (const uint32_t next :
           {node.next, node.otherwise, node.on_break, node.on_continue, node.on_failure}) {
        if (seen.insert(next).second) due.push_back(next);
      }
    }
    return code;
  }

  // A turn takes up a block at its start, after a resume point, and wherever a `defer` has just run.
  void add_reads() {
    std::set<uint32_t> entries{0};
    for (const FlowNode& node : flow_.nodes) {
      if (abi::is_resume_point(node.kind)) entries.insert(node.next);
      for (const uint32_t next :
           {node.next, node.otherwise, node.on_break, node.on_continue, node.on_failure}) {
        if (next != abi::kNoNode && flow_.nodes[next].defers != node.defers) entries.insert(next);
      }
    }
    for (uint32_t index = 0; index < flow_.nodes.size(); ++index) {
      const FlowNode& node = flow_.nodes[index];
      code_.nodes[index].reads = lowering_.accesses.reads_of(
          entries.contains(index) ? code_from(index) : ir::Nodes{},
          abi::has_condition(node.kind) ? node.code : ir::Nodes{}, offer_,
          node.kind == abi::NodeKind::Achieve ? std::optional(clauses_.type().id) : std::nullopt);
    }
  }

  const Clauses& clauses_;
  Lowering& lowering_;
  ir::Module& module_;
  const Action* offer_;
  const CellType* object_;
  Achievements& achievements_;
  Flow flow_;
  std::map<LocalId, std::string> names_;
  LocalSet kept_;
  std::map<LocalId, uint32_t> fields_;  // of those, in `BlockCode::locals`
  BlockCode code_;
};

}  // namespace

BlockCode add_block(const Clauses& clauses, const Expr* body, TakenOffer offer, Achievements& achievements) {
  return body == nullptr ? BlockCode{} : BlockBuilder(clauses, *body, offer, achievements).build();
}

std::vector<CellPath> cells_used_by(const Clauses& clauses, const ir::Nodes& code) {
  const LocalSet used = mentions_in(code);
  std::vector<CellPath> fields;
  if (clauses.needs_object(code)) fields.push_back({0});
  for (uint32_t field = clauses.is_offer() ? 1 : 0; field < clauses.record().size(); ++field) {
    if (may_be_cell(clauses.record()[field].type) && used.contains(clauses.bound_locals()[field]))
      fields.push_back({field});
  }
  return fields;
}

}  // namespace gai::lower
