#include "tests/unit/syntax/support.h"

namespace gai::syntax::testing {
namespace {

/// Shows any part of a tree.
struct Printer {
  template <typename... Parts>
  std::string form(std::string_view head, const Parts&... parts) const {
    std::string text = "(" + std::string(head);
    for (const std::string& part : {(*this)(parts)...}) text += part.empty() ? "" : " " + part;
    return text + ")";
  }

  template <typename Node>
  std::string operator()(const std::unique_ptr<Node>& part) const {
    return part ? std::visit(*this, part->node) : "";
  }
  template <typename Part>
  std::string operator()(const std::optional<Part>& part) const {
    return part ? (*this)(*part) : "";
  }
  template <typename Part>
  std::string operator()(const std::vector<Part>& parts) const {
    std::string text;
    for (const Part& part : parts) text += (text.empty() ? "" : " ") + (*this)(part);
    return text;
  }
  std::string operator()(const ast::Name& name) const { return name.text; }
  std::string operator()(const ast::Error& /*error*/) const { return "error"; }

  std::string operator()(const ast::NamedType& n) const { return n.name.text; }
  std::string operator()(const ast::OptionalType& n) const { return (*this)(n.inner) + "?"; }
  std::string operator()(const ast::ListType& n) const { return "[" + (*this)(n.element) + "]"; }
  std::string operator()(const ast::MapType& n) const {
    return "[" + (*this)(n.key) + ":" + (*this)(n.value) + "]";
  }

  std::string operator()(const ast::BoolLiteral& n) const { return n.value ? "true" : "false"; }
  std::string operator()(const ast::IntLiteral& n) const { return std::to_string(n.value); }
  std::string operator()(const ast::FloatLiteral& n) const { return std::to_string(n.value); }
  std::string operator()(const ast::StringLiteral& n) const { return "'" + n.value + "'"; }
  std::string operator()(const ast::TagLiteral& n) const { return "#" + n.path; }
  std::string operator()(const ast::NoneLiteral& /*none*/) const { return "none"; }
  std::string operator()(const ast::Self& /*self*/) const { return "self"; }
  std::string operator()(const ast::Identifier& n) const { return n.name.text; }
  std::string operator()(const ast::ListLiteral& n) const { return form("list", n.elements); }
  std::string operator()(const ast::MapEntry& n) const { return (*this)(n.key) + ":" + (*this)(n.value); }
  std::string operator()(const ast::MapLiteral& n) const { return form("map", n.entries); }
  std::string operator()(const ast::FieldValue& n) const { return n.name.text + ":" + (*this)(n.value); }
  std::string operator()(const ast::StructLiteral& n) const { return form("struct", n.type, n.fields); }
  std::string operator()(const ast::Spawn& n) const { return form("spawn", n.type, n.fields); }
  std::string operator()(const ast::Unary& n) const {
    return form(spell(n.op, {"-", "not", "unwrap"}), n.operand);
  }
  std::string operator()(const ast::Binary& n) const {
    return form(
        spell(n.op, {"||", "&&", "==", "!=", "<", "<=", ">", ">=", "??", "..", "+", "-", "*", "/", "%"}),
        n.left, n.right);
  }
  std::string operator()(const ast::Is& n) const { return form("is", n.operand, n.type); }
  std::string operator()(const ast::As& n) const { return form("as", n.operand, n.type); }
  std::string operator()(const ast::Field& n) const {
    return form(n.optional ? "?." : ".", n.object, n.name);
  }
  std::string operator()(const ast::Index& n) const { return form("index", n.object, n.index); }
  std::string operator()(const ast::Argument& n) const {
    return (n.name ? n.name->text + ":" : "") + (*this)(n.value);
  }
  std::string operator()(const ast::Call& n) const { return form("call", n.callee, n.arguments); }
  std::string operator()(const ast::Lambda& n) const { return form("=>", n.parameter, n.body); }
  std::string operator()(const ast::Block& n) const { return "{" + statements(n) + "}"; }
  std::string operator()(const ast::Condition& n) const {
    return (n.binding ? n.binding->text + " " : "") + (*this)(n.value);
  }
  std::string operator()(const ast::If& n) const {
    return form("if", n.conditions, n.then_branch, n.else_branch);
  }
  std::string operator()(const ast::MatchArm& n) const { return form("case", n.patterns, n.body); }
  std::string operator()(const ast::Match& n) const { return form("match", n.subject, n.arms); }

  std::string operator()(const ast::ExprStmt& n) const { return (*this)(n.value); }
  std::string operator()(const ast::Local& n) const {
    return form(n.is_mutable ? "var" : "let", n.name, n.type, n.value);
  }
  std::string operator()(const ast::Assign& n) const {
    return form((n.is_next ? "next" : "") + spell(n.op, {"=", "+=", "-=", "*=", "/="}), n.target, n.value);
  }
  std::string operator()(const ast::For& n) const { return form("for", n.variable, n.sequence, n.body); }
  std::string operator()(const ast::While& n) const { return form("while", n.condition, n.body); }
  std::string operator()(const ast::Break& /*node*/) const { return "break"; }
  std::string operator()(const ast::Continue& /*node*/) const { return "continue"; }
  std::string operator()(const ast::Return& n) const { return form("return", n.value); }
  std::string operator()(const ast::Done& /*node*/) const { return "done"; }
  std::string operator()(const ast::Fail& /*node*/) const { return "fail"; }
  std::string operator()(const ast::Despawn& n) const { return form("despawn", n.cell); }
  std::string operator()(const ast::Send& n) const { return form("send", n.signal, n.arguments, n.target); }
  std::string operator()(const ast::Emit& n) const { return form("emit", n.signal, n.arguments); }
  std::string operator()(const ast::Expect& n) const { return form("expect", n.condition); }
  std::string operator()(const ast::Step& n) const { return form("step", n.receiver, n.action, n.arguments); }
  std::string operator()(const ast::Wait& n) const { return form(n.is_until ? "until" : "wait", n.value); }
  std::string operator()(const ast::HandlerParameter& n) const { return n.name.text; }
  std::string operator()(const ast::WaitOn& n) const { return form("on", n.signal, n.parameters); }
  std::string operator()(const ast::Branch& n) const { return form("branch", n.body, n.sequel); }
  std::string operator()(const ast::Fork& n) const {
    return form(n.is_race ? "race" : "together", n.branches);
  }
  std::string operator()(const ast::Try& n) const { return form("try", n.body, n.otherwise); }
  std::string operator()(const ast::Achieve& n) const { return form("achieve", n.condition); }
  std::string operator()(const ast::Defer& n) const { return form("defer", n.body); }

  [[nodiscard]] std::string statements(const ast::Block& block) const {
    std::string text;
    for (const ast::Stmt& each : block.statements)
      text += (text.empty() ? "" : "; ") + std::visit(*this, each.node);
    return text;
  }

  template <typename Op>
  static std::string spell(Op op, const std::vector<const char*>& spellings) {
    return spellings.at(static_cast<std::size_t>(op));
  }
};

}  // namespace

std::string Parsed::errors() const {
  std::string text;
  for (const source::Diagnostic& each : diagnostics.all()) {
    const source::Position at = sources.position(each.span);
    text += (text.empty() ? "" : " ") + std::string(each.name) + "@" + std::to_string(at.line) + ":" +
            std::to_string(at.column);
  }
  return text;
}

Parsed read_file_text(std::string_view text) {
  Parsed parsed;
  parsed.entry.file = parse_file(parsed.sources, parsed.sources.add("test.gai", text), parsed.diagnostics);
  return parsed;
}

Parsed read_entry_text(std::string_view text) {
  Parsed parsed;
  parsed.entry = parse_entry(parsed.sources, parsed.sources.add("entry", text), parsed.diagnostics);
  return parsed;
}

std::string show(const ast::Expr& expression) { return std::visit(Printer{}, expression.node); }
std::string show(const ast::Block& block) { return Printer{}.statements(block); }

std::string tree_of(std::string_view text) {
  const Parsed parsed = read_entry_text(text);
  return parsed.diagnostics.has_errors() ? parsed.errors() : show(parsed.entry.body);
}

}  // namespace gai::syntax::testing
