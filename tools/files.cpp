#include "tools/files.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "runtime/api/errors.h"
#include "runtime/api/files.h"

namespace gai::tools {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> scripts_in(const std::string& folder) {
  std::vector<std::string> scripts;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    std::error_code ignored;  // a broken link is a script that cannot be read
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->path().extension() == ".gai" && !entry->is_directory(ignored)) {
      scripts.push_back(entry->path().string());
    }
  }
  if (failure) throw std::system_error(failure, "cannot read `" + folder + "`");
  if (scripts.empty()) throw std::runtime_error("there is no `.gai` file in `" + folder + "`");
  std::ranges::sort(scripts);
  return scripts;
}

// Turns the runtime's Refusal into an exception that the command line reports.
template <typename Call>
auto with_plain_errors(const Call& call) {
  try {
    return call();
  } catch (const api::Refusal& refusal) {
    throw std::runtime_error(refusal.error.message);
  }
}

}  // namespace

std::vector<std::string> find_scripts(const std::vector<std::string>& paths) {
  std::vector<std::string> scripts;
  for (const std::string& path : paths) {
    std::error_code ignored;
    const std::vector<std::string> found =
        fs::is_directory(path, ignored) ? scripts_in(path) : std::vector{path};
    scripts.insert(scripts.end(), found.begin(), found.end());
  }
  return scripts;
}

std::string extension_of(const std::string& path) { return fs::path(path).extension().string(); }

bool is_library(const std::string& path) {
  const std::string extension = extension_of(path);
  return extension == ".so" || extension == ".dylib" || extension == ".dll" || extension == ".wasm";
}

bool is_object(const std::string& path) { return extension_of(path) == ".o" || extension_of(path) == ".obj"; }

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  return value != nullptr ? value : "";
}

std::string user_cache_folder() {
  if (std::string chosen = environment_variable("XDG_CACHE_HOME"); chosen.starts_with('/')) return chosen;
  const std::string home = environment_variable("HOME");
  return home.starts_with('/') ? home + "/.cache" : "";
}

std::string file_behind(const std::string& path) {
  api::Path resolved{};
  return with_plain_errors([&] { return api::file_behind(path.c_str(), resolved); });
}

void write_file(const std::string& path, std::string_view bytes) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  const bool is_written = file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (file == nullptr || std::fclose(file) != 0 || !is_written) {
    throw std::system_error(errno, std::generic_category(), "cannot write `" + path + "`");
  }
}

void replace_file(const std::string& path, std::string_view bytes) {
  with_plain_errors([&] {
    api::write_atomically(path.c_str(), {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
  });
}

}  // namespace gai::tools
