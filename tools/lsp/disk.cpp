// The language server's access to the real file system.
#include <filesystem>

#include "compiler/check/standard_library.h"
#include "tools/files.h"
#include "tools/lsp/workspace.h"

namespace gai::tools::lsp {
namespace {

// Unlike the search of a command, this one passes over what it cannot read.
std::vector<std::string> search_folder(const std::string& folder, bool is_deep) {
  namespace fs = std::filesystem;
  constexpr size_t kMaxEntries = 1'000'000;
  std::vector<std::string> scripts;
  std::error_code failure;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, failure);
  for (size_t seen = 0; !failure && entry != fs::recursive_directory_iterator(); entry.increment(failure)) {
    if (++seen > kMaxEntries)
      throw Refusal("`" + folder + "` holds too many files to search; open a smaller folder");
    const bool is_hidden = entry->path().filename().string().starts_with('.');
    if (is_hidden || !is_deep) entry.disable_recursion_pending();
    if (!is_hidden && entry->path().extension() == ".gai")
      scripts.push_back(entry->path().lexically_normal().string());
  }
  return scripts;
}

std::filesystem::path cache_folder() {
  const std::filesystem::path folder = user_cache_folder();
  return folder.empty() ? std::filesystem::temp_directory_path() : folder;
}

std::string unpack_module(std::string_view module) {
  namespace fs = std::filesystem;
  const std::string_view text = check::standard_module(module).value_or("");
  const fs::path path =
      (cache_folder() / "gai" / GAI_VERSION / "std" / module).concat(".gai").lexically_normal();
  if (source::read_file(path.string()).bytes != text) {
    fs::create_directories(path.parent_path());
    fs::remove(path);
    write_file(path.string(), text);
    fs::permissions(path, fs::perms::owner_read | fs::perms::group_read | fs::perms::others_read);
  }
  return path.string();
}

}  // namespace

Disk real_disk() { return {source::read_file, search_folder, unpack_module}; }

}  // namespace gai::tools::lsp
