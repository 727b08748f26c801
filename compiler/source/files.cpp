// The loaders through which the compiler reads scripts and maps from the disk.
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>
#include <utility>

#include "compiler/source/sources.h"

namespace gai::source {
namespace {

LoadResult too_large() {
  return {std::nullopt, "The file is larger than " + std::to_string(kMaxFileBytes >> 20U) + " MiB"};
}

}  // namespace

LoadResult read_stream(const std::string& path) {
  const auto failure = [] { return LoadResult{std::nullopt, std::generic_category().message(errno)}; };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) return failure();

  std::string bytes;
  std::array<char, 16384> chunk{};
  for (std::size_t count = chunk.size(); count == chunk.size();) {
    count = std::fread(chunk.data(), 1, chunk.size(), file.get());
    if (std::ferror(file.get()) != 0) return failure();
    bytes.append(chunk.data(), count);
    if (bytes.size() > kMaxFileBytes) return too_large();
  }
  return {std::move(bytes), {}};
}

LoadResult read_file(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored)) return {std::nullopt, "Not a regular file"};
  if (const auto size = std::filesystem::file_size(path, ignored); !ignored && size > kMaxFileBytes)
    return too_large();
  return read_stream(path);
}

LoadResult read_file_within(const std::string& folder, const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code failure;
  const fs::path root = fs::canonical(folder, failure);
  if (failure) return {std::nullopt, "The folder `" + folder + "` cannot be opened: " + failure.message()};

  // Only a path that resolves completely is opened, and the error is the same either way, so that a script
  // cannot probe for files outside the folder.
  const fs::path file = fs::canonical(path, failure);
  std::error_code ignored;
  const fs::path place = failure ? fs::weakly_canonical(fs::absolute(path, ignored), ignored) : file;
  if (std::ranges::mismatch(root, place).in1 != root.end())
    return {std::nullopt, "It is outside the folder `" + folder + "`"};
  return failure ? LoadResult{std::nullopt, failure.message()} : read_file(file.string());
}

}  // namespace gai::source
