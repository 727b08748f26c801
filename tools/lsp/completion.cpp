#include "tools/lsp/completion.h"

#include <algorithm>
#include <cctype>

#include "compiler/check/standard_library.h"
#include "tools/lsp/uri.h"

namespace gai::tools::lsp {
namespace {

using check::NameKind;
using syntax::Scope;

constexpr std::string_view kPlaceholder = "being_typed_";

CompletionKind completion_kind(NameKind kind) {
  switch (kind) {
    case NameKind::Const: return CompletionKind::Constant;
    case NameKind::Lazy:
    case NameKind::Result: return CompletionKind::Property;
    case NameKind::Var:
    case NameKind::Fact:
    case NameKind::Field: return CompletionKind::Field;
    case NameKind::Function: return CompletionKind::Function;
    case NameKind::Signal: return CompletionKind::Event;
    case NameKind::Enum: return CompletionKind::Enum;
    case NameKind::Case: return CompletionKind::EnumMember;
    case NameKind::Struct: return CompletionKind::Struct;
    case NameKind::Cell: return CompletionKind::Class;
    case NameKind::Behaviour: return CompletionKind::Interface;
    case NameKind::Module:
    case NameKind::Graph: return CompletionKind::Module;
    case NameKind::Action: return CompletionKind::Method;
    default: return CompletionKind::Variable;
  }
}

class Completer {
 public:
  Completer(const Analysis& analysis, size_t at)
      : analysis_(analysis), words_(analysis.words(Analysis::kRoot)), surroundings_(analysis), at_(at) {}

  std::vector<Completion> run() {
    const Word& word = words_[at_];
    const Word& previous = words_[at_ - 1];
    const Word& leader = leading_keyword();
    offer_steps();
    if (word.begins_item && word.scope != Scope::Round && word.scope != Scope::Square) {
      offer_first_words(word.scope);
    } else if (previous.is("private", "override", "abstract", "extend", "without")) {
      offer_after_modifier(previous);
    } else if (is_name_to_replace()) {
      offer_included(previous);
    } else if (leader.is("import")) {
      offer_modules(previous.is(".") ? "" : "std.");
    } else if (leader.is("do") && word.scope == Scope::Clauses) {
      offer(surroundings_.actions(at_));
      if (!previous.is(".") && surroundings_.clause_owner(at_) == "offer") offer_kinds({NameKind::Local});
    } else if (previous.is(".", "?.")) {
      offer_after_dot();
    } else if (leader.is("extend")) {
      offer_kinds({previous.is("cell") ? NameKind::Cell : NameKind::Behaviour});
    } else if (leader.is("graph") && leader.scope == Scope::Members && previous.is("=")) {
      offer_kinds({NameKind::Graph});
    } else if (leader.is("cell", "behaviour", "behavior")) {
      if (previous.is(":", ",")) offer_kinds({NameKind::Behaviour});
      if (may_give_former_name(leader)) offer_keywords({"was"});
    } else if (wants_type()) {
      offer_kinds({NameKind::Cell, NameKind::Behaviour, NameKind::Enum, NameKind::Struct});
    } else if (!offer_after_keyword(previous) && !wants_new_name(leader)) {
      offer_values();
    }
    return std::move(items_);
  }

 private:
  const Word& leading_keyword() const { return words_[words_.keyword_of(words_.item_start(at_))]; }

  // In a `do` block. They come before whatever else may stand there.
  void offer_steps() {
    const bool is_in_offer = surroundings_.clause_owner(at_) == "offer";
    if (words_.may_begin_step(at_)) {
      if (!is_in_offer) offer(surroundings_.actions(at_));
      offer_terms(built_in_terms(Family::Step));
    } else if (words_[at_ - 1].is(".") && words_.may_begin_step(at_ - 2) && is_in_offer) {
      offer(surroundings_.actions(at_));
    } else if (words_[at_ - 1].is("wait")) {
      offer_keywords({"until", "on"});
    }
  }

  void offer_after_dot() {
    Meanings members = surroundings_.members_before(at_);
    if (words_[words_.path_start(at_) - 1].is("on", "send", "emit"))
      std::erase_if(members, [](const Meaning& member) { return member.kind != NameKind::Signal; });
    offer(members);
  }

  void offer_channels() {
    add({check::kMainChannel, CompletionKind::Variable});
    for (const check::Option& option : analysis_.program().options)
      add({option.channel, CompletionKind::Variable});
  }

  void offer_terms(std::span<const Term> terms) {
    for (const Term& term : terms)
      add({std::string(term.name()),
           CompletionKind::Keyword,
           {std::string(term.signature), std::string(term.doc)}});
  }

  void offer_after_modifier(const Word& modifier) {
    if (modifier.is("extend")) offer_keywords({"cell", "behaviour"});
    if (modifier.is("private"))
      offer_keywords({"const", "global", "lazy", "signal", "fn", "extern", "enum", "struct", "cell",
                      "behaviour", "graph", "spawn"});
    if (modifier.is("override", "abstract"))
      offer_keywords({"const", "lazy", "result", "fn", "graph", "action"});
    if (modifier.is("override", "without")) offer_keywords({"action", "offer", "goal", "choice", "work"});
    if (modifier.is("override")) offer_keywords({"extern"});
  }

  // After `override lazy` or `without choice`.
  bool is_name_to_replace() const {
    const size_t keyword = words_[at_ - 2].is("extern") ? at_ - 2 : at_ - 1;
    return words_[keyword - 1].is("override", "without") && !words_[at_ - 1].is("extern");
  }

  // Those that were declared with the same keyword.
  void offer_included(const Word& keyword) {
    for (const Meaning& meaning : surroundings_.included(at_)) {
      const Words& declaring = analysis_.words(meaning.declaration->span.file);
      const size_t name = declaring.at(meaning.declaration->span.begin).value_or(0);
      if (declaring[name - 1].text == keyword.text) offer({meaning});
    }
  }

  void offer_first_words(Scope scope) {
    if (scope == Scope::Clauses) return offer_terms(clauses_for(surroundings_.clause_owner(at_)));
    if (scope == Scope::Fields) offer(surroundings_.fields_round(at_));
    if (scope == Scope::Code || scope == Scope::Arms) offer_values();
    if (scope == Scope::Code && words_[at_ - 1].is("}")) offer_keywords({"else"});
    offer_keywords(syntax::leading_words(scope));
  }

  bool offer_after_keyword(const Word& previous) {
    if (previous.is("on", "send", "emit")) {
      offer_kinds({NameKind::Signal});
    } else if (previous.is("spawn")) {
      offer_kinds({NameKind::Cell});
    } else if (previous.is("channel")) {
      offer_channels();
    } else if (previous.is("tracks")) {
      offer_kinds({NameKind::Graph});
    } else if (previous.is("curve")) {
      offer_kinds({NameKind::Function});
      std::erase_if(items_,
                    [](const Completion& item) { return !item.description.signature.starts_with("fn "); });
    } else if (previous.is("pick")) {
      offer_keywords({"highest", "weighted", "top", "within"});
    } else if (previous.is("interruptible")) {
      offer_keywords({"always", "never", "higher"});
    } else if (previous.is("update", "think")) {
      offer_keywords({"every"});
    } else if (previous.is("extern")) {
      offer_keywords({"fn", previous.scope == Scope::File ? "graph" : "action"});
    } else if (previous.ends_operand()) {
      offer_linking_words(leading_keyword());
    } else {
      return false;
    }
    return true;
  }

  void offer_linking_words(const Word& leader) {
    if (leader.is("for")) offer_keywords({"in"});
    if (leader.is("send")) offer_keywords({"to"});
    if (leader.is("consider")) offer_keywords({"from", "to", "curve"});
    if (leader.is("claims", "penalty", "pick")) offer_keywords({"for"});
    if (leader.is("claims")) offer_keywords({"slots"});
    if (leader.is("var") && leader.scope == Scope::Members) offer_keywords({"tracks", "was"});
    if (may_give_former_name(leader)) offer_keywords({"was"});
    if (leader.is("node")) offer_keywords({"at"});
    if (leader.is("edge")) offer_keywords({"cost"});
    if (words_[at_ - 1].is("}")) offer_keywords({"else"});
    offer_keywords({"is", "as"});
  }

  // Directly after the name that is being declared, or after one of its former names.
  bool may_give_former_name(const Word& leader) const {
    if (at_ < 2 || !words_[at_ - 1].ends_operand()) return false;
    const Word& before_name = words_[at_ - 2];
    if (before_name.is("was")) return true;
    if (!holds_items(words_[at_].scope))
      return words_[at_ - 1].begins_item && leader.is("enum", "struct", "signal");
    if (leader.is("spawn")) return leader.scope == Scope::File && &leader != &before_name;
    return before_name.is("global", "signal", "enum", "struct", "cell", "behaviour", "behavior", "action",
                          "offer", "goal", "choice", "work");
  }

  // After `is`, `as`, the `->` of a function, or the `:` of a declaration.
  bool wants_type() const {
    size_t sign = at_ - 1;
    while (words_[sign].is("[") || (words_[sign].is(":") && words_[sign].scope == Scope::Square)) {
      sign = (words_[sign].is("[") ? sign : words_.opener(sign)) - 1;
    }
    if (words_[sign].is("is", "as") || (words_[sign].is("->") && words_[sign].scope != Scope::Graph))
      return true;
    return words_[sign].is(":") && (holds_items(words_[sign].scope) || is_among_parameters(sign));
  }

  bool is_among_parameters(size_t at) const {
    return words_[words_.path_start(words_.name_before(words_.opener(at))) - 1].is("fn", "signal", "action",
                                                                                   "offer", "on", "struct");
  }

  bool wants_new_name(const Word& leader) const {
    const Word& previous = words_[at_ - 1];
    if (words_[at_].begins_item) return is_among_parameters(at_);
    if (previous.is("for")) return &previous == &leader;
    return previous.is("let", "var", "const", "global", "lazy", "result", "fn", "signal", "enum", "struct",
                       "graph", "action", "offer", "goal", "choice", "work", "fact", "layer", "was",
                       "removed", "test", "setup", "module");
  }

  void offer_values() {
    for (const Meaning& meaning : surroundings_.in_scope(at_)) {
      const bool is_plain_type =
          meaning.term != nullptr && meaning.kind == NameKind::Struct && meaning.name != "Cell";
      if (meaning.kind != NameKind::Signal && !is_plain_type) offer({meaning});
    }
    offer_keywords({"true", "false", "none", "self", "if", "match", "spawn"});
    if (words_[at_ - 1].is("if")) offer_keywords({"let"});
    if (is_in_override()) offer_keywords({"super"});
  }

  bool is_in_override() const {
    for (size_t at = at_;; at = words_.opener(at)) {
      if (words_[at].scope == Scope::Members) return words_[words_.item_start(at)].is("override");
      if (words_[at].scope == Scope::File || words_.opener(at) >= at) return false;
    }
  }

  void offer_kinds(std::initializer_list<NameKind> kinds) {
    for (const Meaning& meaning : surroundings_.in_scope(at_)) {
      if (meaning.kind == NameKind::Module || std::ranges::find(kinds, meaning.kind) != kinds.end())
        offer({meaning});
    }
  }

  void offer_modules(const std::string& prefix) {
    for (const std::string_view name : check::standard_module_names())
      add({prefix + std::string(name), CompletionKind::Module});
  }

  void offer_keywords(const std::vector<std::string_view>& keywords) {
    for (const std::string_view keyword : keywords) add({std::string(keyword)});
  }

  void offer(const Meanings& meanings) {
    for (const Meaning& meaning : meanings)
      add({meaning.name, completion_kind(meaning.kind), describe(analysis_, meaning)});
  }

  void add(Completion item) {
    if (item.label != kPlaceholder && labels_.insert(item.label).second) items_.push_back(std::move(item));
  }

  const Analysis& analysis_;
  const Words& words_;
  CursorContext surroundings_;
  size_t at_;
  std::vector<Completion> items_;
  std::set<std::string> labels_;
};

bool is_word_byte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; }

}  // namespace

std::vector<Completion> complete(const Workspace& workspace, const source::Sources& sources,
                                 uint32_t offset) {
  std::string text(sources.text(Analysis::kRoot));
  uint32_t begin = offset;
  uint32_t end = offset;
  while (begin > 0 && is_word_byte(text[begin - 1])) --begin;
  while (end < text.size() && is_word_byte(text[end])) ++end;
  if (begin < end && std::isdigit(static_cast<unsigned char>(text[begin])) != 0) return {};
  text.replace(begin, end - begin, kPlaceholder);

  const std::string root = normal_path(sources.path(Analysis::kRoot));
  const source::Loader loader = [&](const std::string& path) {
    return path == root ? source::LoadResult{text, {}} : workspace.read(path);
  };
  std::optional<Analysis> probe(std::in_place, root, loader);
  const Words& words = probe->words(Analysis::kRoot);
  const std::optional<size_t> at = words.at(begin);
  if (!at || words[*at].text != kPlaceholder) return {};  // In a comment, a string or a tag.

  // The head of an `if` or a loop is checked only once it has a body.
  const size_t line_end = std::min(text.find('\n', begin), text.size());
  size_t last = *at;
  while (last + 1 < words.size() && words[last + 1].span.end <= line_end && !words[last + 1].is("{", "}"))
    ++last;
  if (words[words.item_start(*at)].is("if", "while", "for", "match") &&
      words[words.item_start(*at)].scope == Scope::Code && !words[last + 1].is("{")) {
    text.insert(words[last].span.end, " { }");
    probe.emplace(root, loader);
  }
  return Completer(*probe, *at).run();
}

}  // namespace gai::tools::lsp
