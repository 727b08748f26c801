#include "compiler/syntax/brackets.h"

#include <algorithm>
#include <array>
#include <utility>

namespace gai::syntax {
namespace {

/// One of the three pairs of brackets.
struct BracketPair {
  TokenType closer;
  std::string_view closer_spelling;
  int missing_closers = 0;  // In the whole file; negative if there are too many.
  int open = 0;
};

struct OpenBracket {
  Lexeme lexeme;
  std::uint32_t indent;  // Of the line on which its statement began.
  bool excused = false;  // A bad token, such as an unclosed string, may have swallowed its closer.
};

class BracketBalancer {
 public:
  explicit BracketBalancer(const Input& input) : input_(input) {}

  Lexemes run(const Lexemes& lexemes) {
    for (const Lexeme& lexeme : lexemes) {
      if (is_opener(lexeme.type)) ++pair_of(lexeme).missing_closers;
      if (is_closer(lexeme.type)) --pair_of(lexeme).missing_closers;
    }
    out_.reserve(lexemes.size());
    for (auto at = lexemes.begin(); at != lexemes.end(); ++at) {
      const Lexeme& lexeme = *at;
      if (lexeme.starts_line) {
        start_line(lexeme);
        const auto next_line = std::ranges::find_if(at + 1, lexemes.end(), &Lexeme::starts_line);
        next_line_ = next_line == lexemes.end() ? Lexeme{} : *next_line;
        next_indent_ = indent_of(next_line_);
      }
      if (is_opener(lexeme.type)) {
        open(lexeme);
      } else if (is_closer(lexeme.type)) {
        close(lexeme);
      } else {
        out_.push_back(lexeme);
      }
    }
    excuse_brackets_on_bad_line();
    while (!stack_.empty()) imply_closer(nullptr);
    return std::move(out_);
  }

 private:
  BracketPair& pair_of(const Lexeme& bracket) {
    if (is_one_of(bracket.type, Tok::OpenParen, Tok::CloseParen)) return pairs_[0];
    return is_one_of(bracket.type, Tok::OpenSquare, Tok::CloseSquare) ? pairs_[1] : pairs_[2];
  }
  BracketPair& innermost() { return pair_of(stack_.back().lexeme); }

  [[nodiscard]] std::uint32_t indent_of(const Lexeme& first) const {
    std::uint32_t indent = 0;
    for (std::uint32_t at = first.begin; at > 0 && input_.text[at - 1] != '\n'; --at) {
      indent += input_.text[at - 1] == '\t' ? 4 : 1;
    }
    return indent;
  }

  void excuse_brackets_on_bad_line() {
    if (out_.empty() || out_.back().type != Tok::Invalid) return;
    // An unclosed comment takes the closers of the earlier lines too.
    const std::uint32_t from = input_.spelling(out_.back()).starts_with("/*") ? 0 : line_begin_;
    for (auto opened = stack_.rbegin(); opened != stack_.rend() && opened->lexeme.begin >= from; ++opened)
      opened->excused = true;
  }

  /// A line that is indented no deeper than an opener's lies outside it, if closers are missing.
  void start_line(const Lexeme& first) {
    if (input_.spelling(first).starts_with("/*")) return;
    excuse_brackets_on_bad_line();
    line_begin_ = first.begin;
    const std::uint32_t indent = indent_of(first);
    while (!stack_.empty() && innermost().missing_closers > 0) {
      const std::uint32_t opened_at = stack_.back().indent;
      if (indent > opened_at || (indent == opened_at && is_closer(first.type))) break;
      imply_closer(&first);
    }
    const bool goes_on =
        resumes_previous_line(first.type) || (!out_.empty() && awaits_next_line(out_.back().type));
    if (goes_on) return;
    if (indent > indent_ && !is_closer(first.type) && lacks_opening_brace()) imply_opening_brace();
    indent_ = indent;
  }

  /// Whether a `}` is left over, and the statement so far has no open bracket to indent for.
  [[nodiscard]] bool lacks_opening_brace() const {
    if (pairs_[2].missing_closers >= 0 || out_.empty()) return false;
    return stack_.empty() || (stack_.back().lexeme.type == Tok::OpenBrace && stack_.back().indent < indent_);
  }

  void imply_opening_brace() {
    const Lexeme brace{
        .type = Tok::OpenBrace, .begin = out_.back().end, .end = out_.back().end, .reported = true};
    if (!out_.back().reported)
      input_.diagnostics.report(diag::UnexpectedToken, input_.span(brace), "`{`", "the end of the line");
    ++pair_of(brace).missing_closers;
    open(brace);
  }

  void open(const Lexeme& opener) {
    out_.push_back(opener);
    ++pair_of(opener).open;
    stack_.push_back({opener, indent_, opener.reported});
  }

  /// Whether the layout says that the innermost bracket goes on past this closer.
  [[nodiscard]] bool comes_too_soon(const Lexeme& closer) const {
    const OpenBracket& opened = stack_.back();
    if (closer.starts_line) return indent_of(closer) > opened.indent;
    if (opened.lexeme.begin >= line_begin_) return false;
    return next_indent_ > opened.indent || (next_indent_ == opened.indent && is_closer(next_line_.type));
  }

  void close(Lexeme closer) {
    BracketPair& pair = pair_of(closer);
    if (!stack_.empty() && &innermost() != &pair && innermost().missing_closers > 0 &&
        pair.missing_closers < 0) {
      replace(closer);
      return;
    }
    if (pair.open == 0 || (pair.missing_closers < 0 && (comes_too_soon(closer) || &innermost() != &pair))) {
      drop(closer);
      return;
    }
    while (&innermost() != &pair) imply_closer(&closer);
    pop(closer);
  }

  void replace(Lexeme closer) {
    const Lexeme& opener = stack_.back().lexeme;
    input_.diagnostics
        .report(diag::MismatchedBracket, input_.span(closer), innermost().closer_spelling,
                input_.spelling(closer))
        .label(input_.span(opener), "the bracket was opened here");
    ++pair_of(closer).missing_closers;
    --innermost().missing_closers;
    closer.type = innermost().closer;
    closer.reported = true;
    pop(closer);
  }

  void drop(const Lexeme& closer) {
    if (!closer.reported)
      input_.diagnostics.report(diag::StrayBracket, input_.span(closer), input_.spelling(closer));
    ++pair_of(closer).missing_closers;
    if (!out_.empty()) out_.back().reported = true;
  }

  /// `follower` is the token before which the closer is missing, or null at the file's end.
  void imply_closer(const Lexeme* follower) {
    const OpenBracket& opened = stack_.back();
    // Of several that end at one place, the innermost is the one to look at.
    const bool follows_another = out_.back().begin == out_.back().end;
    if (!opened.excused && !follows_another) {
      const std::string advice = "a `" + std::string(innermost().closer_spelling) + "` is missing before ";
      auto report = input_.diagnostics.report(diag::UnclosedBracket, input_.span(opened.lexeme),
                                              input_.spelling(opened.lexeme));
      if (follower != nullptr) {
        report.label(input_.span(*follower), advice + "this");
      } else {
        report.hint(advice + "the end of the file");
      }
    }
    --innermost().missing_closers;
    pop({.type = innermost().closer, .begin = out_.back().end, .end = out_.back().end, .reported = true});
  }

  void pop(const Lexeme& closer) {
    out_.push_back(closer);
    --innermost().open;
    indent_ = stack_.back().indent;
    stack_.pop_back();
  }

  const Input& input_;
  std::array<BracketPair, 3> pairs_{
      {{Tok::CloseParen, ")"}, {Tok::CloseSquare, "]"}, {Tok::CloseBrace, "}"}}};
  std::vector<OpenBracket> stack_;
  std::uint32_t indent_ = 0;
  std::uint32_t next_indent_ = 0;
  Lexeme next_line_;  // Its first token.
  std::uint32_t line_begin_ = 0;
  Lexemes out_;
};

}  // namespace

Lexemes balance_brackets(const Lexemes& lexemes, const Input& input) {
  return BracketBalancer(input).run(lexemes);
}

}  // namespace gai::syntax
