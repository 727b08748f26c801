#include "tools/lsp/outline.h"

#include <algorithm>

namespace gai::tools::lsp {
namespace {

namespace ast = syntax::ast;

// Adds the symbol, if any, of one declaration or member.
class Outliner {
 public:
  Outliner(const Analysis& analysis, source::Span whole, std::vector<Symbol>& symbols)
      : analysis_(analysis), whole_(whole), symbols_(symbols) {}

  void operator()(const ast::Const& node) { add(node.name, SymbolKind::Constant); }
  void operator()(const ast::Global& node) { add(node.name, SymbolKind::Variable); }
  void operator()(const ast::Lazy& node) { add(node.name, SymbolKind::Property); }
  void operator()(const ast::Var& node) { add(node.name, SymbolKind::Field); }
  void operator()(const ast::Fact& node) { add(node.name, SymbolKind::Boolean); }
  void operator()(const ast::Signal& node) { add(node.name, SymbolKind::Event); }
  void operator()(const ast::Handler& node) { add(node.signal, SymbolKind::Event); }
  void operator()(const ast::Function& node) { add(node.name, SymbolKind::Function); }
  void operator()(const ast::Action& node) { add(node.name, SymbolKind::Method); }
  void operator()(const ast::Option& node) { add(node.name, SymbolKind::Method); }
  void operator()(const ast::Graph& node) { add(node.name, SymbolKind::Object); }
  void operator()(const ast::GraphMember& node) { add(node.name, SymbolKind::Object); }
  void operator()(const ast::Extension& node) { (*this)(node.body); }
  void operator()(const ast::NamedSpawn& node) { add(node.name, SymbolKind::Object); }
  void operator()(const ast::Test& node) { add(node.title, SymbolKind::Function); }
  void operator()(const ast::Always& node) { add(node.title, SymbolKind::Function); }
  void operator()(const ast::Explore& /*node*/) { add(keyword("explore"), SymbolKind::Function); }
  void operator()(const ast::Setup& /*node*/) { add(keyword("setup"), SymbolKind::Function); }
  void operator()(const ast::Update& /*node*/) { add(keyword("update"), SymbolKind::Method); }
  void operator()(const ast::Error& node) {
    if (node.name) add(*node.name, SymbolKind::Variable);
  }
  void operator()(const ast::Enum& node) {
    Symbol& type = add(node.name, SymbolKind::Enum);
    for (const ast::Case& one : node.cases)
      Outliner(analysis_, one.name.span, type.children).add(one.name, SymbolKind::EnumMember);
  }
  void operator()(const ast::Struct& node) {
    Symbol& type = add(node.name, SymbolKind::Struct);
    for (const ast::Parameter& field : node.fields)
      Outliner(analysis_, field.span, type.children).add(field.name, SymbolKind::Field);
  }
  void operator()(const ast::Cell& node) {
    Symbol& type = add(node.name, node.is_behaviour ? SymbolKind::Interface : SymbolKind::Class);
    for (const ast::Member& member : node.members)
      std::visit(Outliner(analysis_, member.span, type.children), member.node);
  }
  void operator()(const auto& /*nameless*/) {}

 private:
  ast::Name keyword(const std::string& word) const {
    return {word, {whole_.file, whole_.begin, whole_.begin + static_cast<uint32_t>(word.size())}};
  }

  // Editors refuse an outline with a blank name, or with a name outside its symbol.
  Symbol& add(const ast::Name& name, SymbolKind kind) {
    const source::Span whole{whole_.file, std::min(whole_.begin, name.span.begin),
                             std::max(whole_.end, name.span.end)};
    const bool is_blank = name.text.find_first_not_of(" \t\n") == std::string::npos;
    return symbols_.emplace_back(Symbol{is_blank ? "\"\"" : name.text, detail(name, whole), kind,
                                        analysis_.location(whole).range,
                                        analysis_.location(name.span).range});
  }

  // The type of a value; for anything else, the keywords before its name.
  std::string detail(const ast::Name& name, source::Span whole) const {
    const Name* declared = analysis_.declaration_at(name.span);
    const std::string_view before = analysis_.sources().text({whole.file, whole.begin, name.span.begin});
    const std::string keywords(before.substr(0, before.find_last_not_of(" \t") + 1));
    const bool is_value = declared != nullptr && (declared->kind <= check::NameKind::Var ||
                                                  declared->kind == check::NameKind::Field);
    return is_value ? analysis_.type_text(declared->type) : keywords;
  }

  const Analysis& analysis_;
  source::Span whole_;
  std::vector<Symbol>& symbols_;
};

}  // namespace

std::vector<Symbol> outline(const Analysis& analysis) {
  std::vector<Symbol> symbols;
  for (const ast::Decl& declaration : analysis.tree().declarations) {
    std::visit(Outliner(analysis, declaration.span, symbols), declaration.node);
  }
  return symbols;
}

}  // namespace gai::tools::lsp
