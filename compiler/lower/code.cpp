#include "compiler/lower/code.h"

#include <string>

#include "compiler/lower/functions/functions.h"
#include "compiler/lower/initial_values.h"
#include "compiler/lower/nearby_rows.h"

namespace gai::lower {

using namespace check;

namespace {

CellCode add_cell_type(Lowering& lowering, const CellType& type) {
  const Class& declared = lowering.program.classes[type.id];
  CellCode code{.defaults = cell_defaults(lowering, type.id)};
  if (!declared.updates.empty() || !type.results.empty()) code.kernel = add_kernel(lowering, type);
  for (size_t i = 0; i < declared.handlers.size(); ++i)
    code.handlers.push_back(add_handler(lowering, type, i));
  for (const MemberId id : declared.members) {
    if (lowering.program.members[id].kind == MemberKind::Lazy)
      code.lazies[id] = lazy_instance(lowering, type, id);
  }
  if (type.mind_column) code.brain = add_brain(lowering, type);
  return code;
}

// What a world needs besides host code.
void add_schema(Lowering& lowering, Code& code) {
  const Program& program = lowering.program;
  for (const CellType& type : code.plan.cell_types) code.cell_types.push_back(add_cell_type(lowering, type));
  for (const GlobalId id : program.global_order) code.initialisers[id] = add_initialiser(lowering, id);
  for (const auto& [id, memo] : code.plan.global_memos) {
    if (!is_hoisted(program.globals[id])) code.lazies[id] = lazy_instance(lowering, id);
  }
  for (const NamedCellId id : program.named_cells.ids()) code.named_cells[id] = add_initialiser(lowering, id);
  for (const GraphId id : program.graphs.ids()) {
    if (!program.graphs[id].is_extern) code.graph_builders[id] = add_graph_builder(lowering, id);
  }
  for (const SignalId id : program.signals.ids()) {
    const Signal& signal = program.signals[id];
    if (const auto defaults = add_defaults(lowering, signal.name, signal.parameters))
      code.signal_defaults[id] = *defaults;
  }
  code.early_read = find_early_read(program, code.plan.analysis);
}

}  // namespace

TooLarge::TooLarge(source::Span where)
    : TooLarge(where, "its code has more than " + std::to_string(kMostCode) + " operations") {}

TooLarge::TooLarge(source::Span where, const std::string& why)
    : std::runtime_error("the script is too large: " + why), span(where) {}

Code specialise(const Plan& plan, CodeOptions options) {
  const Program& program = plan.program;
  Code code(plan, options);
  Lowering lowering(code);
  if (options.contents == Contents::Everything) add_schema(lowering, code);
  for (const StructId id : program.structs.ids()) {
    const Struct& declared = program.structs[id];
    if (const auto defaults = add_defaults(lowering, declared.name, declared.fields))
      code.struct_defaults[id] = *defaults;
  }
  for (const Entry& entry : program.entries) {
    if (options.contents == Contents::Everything || entry.kind == EntryKind::Snippet)
      code.entries[&entry] = add_entry(lowering, entry);
  }
  lowering.run_passes();

  // Lanes come last, when the size limit has already refused a kernel that is too large to copy.
  for (size_t i = 0; options.uses_lanes && i < code.cell_types.size(); ++i) {
    if (code.cell_types[i].kernel) add_lane_kernel(lowering, plan.cell_types[i], code.cell_types[i]);
  }
  lowering.run_passes();
  for (size_t i = 0; options.uses_lanes && i < code.cell_types.size(); ++i)
    plan_nearby_rows(plan, code.module, plan.cell_types[i], code.cell_types[i]);
  return code;
}

}  // namespace gai::lower
