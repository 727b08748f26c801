#include "compiler/driver/console/line.h"

#include <algorithm>

#include "compiler/check/declared_name.h"
#include "compiler/driver/deep_stack.h"
#include "compiler/syntax/parse.h"

namespace gai::driver {
namespace {

namespace ast = syntax::ast;

void blank_out(std::string& text, uint32_t begin, uint32_t end) {
  std::replace_if(text.begin() + begin, text.begin() + end, [](char byte) { return byte != '\n'; }, ' ');
}

const ast::Block* host_block_of(const ast::Decl& declaration) {
  if (const auto* setup = std::get_if<ast::Setup>(&declaration.node)) return &setup->body;
  if (const auto* test = std::get_if<ast::Test>(&declaration.node)) return &test->body;
  return nullptr;
}

void sort_into(Line& line, const ast::Entry& entry) {
  line.has_statements = !entry.body.statements.empty();
  for (const ast::Decl& declaration : entry.file.declarations) {
    const source::Span span = declaration.span;
    if (const ast::Block* block = host_block_of(declaration)) {
      blank_out(line.text, span.begin, block->span.begin);
      // Without a `;` the block would be parsed as the body of whatever comes before it.
      if (span.begin > 0) line.text[span.begin] = ';';
      line.has_statements = true;
      continue;
    }
    const ast::Name* name = check::declared_name(declaration);
    const auto* function = std::get_if<ast::Function>(&declaration.node);
    line.declarations.push_back({name != nullptr ? name->text : "", span.begin, span.end,
                                 function != nullptr && !function->is_extern});
  }
}

}  // namespace

bool Line::erase(std::string_view declared) {
  const auto found = std::ranges::find(declarations, declared, &Declaration::name);
  if (declared.empty() || found == declarations.end()) return false;
  blank_out(text, found->begin, found->end);
  declarations.erase(found);
  return true;
}

Line read_line(std::string name, std::string_view text) {
  source::Sources sources;
  const source::FileId file = sources.add(name, text);
  Line line{.name = std::move(name), .text = std::string(sources.text(file))};
  on_deep_stack([&] {
    source::Diagnostics diagnostics;
    const ast::Entry entry = syntax::parse_entry(sources, file, diagnostics);
    if (diagnostics.has_errors()) {
      // Text that does not parse counts as both a declaration and a statement, so that it gets only its own
      // syntax errors.
      line.declarations.emplace_back();
      line.has_statements = true;
    } else {
      sort_into(line, entry);
    }
  });
  return line;
}

std::vector<std::string> names_declared_in(std::string_view text, bool is_root) {
  std::vector<std::string> names;
  on_deep_stack([&] {
    source::Sources sources;
    source::Diagnostics diagnostics;
    const ast::File file = syntax::parse_file(sources, sources.add("", text), diagnostics);
    for (const ast::Decl& declaration : file.declarations) {
      if (!is_root && std::holds_alternative<ast::Module>(declaration.node)) break;
      if (!is_root && declaration.is_private) continue;
      if (const ast::Name* name = check::declared_name(declaration)) names.push_back(name->text);
    }
  });
  return names;
}

}  // namespace gai::driver
