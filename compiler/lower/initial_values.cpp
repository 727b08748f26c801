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
  return has_receiver ? !is_self(expr[0]) : expr.has(kReadsPositions);
}

std::vector<const Expr*> initial_values(const Program& program) {
  std::vector<const Expr*> values;
  for (const NamedCell& cell : program.named_cells) values.push_back(cell.spawn);
  for (const Global& global : program.globals) {
    if (global.kind == GlobalKind::Var) values.push_back(global.value);
  }
  for (const Class& declared : program.classes) {
    for (const Initialiser& initialiser : declared.initialisers) values.push_back(initialiser.default_value);
  }
  for (const Struct& declared : program.structs) {
    for (const Field& field : declared.fields) values.push_back(field.default_value);
  }
  return values;
}

}  // namespace

std::optional<source::Span> find_early_read(const Program& program, const Analysis& analysis) {
  std::vector<const Expr*> open = initial_values(program);
  std::set<const Expr*> seen;
  for (size_t next = 0; next < open.size(); ++next) {
    const Expr* expr = open[next];
    if (expr == nullptr || !seen.insert(expr).second) continue;
    if (reads_another_cell(program, *expr)) return expr->span;
    open.insert(open.end(), expr->operands.begin(), expr->operands.end());
    open.push_back(analysis.definition(*expr));
  }
  return std::nullopt;
}

}  // namespace gai::lower
