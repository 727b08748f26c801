#include "tools/outputs.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include <fmt/core.h>
#include <unistd.h>

#include "compiler/driver/program.h"
#include "tools/options.h"

namespace gai::tools {
namespace {

namespace fs = std::filesystem;

// Where a write would go. It follows a link whose target is missing too.
fs::path destination_of(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code failure;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, failure); ++links)
    path = path.parent_path() / fs::read_symlink(path, failure);
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, failure), failure);
  return failure ? path : resolved;
}

// A device such as /dev/null can take any number of outputs.
bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code failure;
  if (fs::exists(one, failure))
    return fs::is_regular_file(one, failure) && fs::equivalent(one, other, failure);
  return destination_of(one) == destination_of(other);
}

void expect_writable(const std::string& path) {
  std::error_code ignored;
  const bool is_folder = fs::is_directory(path, ignored);
  const fs::path folder = fs::path(path).parent_path() / ".";
  if (!is_folder && (access(path.c_str(), W_OK) == 0 || access(folder.c_str(), W_OK) == 0)) return;
  throw std::system_error(is_folder ? EISDIR : errno, std::generic_category(), "cannot write `" + path + "`");
}

}  // namespace

void check_outputs(const std::vector<Argument>& outputs, std::vector<Argument> inputs) {
  for (const Argument& output : outputs) {
    if (output.path.empty()) continue;
    // `--junit *.gai` would otherwise take the first script for its output.
    if (output.path.ends_with(".gai") || destination_of(output.path).extension() == ".gai") {
      throw UsageError(
          fmt::format("{}: `{}` names a script, which would be overwritten", output.name, output.path));
    }
    for (const Argument& input : inputs) {
      if (input.path.empty() || !is_same_file(output.path, input.path)) continue;
      throw UsageError(fmt::format("{} and {} both name `{}`, which would be overwritten", input.name,
                                   output.name, output.path));
    }
    expect_writable(output.path);
    inputs.push_back(output);
  }
}

void check_outputs_against(const gai_program* program, const std::vector<Argument>& outputs) {
  const auto exists = [](const Argument& output) {
    std::error_code ignored;
    return fs::is_regular_file(output.path, ignored);
  };
  if (program == nullptr || std::ranges::none_of(outputs, exists)) return;
  for (const std::string& file : driver::files_named_by(*program)) {
    for (const Argument& output : outputs) {
      if (!exists(output) || !is_same_file(output.path, file)) continue;
      throw UsageError(fmt::format("{}: `{}` reads `{}`, which would be overwritten", output.name,
                                   program->origin.path, output.path));
    }
  }
}

}  // namespace gai::tools
