#include "compiler/lower/initial_values.h"

#include <set>
#include <vector>

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

bool reads_another_cell(const Program& program, const Expr& expr) {
  const bool has_receiver =
      expr.op == Op::Member || (expr.op == Op::Call && program.functions[expr.as<FunctionId>()].owner);
  return has_receiver ? !is_self(expr[0]) : expr.is(Builtin::Within) || expr.is(Builtin::Nearest);
}

class CellReads {
 public:
  CellReads(const Program& program, const Analysis& analysis) : program_(program), analysis_(analysis) {}

  void visit(const Expr* code) {
    std::vector<const Expr*> open{code};
    while (!open.empty()) {
      const Expr* expr = open.back();
      open.pop_back();
      if (expr == nullptr) continue;
      if (!first && reads_another_cell(program_, *expr)) first = expr->span;
      names_cell |= expr->op == Op::NamedCell;
      open.insert(open.end(), expr->operands.begin(), expr->operands.end());
      const Expr* definition = analysis_.definition(*expr);
      if (seen_.insert(definition).second) open.push_back(definition);
    }
  }

  std::optional<source::Span> first;
  bool names_cell = false;

 private:
  const Program& program_;
  const Analysis& analysis_;
  std::set<const Expr*> seen_;
};

}  // namespace

std::optional<source::Span> find_early_read(const Program& program, const Analysis& analysis) {
  if (program.named_cells.size() == 0) return std::nullopt;
  CellReads reads(program, analysis);
  for (const Global& global : program.globals) {
    if (global.kind == GlobalKind::Var) reads.visit(global.value);
  }
  for (const Struct& declared : program.structs) {
    for (const Field& field : declared.fields) reads.visit(field.default_value);
  }
  if (reads.first) return reads.first;

  // A cell that only searches finds those before it as they should be.
  for (const NamedCell& cell : program.named_cells) reads.visit(cell.spawn);
  for (const Class& declared : program.classes) {
    for (const Initialiser& initialiser : declared.initialisers) reads.visit(initialiser.default_value);
  }
  return reads.names_cell ? reads.first : std::nullopt;
}

}  // namespace gai::lower
