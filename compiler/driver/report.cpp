#include "compiler/driver/report.h"

#include <optional>
#include <span>

#include "compiler/driver/program.h"
#include "runtime/api/errors.h"

namespace gai::driver {
namespace {

gai_location location_of(source::Span span, const source::Sources& sources) {
  const source::Position position = sources.position(span);
  return {sources.path(span.file).c_str(), position.line, position.column, span.begin, span.end};
}

std::optional<source::Span> span_of(const gai_location& location, const source::Sources& sources) {
  if (location.file == nullptr || location.begin > location.end) return std::nullopt;
  for (uint32_t index = 0; index < sources.size(); ++index) {
    const source::FileId file{index};
    if (sources.path(file) == location.file && location.end <= sources.text(file).size()) {
      return source::Span{file, location.begin, location.end};
    }
  }
  return std::nullopt;
}

source::Colour colour_of(bool colour) { return colour ? source::Colour::On : source::Colour::Off; }

std::string render_public(const gai_diagnostic& given, const source::Sources& sources, bool colour) {
  const bool is_error = given.severity == GAI_SEVERITY_ERROR;
  const std::string message = api::required(given.message, "message");
  const std::optional<source::Span> span = span_of(given.location, sources);
  if (!span) return (is_error ? "error: " : "warning: ") + message + "\n";

  source::Diagnostic diagnostic{.severity = is_error ? source::Severity::Error : source::Severity::Warning,
                                .span = *span,
                                .message = message,
                                .hints = {given.hints, given.hints + given.hint_count}};
  for (const gai_label& label : std::span(given.labels, given.label_count)) {
    if (const auto at = span_of(label.location, sources)) diagnostic.labels.push_back({*at, label.text});
  }
  return source::render(diagnostic, sources, colour_of(colour));
}

template <typename Render>
const char* keep_text(gai_program* program, Render render) {
  const auto keep = [&] { program->rendered = render(); };
  return program != nullptr && api::at_api_boundary(nullptr, keep) == GAI_OK ? program->rendered.c_str()
                                                                             : nullptr;
}

}  // namespace

PublicDiagnostics::PublicDiagnostics(const source::Diagnostics& diagnostics, const source::Sources& sources) {
  for (const source::Diagnostic& diagnostic : diagnostics.all()) {
    Parts& parts = parts_.emplace_back(Parts{.name = std::string(diagnostic.name)});
    for (const source::Label& label : diagnostic.labels) {
      parts.labels.push_back({label.text.c_str(), location_of(label.span, sources)});
    }
    for (const std::string& hint : diagnostic.hints) parts.hints.push_back(hint.c_str());
    const bool is_error = diagnostic.severity == source::Severity::Error;
    items_.push_back({.name = parts.name.c_str(),
                      .severity = is_error ? GAI_SEVERITY_ERROR : GAI_SEVERITY_WARNING,
                      .message = diagnostic.message.c_str(),
                      .location = location_of(diagnostic.span, sources),
                      .labels = parts.labels.data(),
                      .label_count = static_cast<uint32_t>(parts.labels.size()),
                      .hints = parts.hints.data(),
                      .hint_count = static_cast<uint32_t>(parts.hints.size())});
  }
}

}  // namespace gai::driver

gai_diagnostics gai_program_diagnostics(const gai_program* program) {
  if (program == nullptr) return {};
  return {program->shown.items().data(), program->shown.items().size(), program->diagnostics.error_count()};
}

const char* gai_program_report(gai_program* program, bool colour) {
  return gai::driver::keep_text(program, [&] {
    return gai::source::render(program->diagnostics, program->sources, gai::driver::colour_of(colour));
  });
}

const char* gai_program_render(gai_program* program, const gai_diagnostic* diagnostic, bool colour) {
  return gai::driver::keep_text(program, [&] {
    return gai::driver::render_public(*gai::api::required(diagnostic, "diagnostic"), program->sources,
                                      colour);
  });
}
