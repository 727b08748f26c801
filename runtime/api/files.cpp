#include "runtime/api/files.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <tuple>

#include "runtime/api/errors.h"

#ifdef _WIN32
#define NOMINMAX
#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace gai::api {
namespace {

#ifdef _WIN32

std::array<wchar_t, 4096> widened(const char* text) {
  std::array<wchar_t, 4096> wide{};
  MultiByteToWideChar(CP_UTF8, 0, text, -1, wide.data(), static_cast<int>(wide.size()) - 1);
  return wide;
}

std::FILE* open_file(const char* path, const char* mode) {
  return _wfopen(widened(path).data(), widened(mode).data());
}
void remove_file(const char* path) { _wremove(widened(path).data()); }
bool flush_to_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }
const char* file_behind(const char* path, Path& /*resolved*/) { return path; }

bool rename_durably(const char* from, const char* to) {
  errno = EACCES;
  return MoveFileExW(widened(from).data(), widened(to).data(),
                     MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0;
}

#else

std::FILE* open_file(const char* path, const char* mode) { return std::fopen(path, mode); }
void remove_file(const char* path) { unlink(path); }
bool flush_to_disk(std::FILE* file) { return fsync(fileno(file)) == 0; }

// A rename would replace a link rather than its target, and a device with a plain file.
const char* file_behind(const char* path, Path& resolved) {
  struct stat status{};
  if (stat(path, &status) != 0) return path;
  if (!S_ISREG(status.st_mode)) refuse(GAI_ERROR_FILE, "cannot write `%s`: it is not a plain file", path);
  if (access(path, W_OK) != 0) refuse(GAI_ERROR_FILE, "cannot write `%s`: it is read-only", path);
  const bool is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
  return is_link && realpath(path, resolved.data()) != nullptr ? resolved.data() : path;
}

bool rename_durably(const char* from, const char* to) {
  if (struct stat old{}; stat(to, &old) == 0) {
    std::ignore = chown(from, old.st_uid, old.st_gid);  // which only a privileged user can do for another
    chmod(from, old.st_mode & 07777);
  }
  if (std::rename(from, to) != 0) return false;
  // The new name is part of the folder. Not every file system can flush one, and the file is whole either
  // way.
  Path folder{"."};
  if (const char* slash = std::strrchr(to, '/')) {
    std::snprintf(folder.data(), folder.size(), "%.*s", static_cast<int>(slash - to) + 1, to);
  }
  if (const int descriptor = open(folder.data(), O_RDONLY | O_CLOEXEC); descriptor >= 0) {
    fsync(descriptor);
    ::close(descriptor);
  }
  return true;
}

#endif

[[noreturn]] void refuse_read(const char* path) {
  refuse(GAI_ERROR_FILE, "cannot read `%s`: %s", path,
         std::strerror(errno));  // NOLINT(concurrency-mt-unsafe)
}

}  // namespace

InputFile::InputFile(const char* path) : path_(path), file_(open_file(path, "rb")) {
  if (file_ == nullptr) refuse_read(path);
}

size_t InputFile::read(std::span<uint8_t> into) {
  const size_t count = std::fread(into.data(), 1, into.size(), file_.get());
  if (std::ferror(file_.get()) != 0) refuse_read(path_);
  return count;
}

void InputFile::append_to(std::pmr::vector<uint8_t>& bytes, uint64_t most) {
  constexpr uint64_t kPiece = 1 << 16;
  for (size_t count = 1; most > 0 && count > 0; most -= count) {
    const size_t had = bytes.size();
    bytes.resize(had + std::min(most, kPiece));
    count = read(std::span(bytes).subspan(had));
    bytes.resize(had + count);
  }
}

TemporaryFile::TemporaryFile(const char* stem) : stem_(stem) {
  constexpr int kAttempts = 100;
  auto number = static_cast<unsigned long long>(std::chrono::steady_clock::now().time_since_epoch().count());
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    errno = ENAMETOOLONG;
    if (std::snprintf(path_.data(), path_.size(), "%s.%llx.tmp", stem, number++) >= std::ssize(path_)) break;
    file_.reset(open_file(path_.data(), "wbx"));
    if (file_ != nullptr) return;
    if (errno != EEXIST) break;
  }
  refuse_write();
}

TemporaryFile::~TemporaryFile() {
  file_.reset();
  if (path_[0] != '\0') remove_file(path_.data());
}

void TemporaryFile::refuse_write() const {
  refuse(GAI_ERROR_FILE, "cannot write `%s`: %s", stem_,
         std::strerror(errno));  // NOLINT(concurrency-mt-unsafe)
}

void TemporaryFile::write(std::span<const uint8_t> bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) refuse_write();
}

void TemporaryFile::close() {
  if (std::fclose(file_.release()) != 0) refuse_write();
}

void TemporaryFile::replace_stem() {
  if (std::fflush(file_.get()) != 0 || !flush_to_disk(file_.get())) refuse_write();
  close();
  if (!rename_durably(path_.data(), stem_)) refuse_write();
  path_[0] = '\0';
}

void write_atomically(const char* path, std::span<const uint8_t> bytes) {
  Path resolved{};
  TemporaryFile file(file_behind(path, resolved));
  file.write(bytes);
  file.replace_stem();
}

}  // namespace gai::api
