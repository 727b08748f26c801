// The passes from text to tree: lex, drop comments and line ends, balance the brackets, filter the tokens,
// parse, and build the tree.
#include "compiler/syntax/parse.h"

#include "compiler/syntax/brackets.h"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/recovery.h"
#include "compiler/syntax/token_filter.h"
#include "compiler/syntax/tree_builder.h"

namespace gai::syntax {
namespace {

std::optional<Lexemes> read_tokens(TextKind kind, const Input& input) {
  const auto too_large = [&](const std::string& limit) {
    input.diagnostics.report(diag::SourceTooLarge, {input.file, 0, 0}, limit)
        .hint("split it, and `import` the parts");
    return std::nullopt;
  };
  if (input.text.size() > source::kMaxSourceBytes)
    return too_large(std::to_string(source::kMaxSourceBytes >> 20U) + " MB");
  const Lexemes written = drop_trivia(lex(input.text), input);
  if (written.size() > kMaxTokens) return too_large(std::to_string(kMaxTokens) + " tokens");
  return filter_tokens(balance_brackets(written, input), kind, input);
}

/// ANTLR needs only the types. A token's index leads back to its lexeme.
std::vector<std::unique_ptr<antlr4::Token>> to_antlr_tokens(const Lexemes& lexemes) {
  std::vector<std::unique_ptr<antlr4::Token>> tokens;
  tokens.reserve(lexemes.size() + 1);
  for (const Lexeme& lexeme : lexemes) tokens.push_back(std::make_unique<antlr4::CommonToken>(lexeme.type));
  tokens.push_back(std::make_unique<antlr4::CommonToken>(TokenType{antlr4::Token::EOF}));
  return tokens;
}

std::optional<ast::Entry> parse_tokens(const Lexemes& lexemes, const Input& input) {
  antlr4::ListTokenSource token_source(to_antlr_tokens(lexemes));
  antlr4::BufferedTokenStream stream(&token_source);
  stream.fill();

  // ANTLR never empties its cache of decisions. It stays small, because none looks more than two tokens
  // ahead; for the same reason SLL is exact.
  const std::scoped_lock lock(antlr_mutex());
  Grammar parser(&stream);
  parser.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(
      antlr4::atn::PredictionMode::SLL);
  parser.setBuildParseTree(false);
  parser.removeErrorListeners();
  parser.setErrorHandler(std::make_shared<ItemRecovery>(lexemes, input));
  try {
    return TreeBuilder(lexemes, input).script(parser.script());
  } catch (const antlr4::ParseCancellationException&) {
    return std::nullopt;
  }
}

ast::Entry parse_text(TextKind kind, const Input& input) {
  const std::size_t earlier = input.diagnostics.all().size();
  const std::optional<Lexemes> lexemes = read_tokens(kind, input);
  std::optional<ast::Entry> entry = lexemes ? parse_tokens(*lexemes, input) : std::nullopt;
  // Each pass has reported in its own order.
  if (input.diagnostics.all().size() > earlier) input.diagnostics.sort();
  return entry ? std::move(*entry) : ast::Entry{{input.file, {}}, {{input.file, 0, 0}, {}}};
}

}  // namespace

ast::File parse_file(const source::Sources& sources, source::FileId file, source::Diagnostics& diagnostics) {
  return parse_text(TextKind::File, {file, sources.text(file), diagnostics}).file;
}

ast::Entry parse_entry(const source::Sources& sources, source::FileId file,
                       source::Diagnostics& diagnostics) {
  return parse_text(TextKind::Entry, {file, sources.text(file), diagnostics});
}

}  // namespace gai::syntax
