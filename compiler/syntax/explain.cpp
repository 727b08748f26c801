#include "compiler/syntax/explain.h"

#include <algorithm>
#include <array>

namespace gai::syntax {
namespace {

/// A hint for a script that uses one of `words` from another language.
struct ForeignSyntaxHint {
  std::string_view words;  // Each between spaces.
  const char* advice;
};

constexpr auto kLeadingHabits = std::to_array<ForeignSyntaxHint>({
    {" func function fun def void ", "a function is written `fn name(x: int) -> int { ... }`"},
    {" class entity object ", "declare a `cell` for what lives in the world, or a `struct` for a value"},
    {" interface trait protocol ", "members that cell types share go in a `behaviour`"},
    {" val local auto int float double bool string ",
     "a variable is written `var name: type = value`, or with `let` if it is a local that never changes"},
    {" pub public protected static export ", "a declaration is visible everywhere, unless it is `private`"},
    {" virtual final ", "any const, lazy val, function, action or option can be replaced with `override`"},
    {" namespace package ", "write `module name` as the file's first declaration"},
    {" use using include require ", "write `import std.name` or `import \"file.gai\"`"},
    {" switch case ", "write `match value { 1 => a; _ => b }`"},
    {" foreach ", "write `for x in xs { ... }`"},
    {" loop ", "write `while true { ... }`"},
    {" assert ", "write `expect condition`"},
    {" await yield ", "in a `do`, the call of an action waits for it, and `wait 2s` lets time pass"},
});

constexpr auto kInnerHabits = std::to_array<ForeignSyntaxHint>({
    {" and ", "write `&&`"},
    {" or ", "write `||`"},
    {" not ", "write `!`"},
    {" mod ", "write `%`"},
    {" elif elseif elsif ", "write `else if`"},
    {" then ", "a body stands between `{` and `}`"},
    {" extends implements ", "behaviours follow a colon: `cell Guard: Mortal { ... }`"},
    {" catch except ", "write `try { ... } else { ... }`"},
    {" finally ", "write `defer { ... }` before the steps that it tidies up after"},
    {" mut ", "a local that changes is declared with `var`"},
    {" new ", "write `spawn Guard { ... }` for a cell, or `Crop { ... }` for a struct"},
});

std::string advice_for(std::span<const ForeignSyntaxHint> habits, std::string_view word) {
  const std::string spaced = " " + std::string(word) + " ";
  for (const ForeignSyntaxHint& habit : habits) {
    if (habit.words.find(spaced) != std::string_view::npos) return habit.advice;
  }
  return {};
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  return "`" + std::string(text.substr(0, kLongest)) + (text.size() > kLongest ? "...`" : "`");
}

std::string describe_type(TokenType type) {
  static constexpr auto kDescriptions = std::to_array<Keyword>({
      {"a name", Tok::Name},     {"a word", Tok::Mode},
      {"a string", Tok::String}, {"the end of the line", Tok::End},
      {"`{`", Tok::OpenBrace},   {"`{`", Tok::OpenFields},
      {"`(`", Tok::OpenParen},   {"`,`", Tok::Comma},
      {"`)`", Tok::CloseParen},  {"`]`", Tok::CloseSquare},
      {"`}`", Tok::CloseBrace},  {"`=`", Tok::Assign},
      {"`=>`", Tok::FatArrow},   {"`->`", Tok::Arrow},
      {"`--`", Tok::Dashes},     {"`in`", Tok::In},
      {"`to`", Tok::To},         {"`for`", Tok::For},
      {"`every`", Tok::Every},   {"`group`", Tok::Group},
      {"`action`", Tok::Action}, {"`fn`", Tok::Fn},
      {"`graph`", Tok::Graph},   {"`of`", Tok::Of},
  });
  const auto found = std::ranges::find(kDescriptions, type, &Keyword::type);
  return found == kDescriptions.end() ? "" : std::string(found->spelling);
}

const char* describe_item(Scope scope) {
  switch (scope) {
    case Scope::File: return "a declaration";
    case Scope::Members: return "a member";
    case Scope::Clauses: return "a clause";
    case Scope::Graph: return "`node` or `edge`";
    case Scope::Arms: return "a case";
    default: return "a statement";
  }
}

class Explanation {
 public:
  Explanation(const ParseFailure& failure, const Lexemes& lexemes, const Input& input)
      : failure_(failure),
        input_(input),
        first_(lexemes[failure.first]),
        previous_(lexemes[failure.found - 1]),
        found_(lexemes[failure.found]),
        next_(failure.found + 1 < lexemes.size() ? lexemes[failure.found + 1] : Lexeme{}) {}

  void report() const {
    const std::string_view word = input_.spelling(found_);
    if (is_reserved_word_used_as_name()) {
      input_.diagnostics.report(diag::ReservedWord, input_.span(found_), word)
          .hint("choose another name, such as `" + std::string(word) + "_`");
      return;
    }
    auto report = input_.diagnostics.report(diag::UnexpectedToken, input_.span(found_), expected(), found());
    std::string advice = at_start() ? advice_on_start() : advice_on_words();
    if (advice.empty()) advice = advice_on_steps();
    if (advice.empty()) advice = advice_on_missing_forms();
    if (advice.empty()) advice = advice_on_symbols();
    if (advice.empty() && !at_start() && !expects_value()) advice = advice_on_form();
    if (!advice.empty()) {
      report.hint(advice);
    } else if (first_.type == Tok::Name && failure_.found <= failure_.first + 1) {
      std::vector<std::string> keywords;
      for (const Keyword& keyword : leading_keywords(failure_.scope)) keywords.emplace_back(keyword.spelling);
      report.suggest(input_.spelling(first_), keywords);
    }
  }

 private:
  [[nodiscard]] bool at_start() const { return failure_.found == failure_.first; }
  [[nodiscard]] bool expects(TokenType type) const { return std::ranges::count(failure_.expected, type) > 0; }
  [[nodiscard]] bool expects_value() const { return expects(Tok::Number); }

  /// `var x` or `fn f` among fields or parameters.
  [[nodiscard]] bool declares_within_list() const {
    return is_one_of(found_.type, Tok::Let, Tok::Var, Tok::Fn) && next_.type == Tok::Name &&
           !expects_value() && is_one_of(previous_.type, Tok::OpenFields, Tok::OpenParen, Tok::Comma);
  }

  [[nodiscard]] bool is_reserved_word_used_as_name() const {
    if (!is_reserved(found_.type) || failure_.in_type || declares_within_list() ||
        (first_.type == Tok::Do && is_one_of(previous_.type, Tok::Do, Tok::Comma)))
      return false;
    if (at_start() || expects_value()) return is_assignment(next_.type) || next_.type == Tok::Dot;
    return expects(Tok::Name);
  }

  [[nodiscard]] std::string expected() const {
    if (at_start() || is_modifier(previous_.type)) return describe_item(failure_.scope);
    if (previous_.type == Tok::Extend) return "`cell` or `behaviour`";
    if (previous_.type == Tok::Without) return "`action`, `offer`, `goal`, `choice` or `work`";
    if (expects(Tok::Let)) return "a statement or an expression";
    if (expects_value()) return "an expression";
    if (failure_.in_type && expects(Tok::Name)) return "a type";
    if (expects(Tok::PlusAssign)) return "`=`, or one of `+=`, `-=`, `*=` and `/=`";
    std::string text;
    for (const TokenType type : failure_.expected) {
      const std::string description = describe_type(type);
      if (!description.empty()) text += (text.empty() ? "" : " or ") + description;
    }
    return text;
  }

  [[nodiscard]] std::string found() const {
    if (is_one_of(found_.type, Tok::String, Tok::Label)) return "a string";
    if (found_.begin != found_.end) return quote(input_.spelling(found_));
    // An implied token stands for what comes next in the text.
    const std::size_t next = input_.text.find_first_not_of(" \t", found_.end);
    if (next == std::string_view::npos) return "the end of the input";
    const std::string_view symbol = input_.text.substr(next, 1);
    return symbol.find_first_of(";,}") == 0 ? quote(symbol) : "the end of the line";
  }

  /// The item does not begin as one in its place must.
  [[nodiscard]] std::string advice_on_start() const {
    const Scope scope = failure_.scope;
    const std::string_view word = input_.spelling(found_);
    if (is_binary_operator(found_.type)) return "to go on over a line end, put the operator before it";
    if (is_one_of(found_.type, Tok::Else, Tok::LastElse)) {
      return scope == Scope::Arms ? "the case for all other values is `_`"
                                  : "`else` must follow the `}` of an `if`";
    }
    if (is_one_of(found_.type, Tok::Let, Tok::Var) && scope == Scope::File)
      return "outside cells, declare a `const` or a `global`";
    if (found_.type == Tok::Let && scope == Scope::Members)
      return "a cell keeps state in a `var`, and derives values with `lazy`";
    if (word == "wait" && scope == Scope::Clauses)
      return "write `duration 1s`, or put the step in `do { ... }`";
    if (word == "private" && scope == Scope::Members)
      return "all members are public; only a declaration at the top of a file can be `private`";
    if (found_.type == Tok::Const && scope == Scope::Code)
      return "a local that never changes is declared with `let`";
    if (std::string advice = advice_for(kLeadingHabits, word); !advice.empty()) return advice;

    const auto begins = [&](Scope other) { return find_keyword(leading_keywords(other), word) != Tok::Name; };
    if (begins(Scope::Members))
      return quote(word) + " belongs directly in a cell or behaviour" +
             (begins(Scope::File) ? ", or at the top of a file" : "");
    if (begins(Scope::Code) || next_.type == Tok::OpenParen ||
        (found_.type == Tok::Name && is_assignment(next_.type))) {
      if (scope == Scope::File) return "statements belong in `setup { }`, a test or a function";
      if (scope == Scope::Members) return "statements belong in `update { }`, a handler or a function";
      if (scope == Scope::Clauses) return "statements belong in a hook, such as `tick { }` or `finish { }`";
    }
    if (begins(Scope::File)) return quote(word) + " belongs at the top of a file, outside all braces";
    if (begins(Scope::Clauses)) return quote(word) + " belongs in an action, offer, goal, choice or work";
    if (scope == Scope::Members && next_.type == Tok::Colon)
      return "write `var " + std::string(word) + ": ...`";
    return {};
  }

  [[nodiscard]] std::string advice_on_words() const {
    const std::string_view word = input_.spelling(found_);
    if (previous_.type == Tok::Number && (word == "s" || word == "ms" || word == "deg")) {
      return "a unit follows its number without a space";
    }
    if (input_.spelling(previous_) == "channel" && word.starts_with('"'))
      return "here a channel's name has no quotes";
    std::string advice = advice_for(kInnerHabits, word);
    if (advice.empty()) advice = advice_for(kInnerHabits, input_.spelling(previous_));
    if (advice.empty()) advice = advice_for(kLeadingHabits, input_.spelling(first_));
    if (advice.empty() && found_.type == Tok::Name)
      advice = advice_for(kLeadingHabits, input_.spelling(previous_));
    return advice;
  }

  [[nodiscard]] std::string advice_on_steps() const {
    if (failure_.scope != Scope::Code) return {};
    if (input_.spelling(previous_) == "wait" && is_one_of(found_.type, Tok::For, Tok::While)) {
      return found_.type == Tok::For ? "write `wait 2s`, `wait until condition` or `wait on signal(names)`"
                                     : "to wait while `c` holds, write `wait until !c`";
    }
    if (found_.type == Tok::Comma && expects(Tok::End))
      return "between braces, put a `;` or a line end between statements, as in `{ a(); b() }`";
    // On a line of its own, `catch { ... }` reads as a struct.
    return first_.type == Tok::Name ? advice_for(kInnerHabits, input_.spelling(first_)) : "";
  }

  /// What other languages have, and GAI does not.
  [[nodiscard]] std::string advice_on_missing_forms() const {
    const std::string word(input_.spelling(found_));
    if (declares_within_list()) {
      return found_.type == Tok::Fn ? "functions belong in a cell or at the top of a file"
                                    : "write `name: type`, without " + quote(word);
    }
    if (expects_value() &&
        is_one_of(found_.type, Tok::Return, Tok::Break, Tok::Continue, Tok::Done, Tok::Fail))
      return quote(word) + " is a statement, so it needs a block: `{ " + word + " ... }`";
    if (found_.type == Tok::Let && previous_.type == Tok::While)
      return "write `while true { if let v = x { ... } else { break } }`";
    if (found_.type == Tok::If && expects(Tok::FatArrow))
      return "an arm takes no condition; put the `if` after `=>`";
    if (found_.type == Tok::Comma && expects(Tok::CloseParen) && !expects(Tok::Comma) && !failure_.in_type)
      return "there are no tuples: write `point(x, y)`, a list or a struct";
    if (found_.type == Tok::OpenParen && expects(Tok::OpenFields)) return "fields stand between `{` and `}`";
    if (word == "{" && previous_.type == Tok::Name && input_.text.substr(0, previous_.begin).ends_with('.'))
      return "a lambda stands in the parentheses: `xs.map(x => x + 1)`";
    if (previous_.type == Tok::Despawn) return "say which cell, as in `despawn self`";
    return {};
  }

  [[nodiscard]] std::string advice_on_symbols() const {
    const std::string pair = previous_.end == found_.begin ? std::string(input_.spelling(previous_)) +
                                                                 std::string(input_.spelling(found_))
                                                           : "";
    if (pair == "++" || found_.type == Tok::Dashes) return "write `x += 1` or `x -= 1`";
    if (pair == "**") return "write `pow(x, y)` for a power";
    if (pair == "%=") return "write `x = x % y`";
    if (pair == "===" || pair == "!==") return "compare with `==` and `!=`; to unwrap first, write `x! == y`";
    if (pair == "..=" || pair == "..<") return "`a..b` leaves `b` out; write `a..b + 1` to take it in";
    if (pair == "::" || (found_.type == Tok::Colon && next_.type == Tok::Colon))
      return "write `.`, as in `Mood.calm`";
    if (found_.type == Tok::Colon && next_.type == Tok::Assign)
      return "a local is declared as `let name = value`";
    if (found_.type == Tok::Coalesce || pair == "??" ||
        (found_.type == Tok::Question && previous_.type == Tok::Question)) {
      return expects_value() ? "" : "a type is optional only once: write `T?`";
    }
    if (found_.type == Tok::Question) return "to choose between values, write `if c { a } else { b }`";
    if (found_.type == Tok::Dot && expects_value())
      return "an enum case is written with its type, as in `Mood.calm`";
    if (found_.type == Tok::Assign && expects(Tok::OpenBrace) && is_one_of(first_.type, Tok::If, Tok::While))
      return "write `==` to compare";
    if (found_.type == Tok::Assign && expects(Tok::CloseParen))
      return "an argument is named as in `f(k: 2)`; `==` compares";
    if (found_.type == Tok::Assign && expects(Tok::CloseBrace))
      return "a field is given as `name: value`, and an enum's cases take no values";
    if (found_.type == Tok::Less && !expects_value())
      return "a list type is written `[T]`, a map `[K: V]` and an optional `T?`";
    if (found_.type == Tok::Colon && previous_.type == Tok::CloseParen && first_.type == Tok::Fn)
      return "the result's type follows `->`";
    if (is_one_of(found_.type, Tok::Colon, Tok::Assign) && failure_.scope == Scope::Clauses &&
        failure_.found == failure_.first + 1) {
      return "a clause's value follows its word directly, as in `cost 2`";
    }
    if (found_.type == Tok::FatArrow)
      return "a lambda has one parameter and stands only as an argument: `xs.map(x => x + 1)`";
    if (found_.type == Tok::In) return "write `xs.contains(x)`";
    return {};
  }

  [[nodiscard]] std::string advice_on_form() const {
    if (first_.type == Tok::For && (previous_.type == Tok::For || expects(Tok::In)))
      return "write `for x in xs`, or `for i in 0..n`";
    if (first_.type == Tok::Let || (first_.type == Tok::Var && failure_.scope == Scope::Code)) {
      if (expects(Tok::Assign)) return "a local gets its value where it is declared";
    }
    if (first_.type == Tok::Spawn && failure_.scope == Scope::File && expects(Tok::Name)) {
      return "a cell spawned here needs a name, as in `spawn Guard gate { }`; spawn others in `setup { }`";
    }
    if (first_.type == Tok::Always && expects(Tok::String)) return "write `always \"what holds\" { ... }`";
    if (first_.type == Tok::Test && expects(Tok::String)) return "write `test \"what it shows\" { ... }`";
    if (first_.type == Tok::Do) {
      return "a `do` list takes only actions, as in `do walk(door), open(door)`; for more, write a block: "
             "`do { walk(door); if is_shut { open(door) } }`";
    }
    if (first_.type == Tok::Wait) return "write `wait 2s`, `wait until condition` or `wait on signal(names)`";
    if (is_one_of(first_.type, Tok::Effects, Tok::Predicts) && previous_.type == Tok::CloseBrace)
      return "write them without braces, as in `effects fed = true, bread -= 1`";
    if (expects(Tok::To)) return "write `send name(arguments) to cell`; `emit` tells the host";
    if (expects(Tok::Of)) return "an amount is a share of a total: `claims pile amount 3 of pile.count`";
    if (expects(Tok::For)) return "write `penalty 0.3 for 2s`";
    if (previous_.type == Tok::Combine) return "write `combine mean`";
    if (previous_.type == Tok::Interruptible) return "write `always`, `never` or `higher`";
    if (previous_.type == Tok::Pick) return "write `highest`, `weighted`, `top 3` or `within 20`";
    if (expects(Tok::OpenBrace) && found_.type != Tok::OpenParen)
      return "a body stands between `{` and `}`, however short it is";
    const bool begins_operand = is_one_of(found_.type, Tok::Name, Tok::Number, Tok::String, Tok::Tag);
    if (begins_operand && !failure_.in_type && std::ranges::any_of(failure_.expected, is_closer))
      return "is a `,` or an operator missing before it?";
    if (expects(Tok::End) && (is_reserved(found_.type) || previous_.type == Tok::CloseBrace) &&
        found_.type != Tok::LastElse && found_.type != Tok::Else) {
      return "put a `;` or a line end before it";
    }
    return {};
  }

  const ParseFailure& failure_;
  const Input& input_;
  Lexeme first_;
  Lexeme previous_;
  Lexeme found_;
  Lexeme next_;
};

}  // namespace

void explain(const ParseFailure& failure, const Lexemes& lexemes, const Input& input) {
  Explanation(failure, lexemes, input).report();
}

}  // namespace gai::syntax
