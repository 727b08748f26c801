#include "tools/lsp/problems.h"

#include <algorithm>

namespace gai::tools::lsp {
namespace {

Problem problem_of(const Analysis& analysis, const source::Diagnostic& diagnostic) {
  Problem problem{analysis.location(diagnostic.span).range, std::string(diagnostic.name),
                  diagnostic.severity == source::Severity::Error, diagnostic.message};
  for (const std::string& hint : diagnostic.hints) problem.message += "\nhint: " + hint;
  for (const source::Label& label : diagnostic.labels) {
    if (!analysis.standard_module(label.span.file))
      problem.related.emplace_back(analysis.location(label.span), label.text);
  }
  return problem;
}

Problem mark_of(const Analysis& analysis, const source::Diagnostic& cause, source::Span place) {
  const std::string path = analysis.path(cause.span.file);
  Problem problem{analysis.location(place).range, std::string(cause.name), true,
                  "in `" + path.substr(path.rfind('/') + 1) + "`: " + cause.message};
  if (!analysis.standard_module(cause.span.file))
    problem.related.emplace_back(analysis.location(cause.span), "here");
  return problem;
}

// An editor may show only the open file, so an error in another is also marked at an import: the one of that
// file, or else the first, through which it may have come.
std::optional<Problem> mark_import(const Analysis& analysis, const source::Diagnostic& cause) {
  const syntax::ast::Import* chosen = nullptr;
  for (const syntax::ast::Decl& declaration : analysis.tree().declarations) {
    const auto* import = std::get_if<syntax::ast::Import>(&declaration.node);
    if (import == nullptr) continue;
    if ((chosen == nullptr && import->is_file) || analysis.imported_by(*import) == cause.span.file)
      chosen = import;
  }
  if (chosen == nullptr) return std::nullopt;
  return mark_of(analysis, cause, chosen->path.span);
}

// Likewise, an error in a data file is also marked at the call that loads it.
std::optional<Problem> mark_load(const Analysis& analysis, const source::Diagnostic& cause) {
  const std::vector<check::DataFile>& files = analysis.program().data_files;
  const auto loaded = std::ranges::find(files, cause.span.file, &check::DataFile::file);
  if (loaded == files.end() || loaded->call.file != Analysis::kRoot) return std::nullopt;
  return mark_of(analysis, cause, loaded->call);
}

}  // namespace

ProblemsByPath find_problems(Workspace& workspace) {
  ProblemsByPath all;
  const auto add = [&](const std::string& path, const Problem& problem) {
    if (std::ranges::find(all[path], problem) == all[path].end()) all[path].push_back(problem);
  };
  for (const auto& [path, document] : workspace.documents()) {
    all.try_emplace(path);
    const AnalysisPtr analysis = workspace.analyse(path);
    std::set<source::FileId> marked{Analysis::kRoot};
    for (const source::Diagnostic& diagnostic : analysis->diagnostics().all()) {
      const source::FileId file = diagnostic.span.file;
      if (!analysis->standard_module(file)) add(analysis->path(file), problem_of(*analysis, diagnostic));
      if (diagnostic.severity != source::Severity::Error || !marked.insert(file).second) continue;
      std::optional<Problem> mark = mark_load(*analysis, diagnostic);
      if (!mark) mark = mark_import(*analysis, diagnostic);
      if (mark) add(path, *mark);
    }
  }
  return all;
}

}  // namespace gai::tools::lsp
