// The files as the user sees them: an open buffer counts instead of what is on the disk.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "tools/lsp/analysis.h"

namespace gai::tools::lsp {

using AnalysisPtr = std::shared_ptr<const Analysis>;

struct Document {
  std::string uri;  // As the editor spells it.
  std::string text;
  int64_t version = 0;
  AnalysisPtr analysis;  // The latest, which may be out of date.
};

// All that the server touches outside itself.
struct Disk {
  source::Loader read;
  // The `.gai` files in a folder, and if `is_deep` below it.
  std::function<std::vector<std::string>(const std::string& folder, bool is_deep)> find_scripts;
  // Puts a module of the standard library where an editor can open it, and gives the path.
  std::function<std::string(std::string_view module)> unpack;
};
Disk real_disk();

class Workspace {
 public:
  explicit Workspace(Disk disk) : disk_(std::move(disk)) {}

  // Both by path.
  std::map<std::string, Document>& documents() { return documents_; }
  std::set<std::string>& folders() { return folders_; }
  void close(const std::string& path);

  source::LoadResult read(const std::string& path) const;
  source::Loader loader() const;
  AnalysisPtr analyse(const std::string& path);
  // Whether checking the open documents takes long enough to be felt between two keys.
  bool is_large() const;
  // Every script, open or not, whose program holds the file that declares `name`.
  std::vector<AnalysisPtr> scripts_that_see(const Analysis& analysis, const Name& name);

  // Like `Analysis::location`, but always in a file that an editor can open.
  Location locate(const Analysis& analysis, source::Span span);
  bool is_standard(const Analysis& analysis, source::FileId file) const;
  std::string uri(const std::string& path) const;

 private:
  std::vector<AnalysisPtr> scripts_that_hold(const Analysis& analysis, source::Span name);
  std::set<std::string> scripts_near(const std::string& path) const;

  Disk disk_;
  std::map<std::string, Document> documents_;
  // By path. A closed file's problems are withdrawn under the spelling that they were sent with.
  std::map<std::string, std::string> closed_uris_;
  std::set<std::string> folders_;
  std::set<std::string> unpacked_;
};

}  // namespace gai::tools::lsp
