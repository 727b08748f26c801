// Phrases that several diagnostics share.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

// Puts the text in backticks.
std::string backticked(std::string_view text);
// "a, b and c", cut short if it is long.
std::string listed(const std::vector<std::string>& items, std::string_view conjunction = "and");
// "1 argument", "no arguments".
std::string counted(size_t count, std::string_view noun);
// "a lazy val".
std::string_view describe(NameKind kind);
// The script's own text for a hint, or `fallback` if it is too long for one.
std::string excerpt(const Context& cx, Span span, std::string_view fallback = "x");

struct CycleStep {
  std::string name;
  Span uses_next;
};
// Reports a cycle. The diagnostic's format gets the first name, and then the whole cycle.
Report report_cycle(Context& cx, const source::DiagnosticKind& kind, const std::vector<CycleStep>& steps);

}  // namespace gai::check
