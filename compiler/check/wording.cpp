#include "compiler/check/wording.h"

#include <algorithm>

namespace gai::check {
namespace {

constexpr size_t kMostItemsShown = 8;
constexpr size_t kLongestExcerpt = 40;

}  // namespace

std::string backticked(std::string_view text) { return "`" + std::string(text) + "`"; }

std::string listed(const std::vector<std::string>& items, std::string_view conjunction) {
  std::vector<std::string> shown;
  for (size_t i = 0; i < std::min(items.size(), kMostItemsShown); ++i) shown.push_back(items[i]);
  if (shown.size() < items.size()) shown.push_back(std::to_string(items.size() - shown.size()) + " more");
  std::string text;
  for (size_t i = 0; i < shown.size(); ++i) {
    if (i > 0) text += i + 1 == shown.size() ? " " + std::string(conjunction) + " " : ", ";
    text += shown[i];
  }
  return text;
}

std::string counted(size_t count, std::string_view noun) {
  return (count == 0 ? "no" : std::to_string(count)) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string_view describe(NameKind kind) {
  switch (kind) {
    case NameKind::Local: return "a local";
    case NameKind::Const: return "a const";
    case NameKind::Global: return "a global";
    case NameKind::Lazy: return "a lazy val";
    case NameKind::Result: return "a result";
    case NameKind::Var: return "a var";
    case NameKind::Fact: return "a fact";
    case NameKind::Function: return "a function";
    case NameKind::Signal: return "a signal";
    case NameKind::Enum: return "an enum";
    case NameKind::Case: return "a case";
    case NameKind::Struct: return "a struct";
    case NameKind::Field: return "a field";
    case NameKind::Cell: return "a cell type";
    case NameKind::Behaviour: return "a behaviour";
    case NameKind::NamedCell: return "a named cell";
    case NameKind::Graph: return "a graph";
    case NameKind::Action: return "an action";
    case NameKind::Option: return "an option";
    case NameKind::Channel: return "a channel";
    case NameKind::Module: return "a module";
    case NameKind::Broken: break;
  }
  return "a name";
}

std::string excerpt(const Context& cx, Span span, std::string_view fallback) {
  const std::string_view text = cx.sources.text(span);
  const bool fits = text.size() <= kLongestExcerpt && text.find('\n') == std::string_view::npos;
  return std::string(fits ? text : fallback);
}

Report report_cycle(Context& cx, const source::DiagnosticKind& kind, const std::vector<CycleStep>& steps) {
  const size_t shown = std::min(steps.size(), kMostItemsShown);
  std::string circle;
  for (size_t i = 0; i < shown; ++i) circle += steps[i].name + " -> ";
  if (shown < steps.size()) circle += "... -> ";
  Report report = cx.report(kind, steps[0].uses_next, steps[0].name, circle + steps[0].name);
  for (size_t i = 1; i < shown; ++i) {
    report.label(steps[i].uses_next,
                 backticked(steps[i].name) + " uses " + backticked(steps[(i + 1) % steps.size()].name));
  }
  return report;
}

}  // namespace gai::check
