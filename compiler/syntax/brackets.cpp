#include "compiler/syntax/brackets.h"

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
    for (const Lexeme& lexeme : lexemes) {
      if (lexeme.starts_line) start_line(lexeme);
      if (is_closer(lexeme.type)) {
        close(lexeme);
        continue;
      }
      out_.push_back(lexeme);
      if (is_opener(lexeme.type)) {
        ++pair_of(lexeme).open;
        stack_.push_back({lexeme, indent_, lexeme.reported});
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
    for (auto open = stack_.rbegin(); open != stack_.rend() && open->lexeme.begin >= from; ++open)
      open->excused = true;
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
    if (!goes_on) indent_ = indent;
  }

  void close(Lexeme closer) {
    BracketPair& pair = pair_of(closer);
    if (!stack_.empty() && &innermost() != &pair && innermost().missing_closers > 0 &&
        pair.missing_closers < 0) {
      replace(closer);
      return;
    }
    const bool indented_too_far =
        closer.starts_line && !stack_.empty() && indent_of(closer) > stack_.back().indent;
    if (pair.open == 0 || (pair.missing_closers < 0 && (indented_too_far || &innermost() != &pair))) {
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
    const OpenBracket& open = stack_.back();
    // Of several that end at one place, the innermost is the one to look at.
    const bool follows_another = out_.back().begin == out_.back().end;
    if (!open.excused && !follows_another) {
      const std::string advice = "a `" + std::string(innermost().closer_spelling) + "` is missing before ";
      auto report = input_.diagnostics.report(diag::UnclosedBracket, input_.span(open.lexeme),
                                              input_.spelling(open.lexeme));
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
  std::uint32_t line_begin_ = 0;
  Lexemes out_;
};

}  // namespace

Lexemes balance_brackets(const Lexemes& lexemes, const Input& input) {
  return BracketBalancer(input).run(lexemes);
}

}  // namespace gai::syntax
