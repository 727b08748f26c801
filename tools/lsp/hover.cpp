#include "tools/lsp/hover.h"

namespace gai::tools::lsp {
namespace {

using check::NameKind;

constexpr size_t kMaxSignature = 200;

// The words from `first` on, as one line, up to the end of their item or the first that `stops` takes.
std::string quote_item(const Words& words, size_t first, bool (*stops)(const Word&)) {
  std::string text;
  int depth = 0;
  for (size_t at = first; at < words.size(); ++at) {
    const Word& word = words[at];
    if (depth == 0 && at > first && (word.begins_item || word.is(";", "}") || stops(word))) break;
    if (text.size() > kMaxSignature) return text + " ...";
    const Word& previous = words[at - 1];
    if (word.is(")") && text.ends_with(',')) text.pop_back();
    if (word.begins_item && at > first && !previous.is("(", "[", "{", ",", ";"))
      text += holds_items(word.scope) ? ';' : ',';
    if (at > first && previous.span.end != word.span.begin && !previous.is("(") && !word.is(")")) text += ' ';
    text += word.text;
    depth += static_cast<int>(word.is("(", "[", "{")) - static_cast<int>(word.is(")", "]", "}"));
  }
  return text;
}

std::string signature_of(const Analysis& analysis, const Name& name) {
  const Words& words = analysis.words(name.span.file);
  const size_t at = words.at(name.span.begin).value_or(words.size());
  const size_t start = words.item_start(at);
  const std::string spelling(words[at].text);
  const std::string type = analysis.type_text(name.type);
  std::string typed = type.empty() ? spelling : spelling + ": " + type;
  const size_t keyword = words.keyword_of(start);
  const std::string modifier = keyword == start ? "" : std::string(words[start].text) + " ";
  const auto never = [](const Word&) { return false; };
  const auto at_body = [](const Word& word) { return word.is("{", "="); };

  switch (name.kind) {
    case NameKind::Local:
    case NameKind::Field:
    case NameKind::NamedCell:
      return words[at - 1].is("let", "var") ? std::string(words[at - 1].text) + " " + typed : typed;
    case NameKind::Global:
    case NameKind::Lazy:
    case NameKind::Result:
    case NameKind::Var:
    case NameKind::Fact: return modifier + std::string(words[keyword].text) + " " + typed;
    case NameKind::Const: {
      const std::string whole = quote_item(words, start, never);
      const size_t value = whole.find('=');
      return modifier + "const " + typed + (value == std::string::npos ? "" : " " + whole.substr(value));
    }
    case NameKind::Case: return std::string(words[keyword + 1].text) + "." + spelling;
    case NameKind::Enum:
    case NameKind::Struct: return quote_item(words, start, never);
    case NameKind::Graph: return quote_item(words, start, [](const Word& word) { return word.is("{"); });
    case NameKind::Function: {
      const auto at_result = [](const Word& word) { return word.is("{", "=", "->"); };
      return quote_item(words, start, at_result) + (type.empty() ? "" : " -> " + type);
    }
    default: return quote_item(words, start, at_body);
  }
}

Description describe_term(const Term& term) { return {std::string(term.signature), std::string(term.doc)}; }

// A word that the index does not hold: one that is built in, or one in a statement that does not parse.
std::optional<Description> describe_word(const Analysis& analysis, size_t at) {
  const Words& words = analysis.words(Analysis::kRoot);
  const Word& word = words[at];
  const CursorContext surroundings(analysis);
  if (word.begins_item && word.scope == syntax::Scope::Clauses) {
    for (const Term& clause : clauses_for(surroundings.clause_owner(at))) {
      if (clause.name() == word.text) return describe_term(clause);
    }
  }
  if (words.may_begin_step(at) && (word.is_directive || word.text == "commit")) {
    for (const Term& step : built_in_terms(Family::Step)) {
      if (step.name() == word.text) return describe_term(step);
    }
  }
  if (word.is_name() && !words[at + 1].is(":") &&
      !words[words.item_start(at)].is("layer", "channel", "import")) {
    const bool is_member = words[at - 1].is(".", "?.");
    for (const Meaning& meaning : is_member ? surroundings.members_before(at) : surroundings.in_scope(at)) {
      if (meaning.name == word.text && (meaning.kind == NameKind::Function) == words[at + 1].is("(")) {
        return describe(analysis, meaning);
      }
    }
  }
  if (word.is_name() || !word.ends_operand()) return std::nullopt;
  const std::string type = analysis.type_text(surroundings.type_ending_at(at));
  return type.empty() ? std::nullopt : std::optional(Description{type, {}});
}

}  // namespace

Description describe(const Analysis& analysis, const Meaning& meaning) {
  if (meaning.term != nullptr) return describe_term(*meaning.term);
  if (meaning.declaration != nullptr)
    return {signature_of(analysis, *meaning.declaration), meaning.declaration->doc};
  return {meaning.name + ": " + analysis.type_text(meaning.type), {}};
}

std::optional<Hover> hover(const Analysis& analysis, uint32_t offset) {
  if (const Name* name = analysis.name_at(offset)) {
    const Name* declaration = analysis.declaration_at(name->declaration);
    if (declaration != nullptr)
      return Hover{analysis.location(name->span).range, describe(analysis, {.declaration = declaration})};
  }
  const Words& words = analysis.words(Analysis::kRoot);
  const std::optional<size_t> at = words.at(offset);
  const std::optional<Description> description = at ? describe_word(analysis, *at) : std::nullopt;
  if (!at || !description) return std::nullopt;
  return Hover{analysis.location(words[*at].span).range, *description};
}

}  // namespace gai::tools::lsp
