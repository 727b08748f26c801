#include "compiler/source/diagnostics.h"

#include <algorithm>
#include <utility>

#include <fmt/args.h>
#include <fmt/core.h>

namespace gai::source {

Diagnostics::Builder& Diagnostics::Builder::label(Span span, std::string text) {
  if (owner_ != nullptr) owner_->all_[index_].labels.push_back({span, std::move(text)});
  return *this;
}

Diagnostics::Builder& Diagnostics::Builder::hint(std::string text) {
  if (owner_ != nullptr && !text.empty()) owner_->all_[index_].hints.push_back(std::move(text));
  return *this;
}

Diagnostics::Builder& Diagnostics::Builder::suggest(std::string_view name,
                                                    std::span<const std::string> candidates) {
  if (owner_ == nullptr) return *this;
  const std::optional<std::string> nearest = nearest_name(name, candidates);
  return nearest ? hint("did you mean `" + *nearest + "`?") : *this;
}

Diagnostics::Builder Diagnostics::add(const DiagnosticKind& kind, Span span,
                                      std::initializer_list<std::string> args) {
  fmt::dynamic_format_arg_store<fmt::format_context> store;
  for (const std::string& arg : args) store.push_back(arg);
  std::string message = fmt::vformat(kind.format, store);

  const auto is_same = [&](const Diagnostic& other) {
    return other.span == span && other.message == message;
  };
  if (std::ranges::any_of(all_, is_same)) return {nullptr, 0};

  const bool is_error = kind.severity == Severity::Error;
  // Warnings have their own allowance, so that they never crowd out an error.
  const std::size_t earlier = is_error ? error_count_++ : all_.size() - std::min(error_count_, kMaxKept);
  if (earlier >= kMaxKept) return {nullptr, 0};
  all_.push_back({kind.name, kind.severity, span, std::move(message), {}, {}});
  return {this, all_.size() - 1};
}

void Diagnostics::sort() {
  // An insertion sort: there are few, and those at one place keep their order.
  const auto place = [](const Diagnostic& each) { return std::pair(each.span.file, each.span.begin); };
  for (auto next = all_.begin(); next != all_.end(); ++next) {
    std::rotate(std::ranges::upper_bound(all_.begin(), next, place(*next), {}, place), next, next + 1);
  }
}

}  // namespace gai::source
