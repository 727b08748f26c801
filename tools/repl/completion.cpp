#include "tools/repl/completion.h"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "compiler/driver/deep_stack.h"
#include "compiler/syntax/parse.h"
#include "tools/lsp/completion.h"
#include "tools/lsp/uri.h"
#include "tools/repl/command_table.h"

namespace gai::tools::repl {
namespace {

using Names = std::vector<std::string>;

bool is_in_name(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; }

Candidates beginning_with(std::string_view start, Names words) {
  std::erase_if(words, [&](const std::string& word) { return !word.starts_with(start); });
  std::ranges::sort(words);
  words.erase(std::ranges::unique(words).begin(), words.end());
  return {std::move(words), start.size()};
}

// The brackets that close all that the code leaves open.
std::string closers_of(const std::string& code) {
  constexpr std::string_view kOpeners = "([{";
  constexpr std::string_view kClosers = ")]}";
  source::Sources sources;
  std::string closers;
  for (const syntax::Token& token : syntax::tokenize(sources, sources.add("", code))) {
    if (token.kind != syntax::TokenKind::Symbol) continue;
    const char symbol = sources.text(token.span).front();
    if (const size_t kind = kOpeners.find(symbol); kind != std::string_view::npos) {
      closers.insert(0, 1, kClosers[kind]);
    } else if (closers.starts_with(symbol)) {
      closers.erase(0, 1);
    }
  }
  return closers;
}

// Of two declarations with one name the first counts, so the prompt's come before the script's.
void add_offers(const Scope& scope, const std::string& code, Names& words) {
  const std::string root = lsp::normal_path(scope.file.empty() ? "prompt.gai" : scope.file);
  const std::string script = scope.file.empty() ? "" : source::read_file(scope.file).bytes.value_or("");
  const std::string typed =
      scope.declarations + source::normalize_text(script) + "\n" + source::normalize_text(code);
  const std::string text = typed + "\n" + closers_of(code);
  const source::Loader read = [&](const std::string& path) {
    return path == root ? source::LoadResult{text, {}} : source::read_file(path);
  };
  driver::on_deep_stack([&] {
    const lsp::Workspace workspace({.read = read});
    const lsp::Analysis analysis(root, read);
    for (const lsp::Completion& offer :
         lsp::complete(workspace, analysis.sources(), static_cast<uint32_t>(typed.size())))
      words.push_back(offer.label);
  });
}

Candidates complete_code(const Scope& scope, std::string_view code, bool may_declare) {
  const std::string_view first(code.begin(), std::ranges::find_if_not(code, is_in_name));
  const std::string_view last(std::find_if_not(code.rbegin(), code.rend(), is_in_name).base(), code.end());
  const std::vector<std::string_view> declaring = syntax::leading_words(syntax::Scope::File);
  const bool is_first_word = first.size() == code.size();
  const bool is_declaration = may_declare && !is_first_word && first != "spawn" && first != "setup" &&
                              first != "test" && first != "explore" && first != "always" &&
                              std::ranges::count(declaring, first) > 0;
  Names words;
  if (may_declare && is_first_word) words.assign(declaring.begin(), declaring.end());
  add_offers(scope, (is_declaration ? "" : "setup {\n" + scope.variables) + std::string(code), words);
  return beginning_with(last, std::move(words));
}

Candidates complete_path(std::string_view path) {
  const size_t name_begin = path.rfind('/') + 1;
  const std::string_view start = path.substr(name_begin);
  Names names;
  std::error_code failure;
  for (const auto& item :
       std::filesystem::directory_iterator(name_begin == 0 ? "." : path.substr(0, name_begin), failure)) {
    const std::string name = item.path().filename().string();
    if (name.starts_with('.') && !start.starts_with('.')) continue;
    names.push_back(item.is_directory(failure) ? name + "/" : name);
  }
  return beginning_with(start, std::move(names));
}

Candidates complete_command(const Scope& scope, std::string_view typed) {
  const size_t name_end = typed.find(' ');
  if (name_end == std::string_view::npos) {
    Names names;
    for (const Command& command : all_commands())
      names.push_back(":" + std::string(command.name) + (command.takes == Takes::Nothing ? "" : " "));
    return beginning_with(typed, std::move(names));
  }
  const Command* command = find_command(typed.substr(1, name_end - 1));
  const std::string_view argument =
      typed.substr(std::min(typed.find_first_not_of(' ', name_end), typed.size()));
  switch (command != nullptr ? command->takes : Takes::Nothing) {
    case Takes::Code: return complete_code(scope, argument, false);
    case Takes::Path: return complete_path(argument);
    case Takes::CellType: return beginning_with(argument, scope.cell_types);
    default: return {};
  }
}

}  // namespace

Candidates complete(const Scope& scope, std::string_view typed) {
  typed.remove_prefix(std::min(typed.find_first_not_of(" \t\n"), typed.size()));
  return typed.starts_with(':') ? complete_command(scope, typed) : complete_code(scope, typed, true);
}

}  // namespace gai::tools::repl
