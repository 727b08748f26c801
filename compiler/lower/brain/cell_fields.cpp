#include "compiler/lower/brain/cell_fields.h"

#include <algorithm>

namespace gai::lower {

using namespace check;

std::optional<Path> path_of(const Expr& place) {
  if (place.op == Op::Local) return Path{place.as<LocalId>()};
  std::optional<Path> path = place.op == Op::Field ? path_of(place[0]) : std::nullopt;
  if (path) path->fields.push_back(static_cast<uint32_t>(place.as<int32_t>()));
  return path;
}

void CellFieldFinder::add_node(CellFields& found, const Expr& node) {
  if (node.op == Op::Call) return add_call(found, node);
  const bool is_test = node.is(Builtin::Exists) || node.op == Op::Is || node.op == Op::As;
  if (!is_test && (node.op != Op::Field || !node.type->is_cell())) return;
  const Expr& cell = is_test ? node[0] : node;
  const std::optional<Path> path = path_of(cell.op == Op::Convert ? cell[0] : cell);
  if (path && !path->fields.empty()) (is_test ? found.tested : found.named).insert(*path);
}

void CellFieldFinder::add_tree(CellFields& found, const Expr& code) {
  add_node(found, code);
  for (const Expr* operand : code.operands) add_tree(found, *operand);
}

// A function that calls itself counts for nothing while it is being looked at.
void CellFieldFinder::add_call(CellFields& found, const Expr& call) {
  const Function& function = program_.functions[call.as<FunctionId>()];
  const auto is_struct_local = [](const Expr* given) {
    return given->type->is(TypeKind::Struct) && path_of(*given);
  };
  if (function.body == nullptr || std::ranges::none_of(call.operands, is_struct_local)) return;
  const auto [inner, is_new] = of_functions_.try_emplace(call.as<FunctionId>());
  if (is_new) {
    CellFields in_body;
    add_tree(in_body, *function.body);
    inner->second = std::move(in_body);
  }
  const size_t first_argument = call.operands.size() - function.parameters.size();
  for (const auto kind : {&CellFields::named, &CellFields::tested}) {
    for (const Path& within : inner->second.*kind) {
      const auto parameter = std::ranges::find(function.parameters, within.local);
      if (parameter == function.parameters.end()) continue;
      std::optional<Path> path =
          path_of(call[first_argument + static_cast<size_t>(parameter - function.parameters.begin())]);
      if (!path) continue;
      path->fields.insert(path->fields.end(), within.fields.begin(), within.fields.end());
      (found.*kind).insert(*path);
    }
  }
}

}  // namespace gai::lower
