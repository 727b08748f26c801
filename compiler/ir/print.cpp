#include "compiler/ir/print.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace gai::ir {

// The names that `ir` declares itself, such as Function, hide the checker's.
using namespace check;

namespace {

using Texts = std::vector<std::string>;

constexpr std::pair<Mark, std::string_view> kMarkNames[] = {
    {kStreamed, "streamed"},
    {kMayStop, "may_stop"},
    {kFreesScratch, "frees_scratch"},
    {kOverBindings, "bindings"},
    {kEager, "eager"},
    {kUnlikely, "unlikely"},
    {kCopiesReceiver, "copies"},
    {kShown, "shown"},
    {kOwn, "own"},
    {kImagined, "imagined"},
    {kHasStream, "draws"},
    {kMetered, "metered"},
    {kNeedsAsker, "asker"},
    {kKeepsBudget, "keeps_budget"},
    {kConstant, "constant"},
};

std::string marks_text(const Expr& expr) {
  std::string text;
  for (const auto& [mark, name] : kMarkNames) {
    if (is_marked(expr, mark)) text += fmt::format(".{}", name);
  }
  return text;
}

std::string_view assignment_text(Assignment assignment) {
  switch (assignment) {
    case Assignment::Set: break;
    case Assignment::Add: return "+=";
    case Assignment::Subtract: return "-=";
    case Assignment::Multiply: return "*=";
    case Assignment::Divide: return "/=";
    case Assignment::Prepend: return "prepend";
  }
  return "=";
}

// Each on a line of its own, one level deeper.
std::string indented_lines(const Texts& parts, std::string_view separator) {
  std::string text;
  for (const char letter : fmt::format("\n{}", fmt::join(parts, separator))) {
    text += letter;
    if (letter == '\n') text += "  ";
  }
  return text;
}

// On one line if they are short, or if only the last is a block.
std::string parenthesised(const Texts& parts) {
  constexpr size_t kLongestLine = 80;
  const std::string flat = fmt::format("({})", fmt::join(parts, ", "));
  const size_t line_end = flat.find('\n');
  const bool is_short = std::min(line_end, flat.size()) <= kLongestLine;
  const bool breaks_only_in_last =
      line_end == std::string::npos || line_end + parts.back().size() + 1 >= flat.size();
  return is_short && breaks_only_in_last ? flat : "(" + indented_lines(parts, ",\n") + ")";
}

class Printer {
 public:
  explicit Printer(const Module& module) : module_(module), program_(module.program) {}

  std::string function(const Function& function) {
    Texts parameters;
    if (function.self) parameters.push_back("self: " + program_.classes[*function.self].name);
    if (function.worker) parameters.push_back("worker " + declaration(function.worker->local));
    for (const LocalId id : function.parameters) parameters.push_back(declaration(id));
    std::string text = fmt::format("fn {}({})", function.name, fmt::join(parameters, ", "));
    if (function.result != nullptr && !function.result->is(TypeKind::Unit))
      text += " -> " + name(function.result);
    text += record(" in", function.inputs) + record(" out", function.outputs);
    if (function.mode != Mode::Cell) text += function.mode == Mode::Host ? " host" : " lanes";
    if (function.memo.kind != Memo::Kind::None)
      text += function.memo.kind == Memo::Kind::Turn ? " turn_memo" : " shared_memo";
    if (function.is_rarely_run) text += " cold";
    return text + " " + braced(*function.body) + "\n";
  }

 private:
  std::string record(std::string_view label, const std::vector<TypeRef>& fields) const {
    Texts types;
    for (const TypeRef type : fields) types.push_back(name(type));
    return types.empty() ? "" : fmt::format("{}({})", label, fmt::join(types, ", "));
  }

  std::string declaration(LocalId id) { return name(id) + ": " + name(module_.locals[id].type); }

  // The name of each kind of detail
  std::string name(std::monostate /*none*/) const { return ""; }
  std::string name(Builtin /*named by its operation*/) const { return ""; }
  std::string name(bool value) const { return value ? "true" : "false"; }
  std::string name(int32_t value) const { return std::to_string(value); }
  std::string name(float value) const { return fmt::format("{:#}", value); }
  std::string name(const std::string& text) const { return fmt::format("{:?}", text); }
  std::string name(TypeRef type) const { return type_name(program_, type); }
  std::string name(NamedCellId id) const { return program_.named_cells[id].name; }
  std::string name(MemberId id) const { return program_.members[id].name; }
  std::string name(FunctionId id) const { return program_.functions[id].name; }
  std::string name(ClassId id) const { return program_.classes[id].name; }
  std::string name(ActionId id) const { return program_.actions[id].name; }
  std::string name(SignalId id) const { return program_.signals[id].name; }
  std::string name(GraphId id) const { return program_.graphs[id].name; }
  std::string name(GraphCall call) const { return name(call.graph); }
  std::string name(GlobalId id) const { return program_.globals[id].name; }
  std::string name(Assignment assignment) const { return std::string(assignment_text(assignment)); }
  std::string name(InstanceId id) const { return module_.functions[id].name; }

  std::string name(const Callees& callees) const {
    Texts names;
    for (const InstanceId id : callees) names.push_back(name(id));
    return fmt::format("{}", fmt::join(names, " | "));
  }

  // Locals that share a name get a number, as do those that have none.
  std::string name(LocalId id) {
    const auto [known, is_new] = local_names_.try_emplace(id);
    if (is_new) {
      const std::string& written = module_.locals[id].name;
      const int count = ++name_counts_[written];
      known->second = count == 1 && !written.empty() ? written : fmt::format("{}%{}", written, count);
    }
    return known->second;
  }

  std::string detail(const Expr& expr) {
    return std::visit([&](const auto& value) { return name(value); }, expr.detail);
  }

  // A block in a block adds nothing, since no local is ever hidden.
  void add_statements(const Expr& expr, Texts& statements) {
    if (expr.op != Op::Block) return statements.push_back(node(expr));
    for (const Expr* statement : expr.operands) add_statements(*statement, statements);
  }

  std::string braced(const Expr& expr) {
    Texts statements;
    add_statements(expr, statements);
    return statements.empty() ? "{}" : "{" + indented_lines(statements, "\n") + "\n}";
  }

  // `if`, `if_let`, `for` and `while`
  std::string control(const Expr& expr) {
    std::string text = std::string(expr.operation().name) + marks_text(expr) + " ";
    if (std::holds_alternative<LocalId>(expr.detail))
      text += detail(expr) + (expr.op == Op::For ? " in " : " = ");
    text += node(expr[0]);
    text += " " + braced(expr[1]);
    return expr.operands.size() > 2 ? text + " else " + braced(expr[2]) : text;
  }

  std::string literal(const Expr& expr) {
    if (expr.type->is(TypeKind::Enum))
      return name(expr.type) + "." + program_.enums[expr.type->enum_id()].cases[expr.as<int32_t>()];
    return expr.type->is(TypeKind::Tag) ? "#" + expr.as<std::string>() : detail(expr);
  }

  std::string field_name(const Expr& expr) const {
    const TypeRef whole = expr[0].type;
    const int32_t index = expr.as<int32_t>();
    return whole->is(TypeKind::Struct) ? program_.structs[whole->struct_id()].fields[index].name
                                       : std::string(1, "xyz"[index]);
  }

  std::string operation(const Expr& expr) {
    std::string shown = detail(expr);
    // These are told apart by their type alone.
    if (expr.op == Op::Convert || expr.op == Op::As || expr.op == Op::Construct || expr.op == Op::Zero ||
        (expr.is(Family::Cells) && !expr.is(Builtin::Exists))) {
      shown = name(expr.is(Family::Cells) ? expr.type->element : expr.type);
    }
    if (expr.op == Op::Data) shown = fmt::format("{}, {} values", name(expr.type), expr[0].operands.size());
    std::string text = std::string(expr.operation().name) + marks_text(expr);
    if (!shown.empty()) text += "<" + shown + ">";
    Texts operands;
    for (size_t i = expr.op == Op::Data ? 1 : 0; i < expr.operands.size(); ++i)
      operands.push_back(node(expr[i]));
    return operands.empty() && expr.op != Op::MakeList ? text : text + parenthesised(operands);
  }

  // The order of the calls matters, as it numbers the locals.
  std::string node(const Expr& expr) {
    switch (expr.op) {
      case Op::Literal: return literal(expr);
      case Op::Local:
      case Op::NamedCell:
      case Op::Global: return detail(expr) + marks_text(expr);
      case Op::Member: return node(expr[0]) + "." + detail(expr) + marks_text(expr);
      case Op::Field: return node(expr[0]) + "." + field_name(expr) + marks_text(expr);
      case Op::Block: return braced(expr);
      case Op::If:
      case Op::IfLet:
      case Op::For:
      case Op::While: return control(expr);
      case Op::Let: {
        const LocalId id = expr.as<LocalId>();
        const std::string left = (module_.locals[id].is_mutable ? "var " : "let ") + declaration(id);
        return left + " = " + node(expr[0]);
      }
      case Op::Lambda: {
        const std::string parameter = detail(expr);
        return parameter + " => " + node(expr[0]);
      }
      case Op::Assign:
      case Op::Write: {
        const std::string place =
            (expr.op == Op::Write ? "write" + marks_text(expr) + " " : "") + node(expr[0]);
        return place + " " + detail(expr) + " " + node(expr[1]);
      }
      default: return operation(expr);
    }
  }

  const Module& module_;
  const Program& program_;
  std::map<LocalId, std::string> local_names_;
  std::map<std::string, int> name_counts_;
};

}  // namespace

std::string print(const Module& module, const Function& function) {
  return Printer(module).function(function);
}

std::string print(const Module& module) {
  std::map<std::string_view, const Function*> by_name;
  for (const Function& function : module.functions) by_name[function.name] = &function;
  std::string text;
  for (const auto& [name, function] : by_name) text += (text.empty() ? "" : "\n") + print(module, *function);
  return text;
}

}  // namespace gai::ir
