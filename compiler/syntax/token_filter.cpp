#include "compiler/syntax/token_filter.h"

#include <utility>

#include "compiler/syntax/keywords.h"
#include "compiler/syntax/parse.h"
#include "compiler/syntax/step_words.h"

namespace gai::syntax {
namespace {

/// A reserved word that no expression begins with.
constexpr bool only_begins_item(TokenType type) {
  return is_reserved(type) && !is_value(type) && !is_one_of(type, Tok::If, Tok::Match, Tok::Spawn, Tok::Else);
}

/// A keyword whose `{` is still to come.
struct Head {
  TokenType keyword;
  Scope body;
};

/// An open bracket, or the file.
struct Frame {
  Scope scope;
  std::size_t depth = 0;  // The brackets and heads round it.
  bool in_do = false;
  std::vector<Head> heads;
  bool in_item = false;
  bool in_statement = false;
  bool past_fat_arrow = false;
  TokenType item_keyword = kNoToken;  // The first token of the current item.
};

class TokenFilter {
 public:
  TokenFilter(const Lexemes& lexemes, TextKind kind, const Input& input)
      : in_(lexemes), kind_(kind), input_(input) {}

  std::optional<Lexemes> run() {
    out_.reserve(in_.size() * 3 / 2);
    frames_.push_back({Scope::File});
    for (at_ = 0; at_ < in_.size(); ++at_) {
      read(in_[at_]);
      if (frame().depth + frame().heads.size() > kMaxNesting) {
        input_.diagnostics.report(diag::NestedTooDeep, input_.span(in_[at_]), kMaxNesting)
            .hint("give the inner parts names with `let` or `fn`");
        return std::nullopt;
      }
    }
    end_item();
    return std::move(out_);
  }

 private:
  Frame& frame() { return frames_.back(); }
  [[nodiscard]] Lexeme ahead(std::size_t count) const {
    return at_ + count < in_.size() ? in_[at_ + count] : Lexeme{};
  }
  [[nodiscard]] TokenType behind(std::size_t count) const {
    return count <= out_.size() ? out_[out_.size() - count].type : kNoToken;
  }
  [[nodiscard]] bool follows_on_line(std::size_t count, TokenType type) const {
    return ahead(count).type == type && !ahead(count).starts_line;
  }

  void push(const Lexeme& lexeme) {
    // A `!` after an operand unwraps it; anywhere else it negates what follows.
    after_operand_ = is_value(lexeme.type) || is_closer(lexeme.type) ||
                     is_one_of(lexeme.type, Tok::Question, Tok::Invalid) ||
                     (lexeme.type == Tok::Bang && after_operand_);
    out_.push_back(lexeme);
    out_.back().scope = frame().scope;
  }
  void imply(TokenType type) { push({type, out_.back().end, out_.back().end}); }

  void read(Lexeme lexeme) {
    if (is_reserved(lexeme.type) && any_word_is_a_name()) lexeme.type = Tok::Name;
    if (is_closer(lexeme.type)) {
      close(lexeme);
      return;
    }
    if (lexeme.starts_line && line_ends_before(lexeme)) separate();
    if (is_separator(lexeme)) {
      separate();
      return;
    }
    if (holds_items(frame().scope) && !frame().in_item) {
      begin_item(lexeme);
    } else if (is_modifier(behind(1)) || is_one_of(behind(1), Tok::Extend, Tok::Without)) {
      if (lexeme.type == Tok::Name)
        lexeme.type = find_keyword(leading_keywords(frame().scope), input_.spelling(lexeme));
      frame().item_keyword = lexeme.type;
    } else if (lexeme.type == Tok::Name) {
      lexeme.type = classify_inner_word(input_.spelling(lexeme));
    }

    if (is_opener(lexeme.type)) {
      open(lexeme);
    } else if (is_one_of(lexeme.type, Tok::Dot, Tok::QuestionDot)) {
      read_dot(lexeme);
    } else if (lexeme.type == Tok::Dashes && are_two_minus_signs()) {
      push({Tok::Minus, lexeme.begin, lexeme.begin + 1});
      push({Tok::Minus, lexeme.begin + 1, lexeme.end});
    } else {
      if (lexeme.type == Tok::String && behind(1) == Tok::Consider) lexeme.type = Tok::Label;
      if (lexeme.type == Tok::Else && ahead(1).type != Tok::If) lexeme.type = Tok::LastElse;
      if (lexeme.type == Tok::FatArrow) frame().past_fat_arrow = true;
      track_heads(lexeme.type);
      push(lexeme);
    }
  }

  // ---- Line ends ----

  bool line_ends_before(const Lexeme& first) {
    const Scope scope = frame().scope;
    if (scope == Scope::Round || scope == Scope::Square) return false;
    if (behind(1) == Tok::Plus && behind(2) == Tok::Plus) return true;  // `x++` is a whole mistake.
    if (behind(1) == Tok::Comma && first.type == Tok::Let && among_conditions()) return false;
    if (awaits_next_line(behind(1)) || (behind(1) == Tok::Dashes && scope == Scope::Graph)) {
      // An error in a half-typed line should not spread to the next statement.
      return holds_items(scope) && behind(1) != Tok::FatArrow && only_begins_item(first.type);
    }
    if (first.type == Tok::OpenBrace) return !brace_belongs_to_previous_line();
    if (first.type == Tok::Else && ahead(1).type == Tok::FatArrow) return true;
    return !resumes_previous_line(first.type);
  }

  /// Only among statements can a `{` begin something of its own.
  bool brace_belongs_to_previous_line() {
    if (is_one_of(behind(1), Tok::Together, Tok::Race, Tok::Try, Tok::Defer)) return true;
    return !frame().in_statement || !frame().heads.empty() || (behind(1) == Tok::Name && field_follows());
  }
  [[nodiscard]] bool field_follows() const { return is_word(ahead(1).type) && ahead(2).type == Tok::Colon; }

  bool among_conditions() { return !frame().heads.empty() && frame().heads.back().keyword == Tok::If; }

  bool is_separator(const Lexeme& lexeme) {
    const Scope scope = frame().scope;
    if (lexeme.type == Tok::Semicolon) return scope != Scope::Round && scope != Scope::Square;
    return lexeme.type == Tok::Comma && scope == Scope::Arms && frame().past_fat_arrow && !among_conditions();
  }

  void separate() {
    if (holds_items(frame().scope)) {
      end_item();
    } else if (!is_one_of(behind(1), Tok::Comma, Tok::OpenFields)) {
      imply(Tok::Comma);
    }
  }

  void begin_item(Lexeme& first) {
    Frame& current = frame();
    const bool at_prompt = current.scope == Scope::File && kind_ == TextKind::Entry;
    current.in_item = true;
    current.in_statement = current.scope == Scope::Code || current.scope == Scope::Arms ||
                           (at_prompt && !begins_declaration(first));
    if (first.type == Tok::Name && !current.in_statement) {
      first.type = find_keyword(leading_keywords(current.scope), input_.spelling(first));
    }
    if (first.type == Tok::Name && current.in_statement && current.scope != Scope::Arms)
      first.type = step_keyword_at(in_, at_, input_, current.in_do);
    current.item_keyword = first.type;
    const bool is_declaration = current.scope == Scope::File && !current.in_statement;
    push({is_declaration ? Tok::TopItem : Tok::Item, first.begin, first.begin});
  }

  [[nodiscard]] bool begins_declaration(const Lexeme& first) const {
    const TokenType type = find_keyword(leading_keywords(Scope::File), input_.spelling(first));
    if (type == Tok::Spawn) return follows_on_line(ahead(2).type == Tok::Dot ? 4 : 2, Tok::Name);
    if (is_one_of(type, Tok::Private, Tok::Extend))
      return word_follows(1) && !is_binary_operator(ahead(1).type);
    if (is_one_of(type, Tok::Setup, Tok::Explore)) return ahead(1).type == Tok::OpenBrace;
    if (is_one_of(type, Tok::Test, Tok::Always)) return follows_on_line(1, Tok::String);
    return type != Tok::Name && (is_reserved(first.type) || follows_on_line(1, Tok::Name));
  }

  void end_item() {
    if (!frame().in_item) return;
    imply(Tok::End);
    frame() = {frame().scope, frame().depth, frame().in_do};
  }

  // ---- Words ----

  /// Directly in the brackets of a `struct` or a `signal` declaration.
  [[nodiscard]] bool among_declared_fields() const {
    return frames_.size() == 2 && is_one_of(frames_[0].item_keyword, Tok::Struct, Tok::Signal);
  }
  [[nodiscard]] bool begins_declared_field() const {
    return among_declared_fields() && is_one_of(behind(1), Tok::OpenFields, Tok::OpenParen, Tok::Comma);
  }
  [[nodiscard]] bool word_follows(std::size_t count) const {
    return is_word(ahead(count).type) && !ahead(count).starts_line;
  }
  [[nodiscard]] bool former_name_follows() const {
    return word_follows(1) && input_.spelling(ahead(1)) == "was" && word_follows(2);
  }

  bool any_word_is_a_name() {
    const Scope scope = frame().scope;
    if (among_declared_fields() && is_one_of(behind(1), Tok::Was, Tok::Removed)) return true;
    if (among_declared_fields() && former_name_follows()) return true;
    return is_one_of(behind(1), Tok::Dot, Tok::QuestionDot) || scope == Scope::Cases ||
           ((scope == Scope::Round || scope == Scope::Fields) && ahead(1).type == Tok::Colon);
  }

  TokenType classify_inner_word(std::string_view word) {
    const TokenType previous = behind(1);
    if (previous == Tok::FatArrow && frame().in_statement)
      return step_keyword_at(in_, at_, input_, frame().in_do);
    if (previous == Tok::Wait) return word_after_wait(in_, at_, input_);
    if (is_one_of(previous, Tok::Pick, Tok::Combine, Tok::Interruptible)) return Tok::Mode;
    if (is_one_of(previous, Tok::Update, Tok::Think) && word == "every") return Tok::Every;
    if (previous == Tok::String && behind(2) == Tok::Test && word == "seed") return Tok::Seed;
    if (previous == Tok::Extern && word == "action") return Tok::Action;
    if (previous == Tok::For && frame().scope == Scope::Members && word == "group") return Tok::Group;
    if (word == "removed" && begins_declared_field() && word_follows(1) && !former_name_follows())
      return Tok::Removed;
    // Two operands never meet, except as the type and the name of `spawn Guard gate`.
    const bool names_cell = behind(behind(2) == Tok::Dot ? 4 : 2) == Tok::Spawn;
    return after_operand_ && !names_cell ? find_keyword(linking_keywords(), word) : TokenType{Tok::Name};
  }

  /// Supplies an empty name for `foo.`, which an editor needs in order to complete it.
  void read_dot(const Lexeme& dot) {
    const Lexeme next = ahead(1);
    const bool in_number = behind(1) == Tok::Number || (!after_operand_ && next.type == Tok::Number);
    push(dot);
    if (is_word(next.type) && !next.starts_line) return;
    if (!dot.reported && next.type != Tok::Invalid) {
      input_.diagnostics.report(diag::MissingMemberName, input_.span(dot), input_.spelling(dot))
          .hint(in_number ? "a float has digits on both sides of its dot, as in `1.0` and `0.5`" : "")
          .hint(!in_number && next.starts_line && is_word(next.type)
                    ? "to break a chain over lines, put the dot at the start of the next"
                    : "");
    }
    imply(Tok::Name);
    out_.back().reported = true;
  }

  /// `a--b` subtracts a negative, but `a -- b` in a graph is an edge and `a--` is a mistake.
  bool are_two_minus_signs() {
    const Lexeme next = ahead(1);
    return frame().scope != Scope::Graph && behind(1) != Tok::Item && !next.starts_line &&
           (is_value(next.type) || next.type == Tok::OpenParen);
  }

  // ---- Brackets ----

  void track_heads(TokenType type) {
    std::vector<Head>& heads = frame().heads;
    if (const std::optional<Scope> body = body_after(type)) heads.push_back({type, *body});
    // `fn f() = x` and `graph g = x` have no braces after all.
    if (type == Tok::Assign && !heads.empty() && is_one_of(heads.back().keyword, Tok::Fn, Tok::Graph))
      heads.pop_back();
  }

  /// What the `{` holds, for a keyword that has more to say before its `{`.
  std::optional<Scope> body_after(TokenType keyword) {
    switch (keyword) {
      case Tok::If:
      case Tok::While:
      case Tok::Fn:
      case Tok::Always:
      case Tok::Test: return Scope::Code;
      case Tok::On: return behind(1) != Tok::Wait ? std::optional(Scope::Code) : std::nullopt;
      case Tok::For: return frame().in_statement ? std::optional(Scope::Code) : std::nullopt;
      case Tok::Every: return behind(1) == Tok::Update ? std::optional(Scope::Code) : std::nullopt;
      case Tok::Match: return Scope::Arms;
      case Tok::Cell:
      case Tok::Behaviour: return Scope::Members;
      case Tok::Action:
      case Tok::Offer:
      case Tok::Goal:
      case Tok::Choice:
      case Tok::Work: return Scope::Clauses;
      case Tok::Graph: return Scope::Graph;
      case Tok::Struct:
      case Tok::Spawn: return Scope::Fields;
      case Tok::Enum: return Scope::Cases;
      default: return std::nullopt;
    }
  }

  /// `xs.map { x => x }` is another language's call, and no struct of a module.
  [[nodiscard]] bool lambda_follows() const {
    return behind(2) == Tok::Dot && !field_follows() &&
           !(ahead(1).type == Tok::CloseBrace || is_one_of(ahead(2).type, Tok::Comma, Tok::CloseBrace) ||
             ahead(2).starts_line);
  }

  Scope scope_of_brace(const Lexeme& brace) {
    if (!after_operand_) return Scope::Code;
    std::vector<Head>& heads = frame().heads;
    if (heads.empty()) return behind(1) == Tok::Name && !lambda_follows() ? Scope::Fields : Scope::Code;

    const Head head = heads.back();
    if (is_one_of(head.keyword, Tok::If, Tok::While, Tok::For, Tok::Match) && behind(1) == Tok::Name &&
        field_follows()) {
      const std::string type(input_.spelling(out_.back()));
      if (type.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") == 0) {
        input_.diagnostics
            .report(diag::StructLiteralInHead, join(input_.span(out_.back()), input_.span(brace)))
            .hint("this `{` would begin the body; write `(" + type + " { ... })`");
        return Scope::Fields;
      }
    }
    heads.pop_back();
    return head.body;
  }

  void open(Lexeme opener) {
    Scope scope = opener.type == Tok::OpenParen ? Scope::Round : Scope::Square;
    if (opener.type == Tok::OpenBrace) scope = scope_of_brace(opener);
    if (scope == Scope::Fields || scope == Scope::Cases) opener.type = Tok::OpenFields;
    const bool in_do = frame().in_do || behind(1) == Tok::Do;
    push(opener);
    frames_.push_back({scope, frame().depth + frame().heads.size() + 1, in_do});
  }

  void close(Lexeme closer) {
    if (behind(1) == Tok::Comma && !is_opener(behind(2)) && behind(2) != Tok::Item) {
      closer.reported |= out_.back().reported;
      out_.pop_back();
    }
    if (frame().in_item && closer.begin == closer.end) out_.back().reported = true;
    end_item();
    frames_.pop_back();
    push(closer);
  }

  const Lexemes& in_;
  TextKind kind_;
  const Input& input_;
  std::size_t at_ = 0;
  std::vector<Frame> frames_;
  Lexemes out_;
  bool after_operand_ = false;
};

}  // namespace

std::optional<Lexemes> filter_tokens(const Lexemes& lexemes, TextKind kind, const Input& input) {
  return TokenFilter(lexemes, kind, input).run();
}

}  // namespace gai::syntax
