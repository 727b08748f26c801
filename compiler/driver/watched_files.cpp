#include "compiler/driver/watched_files.h"

#include <algorithm>

namespace gai::driver {

const source::LoadResult& WatchedFiles::read(const std::string& path) {
  const auto found = files_.find(path);
  return found != files_.end() ? found->second : files_.emplace(path, loader_(path)).first->second;
}

gai_loader WatchedFiles::as_loader() {
  const auto load = [](void* files, const char* path) -> gai_file {
    const source::LoadResult& file = static_cast<WatchedFiles*>(files)->read(path);
    if (!file.bytes) return {.error = file.error.c_str()};
    return {.bytes = file.bytes->data(), .size = file.bytes->size()};
  };
  return {load, this};
}

WatchedFiles WatchedFiles::read_again() const {
  WatchedFiles now(loader_);
  for (const auto& [path, file] : files_) now.read(path);
  return now;
}

bool WatchedFiles::has_same_contents(const WatchedFiles& other) const {
  return std::ranges::equal(files_, other.files_, [](const auto& a, const auto& b) {
    return a.first == b.first && a.second.bytes == b.second.bytes;
  });
}

bool WatchedFiles::has_lost_files_since(const WatchedFiles& earlier) const {
  return std::ranges::any_of(files_, [&](const auto& entry) {
    const auto before = earlier.files_.find(entry.first);
    const bool is_gap = !entry.second.bytes || entry.second.bytes->empty();
    return is_gap && before != earlier.files_.end() && before->second.bytes != entry.second.bytes;
  });
}

}  // namespace gai::driver
