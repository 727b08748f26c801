// The code that an iteration runs for a cell outside its brain: the kernel, which is the `update` blocks and
// the results together, and the handlers of signals.
#include <algorithm>

#include "compiler/lower/functions/functions.h"
#include "compiler/lower/nearby_rows.h"
#include "compiler/lower/passes/passes.h"

namespace gai::lower {

using namespace check;

namespace {

const Expr* update_block(Lowering& lowering, const Update& update, size_t index, ir::Mode mode) {
  const ir::Builder build = lowering.at(update.span);
  const Expr* body = build.returnable(update.body, build.type(TypeKind::Unit));
  if (update.every == nullptr) return body;
  // Few rows are due at a time, so lanes leave those to run by themselves.
  const bool in_lanes = mode == ir::Mode::Lanes;
  ir::Nodes operands = in_lanes ? ir::Nodes{} : ir::Nodes{update.every, body};
  if (update.longest != nullptr) operands.push_back(update.longest);
  return build.statement(in_lanes ? Op::GiveUpIfDue : Op::Every, std::move(operands),
                         static_cast<int32_t>(index));
}

ir::Function kernel_function(Lowering& lowering, const CellType& type, ir::Mode mode) {
  const Class& declared = lowering.program.classes[type.id];
  const ir::Builder build = lowering.at(declared.span);
  ir::Nodes updates;
  for (const Update& update : declared.updates)
    updates.push_back(update_block(lowering, update, updates.size(), mode));
  ir::Nodes operands{build.block(std::move(updates))};
  for (const MemberId id : type.results) {
    const Expr* result = build.make(Op::Member, lowering.program.members[id].type, {build.self(type.id)}, id);
    operands.push_back(build.statement(Op::Given, {result}, id));
  }
  const auto draws = [&](const Expr* code) { return code != nullptr && lowering.analysis.of(*code).draws; };
  return {
      .name = (mode == ir::Mode::Lanes ? "lanes." : "row.") + declared.name,
      .kind = ir::Kind::Kernel,
      .mode = mode,
      .span = declared.span,
      .self = type.id,
      .self_is_running = true,
      .draws = std::ranges::any_of(
          declared.updates, [&](const Update& update) { return draws(update.body) || draws(update.every); }),
      .body = build.statement(Op::Transaction, std::move(operands))};
}

}  // namespace

InstanceId add_kernel(Lowering& lowering, const CellType& type) {
  return lowering.add(kernel_function(lowering, type, ir::Mode::Cell));
}

void add_lane_kernel(Lowering& lowering, const CellType& type, CellCode& code) {
  const auto& members = lowering.program.members;
  const auto is_logged = [&](MemberId result) {
    return lowering.plan.layout(members[result].type).holds_lists;
  };
  if (std::ranges::any_of(type.results, is_logged)) return;

  ir::Function kernel = kernel_function(lowering, type, ir::Mode::Lanes);
  run_early_passes(lowering, kernel, nullptr);
  const std::optional<LaneKernel> lanes =
      vectorise_kernel({lowering, kernel, ir::Mode::Lanes, nullptr}, kernel.body);
  if (!lanes || (lanes->needs_nearby_cells && !can_run_on_nearby_rows(type))) return;
  if (lanes->needs_nearby_cells) code.row_order = abi::RowOrder::Nearby;
  for (const auto& [id, body] : lanes->lazies) {
    code.lane_lazies[id] = lowering.add_vectorised({.name = kernel.name + "." + members[id].name,
                                                    .kind = ir::Kind::Lazy,
                                                    .mode = ir::Mode::Lanes,
                                                    .span = members[id].span,
                                                    .self = type.id,
                                                    .result = members[id].type,
                                                    .body = body});
  }
  kernel.body = lanes->body;
  code.lane_kernel = lowering.add_vectorised(std::move(kernel));
}

InstanceId add_handler(Lowering& lowering, const CellType& type, size_t index) {
  const Handler& handler = lowering.program.classes[type.id].handlers[index];
  const Signal& signal = lowering.program.signals[handler.signal];
  const ir::Builder build = lowering.at(handler.span);
  ir::Function function{.name = "on." + lowering.name_of(type) + "." + signal.name,
                        .kind = ir::Kind::Handler,
                        .span = handler.span,
                        .self = type.id,
                        .self_is_running = true};
  for (const Field& parameter : signal.parameters) function.inputs.push_back(parameter.type);
  ir::Nodes statements;
  for (const LocalId id : handler.parameters) {
    const Expr* argument = build.input(statements.size(), function.inputs[statements.size()]);
    statements.push_back(build.let(id, build.convert(argument, lowering.program.locals[id].type)));
  }
  statements.push_back(build.returnable(handler.body, build.type(TypeKind::Unit)));
  function.body = build.block(std::move(statements));
  return lowering.add(std::move(function));
}

}  // namespace gai::lower
