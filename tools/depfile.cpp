#include "tools/depfile.h"

#include <filesystem>

namespace gai::tools {
namespace {

std::string escaped_for_make(const std::string& path) {
  std::string text;
  for (const char letter : path) {
    if (letter == ' ' || letter == '#' || letter == ':') text += '\\';
    if (letter == '$') text += '$';
    text += letter;
  }
  return text;
}

}  // namespace

gai_loader Depfile::loader() {
  return {[](void* self, const char* path) { return static_cast<Depfile*>(self)->load(path); }, this};
}

gai_file Depfile::load(const char* path) {
  latest_ = folder_.empty() ? source::read_file(path) : source::read_file_within(folder_, path);
  if (!latest_.bytes) return {.error = latest_.error.c_str()};
  paths_.insert(std::filesystem::absolute(path).generic_string());
  return {latest_.bytes->data(), latest_.bytes->size()};
}

std::string Depfile::rule_for(const std::string& output) const {
  std::string rule = escaped_for_make(output) + ":";
  for (const std::string& path : paths_) rule += " \\\n  " + escaped_for_make(path);
  rule += "\n";
  // With an empty rule for a file, Make builds again when that file is gone, where it would otherwise stop.
  for (const std::string& path : paths_) rule += escaped_for_make(path) + ":\n";
  return rule;
}

}  // namespace gai::tools
