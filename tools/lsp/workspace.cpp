#include "tools/lsp/workspace.h"

#include <algorithm>

#include "tools/lsp/uri.h"

namespace gai::tools::lsp {

void Workspace::close(const std::string& path) {
  if (auto closed = documents_.extract(path)) closed_uris_[path] = std::move(closed.mapped().uri);
}

source::LoadResult Workspace::read(const std::string& path) const {
  const auto open = documents_.find(path);
  return open == documents_.end() ? disk_.read(path) : source::LoadResult{open->second.text, {}};
}

source::Loader Workspace::loader() const {
  return [this](const std::string& path) { return read(path); };
}

AnalysisPtr Workspace::analyse(const std::string& path) {
  const auto open = documents_.find(path);
  if (open == documents_.end()) return std::make_shared<Analysis>(path, loader());
  AnalysisPtr& analysis = open->second.analysis;
  if (!analysis || !analysis->is_current(loader())) analysis = std::make_shared<Analysis>(path, loader());
  return analysis;
}

bool Workspace::is_large() const {
  constexpr size_t kLargeBytes = 100'000;
  size_t bytes = 0;
  for (const auto& [path, document] : documents_) {
    if (document.analysis == nullptr) continue;
    const source::Sources& sources = document.analysis->sources();
    for (uint32_t file = 0; file < sources.size(); ++file) bytes += sources.text(source::FileId{file}).size();
  }
  return bytes > kLargeBytes;
}

std::set<std::string> Workspace::scripts_near(const std::string& path) const {
  std::set<std::string> paths;
  const auto add = [&](const std::vector<std::string>& found) { paths.insert(found.begin(), found.end()); };
  for (const auto& document : documents_) paths.insert(document.first);
  for (const std::string& folder : folders_) add(disk_.find_scripts(folder, true));
  if (path.starts_with('/')) add(disk_.find_scripts(folder_of(path), false));
  return paths;
}

// A channel has no one declaration, so each file that names it draws in the scripts that hold that file.
std::vector<AnalysisPtr> Workspace::scripts_that_see(const Analysis& analysis, const Name& name) {
  std::vector<AnalysisPtr> found = scripts_that_hold(analysis, name.declaration);
  if (name.kind != check::NameKind::Channel) return found;
  std::set<std::string> files{analysis.path(name.declaration.file)};
  for (size_t next = 0; next < found.size(); ++next) {
    const AnalysisPtr script = found[next];
    for (const Name* use : script->uses_of_channel(analysis.sources().text(name.span))) {
      if (!files.insert(script->path(use->span.file)).second) continue;
      for (AnalysisPtr& other : scripts_that_hold(*script, use->span)) {
        const auto root_of = [](const AnalysisPtr& one) { return one->path(Analysis::kRoot); };
        if (std::ranges::count(found, root_of(other), root_of) == 0) found.push_back(std::move(other));
      }
    }
  }
  return found;
}

std::vector<AnalysisPtr> Workspace::scripts_that_hold(const Analysis& analysis, source::Span name) {
  const std::string root = analysis.path(Analysis::kRoot);
  const std::string home = analysis.path(name.file);
  const std::string_view spelling = analysis.sources().text(name);
  const bool is_carried = analysis.standard_module(name.file).has_value();

  std::set<std::string> paths = scripts_near(is_carried ? root : home);
  paths.insert({root, is_carried ? root : home});
  std::vector<AnalysisPtr> found;
  for (const std::string& path : paths) {
    const std::string text = source::normalize_text(read(path).bytes.value_or(""));
    if (path != root && path != home && text.find(is_carried ? spelling : "import") == std::string::npos)
      continue;
    if (AnalysisPtr script = analyse(path); script->file(home)) found.push_back(std::move(script));
  }
  return found;
}

Location Workspace::locate(const Analysis& analysis, source::Span span) {
  Location location = analysis.location(span);
  if (const auto module = analysis.standard_module(span.file)) {
    location.path = disk_.unpack(*module);
    unpacked_.insert(location.path);
  }
  return location;
}

bool Workspace::is_standard(const Analysis& analysis, source::FileId file) const {
  return analysis.standard_module(file) || unpacked_.contains(analysis.path(file));
}

std::string Workspace::uri(const std::string& path) const {
  if (const auto open = documents_.find(path); open != documents_.end()) return open->second.uri;
  const auto closed = closed_uris_.find(path);
  return closed == closed_uris_.end() ? uri_of_path(path) : closed->second;
}

}  // namespace gai::tools::lsp
