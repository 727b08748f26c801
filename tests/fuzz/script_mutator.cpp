// Few changes of single bytes leave a script that the checker accepts, and so few reach the later stages.
#include <algorithm>
#include <cctype>

#include "tests/fuzz/scripts.h"

namespace gai::fuzz {
namespace {

using Spans = std::vector<std::string_view>;
using Finder = Spans (*)(std::string_view text);

// `@` stands for the expression that is replaced.
constexpr std::string_view kExpressions[] = {"0",
                                             "-1",
                                             "1",
                                             "2147483647",
                                             "-2147483648",
                                             "0.0",
                                             "1e38",
                                             "(0.0 / 0.0)",
                                             "0s",
                                             "none",
                                             "self",
                                             "true",
                                             "false",
                                             "[]",
                                             "[:]",
                                             "\"\"",
                                             "#a.b",
                                             "point(0, 0)",
                                             "all(Cell)",
                                             "random()",
                                             "iteration",
                                             "time",
                                             "-@",
                                             "@!",
                                             "[@]",
                                             "[@][0]",
                                             "[@: @]",
                                             "[1: @][1]",
                                             "(@ ?? @)",
                                             "(@ + @)",
                                             "(@ * @)",
                                             "(@ / @)",
                                             "(@ == @)",
                                             "(@ as int)",
                                             "(@ as float)",
                                             "(0..@)",
                                             "{ @ }",
                                             "{ let t = @; t }",
                                             "{ var t = @; t = @; t }",
                                             "{ return }",
                                             "{ return @ }",
                                             "{ break }",
                                             "{ continue }",
                                             "{ fail }",
                                             "{ done }",
                                             "(if iteration > 1 { @ } else { @ })",
                                             "(if random() < 0.5 { @ } else { none })",
                                             "(match @ { _ => @ })",
                                             "[1, 2].map(t => @)[0]",
                                             "[@].filter(t => t == @).first()!",
                                             "@.map(t => t)",
                                             "@.filter(t => true)",
                                             "@.sort_by(t => 0)",
                                             "{ for t in 0..2 { @ }; @ }",
                                             "{ print(@); @ }"};
// `@` stands for a statement, which is of use if it is in a `do`.
constexpr std::string_view kSteps[] = {"race { @; wait 0.1s => { fail } }",
                                       "together { @; { @ } }",
                                       "try { @ } else { @ }",
                                       "defer { @ }",
                                       "for t in all(Cell) { @; despawn t }",
                                       "while true { @; wait 0s }",
                                       "commit; @",
                                       "wait until iteration > 2; @"};
constexpr std::string_view kTypes[] = {"int",  "float", "bool",   "percent",    "instant", "string",
                                       "tag",  "point", "arrow",  "point3",     "Cell",    "Cell?",
                                       "int?", "[int]", "[Cell]", "[int: Cell]"};
constexpr std::string_view kOperators[] = {
    "+", "-", "*", "/", "%", "==", "!=", "<", ">=", "&&", "||", "??", "..", "=", "+=", "-=", "*=", "/="};

template <typename Items>
const auto& any_of(const Items& items, Random& random) {
  return items[random() % std::size(items)];
}

bool is_in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

Spans words_in(std::string_view text) {
  Spans words;
  for (const auto* at = text.begin(); (at = std::find_if(at, text.end(), is_in_word)) != text.end();) {
    const auto* end = std::find_if_not(at, text.end(), is_in_word);
    words.emplace_back(at, end);
    at = end;
  }
  return words;
}

// From `begin` to the first of `ends` that is outside brackets, or to a bracket that was opened before.
std::string_view balanced(std::string_view text, size_t begin, std::string_view ends) {
  size_t end = begin;
  for (int depth = 0; end < text.size(); ++end) {
    const char c = text[end];
    if (depth == 0 && ends.find(c) != std::string_view::npos) break;
    if (c == '(' || c == '[' || c == '{') ++depth;
    if ((c == ')' || c == ']' || c == '}') && --depth < 0) break;
  }
  return text.substr(begin, end - begin);
}

Spans spans_after(std::string_view text, std::initializer_list<std::string_view> marks,
                  std::string_view ends) {
  Spans spans;
  for (const std::string_view mark : marks) {
    for (size_t at = text.find(mark); at != std::string_view::npos; at = text.find(mark, at + 1)) {
      const std::string_view span = balanced(text, at + mark.size(), ends);
      if (!span.empty()) spans.push_back(span);
    }
  }
  return spans;
}

Spans items_in(std::string_view text) { return spans_after(text, {"\n"}, "\n"); }
Spans blocks_in(std::string_view text) { return spans_after(text, {"{"}, ""); }
Spans types_in(std::string_view text) { return spans_after(text, {": ", "-> ", " as "}, " ,\n"); }
Spans expressions_in(std::string_view text) {
  return spans_after(text, {"= ", "=> ", "(", ", ", "+ ", "< ", "when ", "expect ", "cost ", "weight "},
                     ",;\n");
}
Spans operators_in(std::string_view text) {
  Spans spans = spans_after(text, {" "}, " ");
  std::erase_if(spans, [](std::string_view span) { return std::ranges::count(kOperators, span) == 0; });
  return spans;
}

class ScriptMutator {
 public:
  ScriptMutator(std::string& script, Random& random) : script_(script), random_(random) {}

  void mutate() {
    switch (random_() % 13) {
      case 0: return change(words_in, [&](const auto&) { return borrowed(words_in); });
      case 1: return change(blocks_in, [&](const auto&) { return borrowed(blocks_in); });
      case 2: return change(types_in, [&](const auto&) { return std::string(any_of(kTypes, random_)); });
      case 3:
        return change(operators_in, [&](const auto&) { return std::string(any_of(kOperators, random_)); });
      case 4: return change(items_in, [](const auto&) { return std::string(); });
      case 5:
      case 6: return change(items_in, [&](const auto& item) { return item + "\n" + borrowed(items_in); });
      case 7:
      case 8: return change(expressions_in, [&](const auto&) { return borrowed(expressions_in); });
      case 9: return change(items_in, [&](const auto& old) { return wrapped(any_of(kSteps, random_), old); });
      default:
        return change(expressions_in,
                      [&](const auto& old) { return wrapped(any_of(kExpressions, random_), old); });
    }
  }

 private:
  template <typename Make>
  void change(Finder find, Make make) {
    const Spans spans = find(script_);
    if (spans.empty()) return;
    const std::string_view old = any_of(spans, random_);
    script_.replace(static_cast<size_t>(old.data() - script_.data()), old.size(), make(std::string(old)));
  }

  // Mostly from the script itself, where its names mean something.
  std::string borrowed(Finder find) {
    static const Inputs kSeeds = script_seeds();
    const Spans spans = find(random_() % 3 == 0 ? any_of(kSeeds, random_) : script_);
    return std::string(spans.empty() ? "" : any_of(spans, random_));
  }

  static std::string wrapped(std::string_view form, const std::string& code) {
    std::string text;
    for (const char c : form) text += c == '@' ? code : std::string(1, c);
    return text;
  }

  std::string& script_;
  Random& random_;
};

}  // namespace

void mutate_script(std::string& script, Random& random) { ScriptMutator(script, random).mutate(); }

}  // namespace gai::fuzz
