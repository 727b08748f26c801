#include "runtime/api/files.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <tuple>

#include <fcntl.h>
#include <sys/stat.h>

#include "gai/module.h"
#include "runtime/api/errors.h"
#include "runtime/api/wide_paths.h"
#include "runtime/values/hash.h"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace gai::api {
namespace {

#ifdef _WIN32

std::FILE* open_to_read(const char* path) { return _wfopen(widened(path).data(), L"rb"); }
std::FILE* open_to_write(const char* path) { return _wfopen(widened(path).data(), L"wb"); }

// msvcrt's fopen does not know the mode "x".
std::FILE* create_new(const char* path) {
  const int descriptor = _wopen(
      widened(path).data(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
  if (descriptor < 0) return nullptr;
  std::FILE* file = _fdopen(descriptor, "wb");
  if (file == nullptr) _close(descriptor);
  return file;
}

void remove_file(const char* path) { _wremove(widened(path).data()); }
bool flush_to_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }
void expect_replaceable(const char* /*path*/) {}
bool read_link(const char* /*path*/, Path& /*target*/) { return false; }

// This opens no handle, which would keep another process from replacing the file.
bool add_version(runtime::Hasher& hasher, const char* path) {
  WIN32_FILE_ATTRIBUTE_DATA status{};
  if (GetFileAttributesExW(widened(path).data(), GetFileExInfoStandard, &status) == 0) return false;
  hasher.add(status.ftLastWriteTime.dwHighDateTime);
  hasher.add(status.ftLastWriteTime.dwLowDateTime);
  hasher.add(status.nFileSizeLow);
  return true;
}

bool rename_durably(const char* from, const char* to) {
  errno = EACCES;
  return MoveFileExW(widened(from).data(), widened(to).data(),
                     MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0;
}

#else

std::FILE* open_to_read(const char* path) { return std::fopen(path, "rb"); }
std::FILE* open_to_write(const char* path) { return std::fopen(path, "wb"); }
std::FILE* create_new(const char* path) { return std::fopen(path, "wbx"); }
void remove_file(const char* path) { unlink(path); }
bool flush_to_disk(std::FILE* file) { return fsync(fileno(file)) == 0; }

// A rename would replace a device with a plain file.
void expect_replaceable(const char* path) {
  struct stat status{};
  if (stat(path, &status) != 0) return;
  if (!S_ISREG(status.st_mode)) refuse(GAI_ERROR_FILE, "cannot write `%s`: it is not a plain file", path);
  if (access(path, W_OK) != 0) refuse(GAI_ERROR_FILE, "cannot write `%s`: it is read-only", path);
}

bool read_link(const char* path, Path& target) {
  target = {};
  return readlink(path, target.data(), target.size() - 1) > 0;
}

bool add_version(runtime::Hasher& hasher, const char* path) {
  struct stat status{};
  if (stat(path, &status) != 0) return false;
#ifdef __APPLE__
  const timespec written = status.st_mtimespec;
#else
  const timespec written = status.st_mtim;
#endif
  hasher.add(written.tv_sec);
  hasher.add(written.tv_nsec);
  hasher.add(status.st_size);
  hasher.add(status.st_ino);
  return true;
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

InputFile::InputFile(const char* path) : path_(path), file_(open_to_read(path)) {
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

OutputFile::OutputFile(const char* path) : file_(open_to_write(path)) {
  if (file_ == nullptr) {
    refuse(GAI_ERROR_FILE, "cannot write `%s`: %s", path,
           std::strerror(errno));  // NOLINT(concurrency-mt-unsafe)
  }
  std::setvbuf(file_.get(), nullptr, _IONBF, 0);
}

void OutputFile::write(std::span<const uint8_t> bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size()) return;
  refuse(GAI_ERROR_FILE, "its file cannot be written: %s",
         std::strerror(errno));  // NOLINT(concurrency-mt-unsafe)
}

TemporaryFile::TemporaryFile(const char* stem) : stem_(stem) {
  constexpr int kAttempts = 100;
  auto number = static_cast<unsigned long long>(std::chrono::steady_clock::now().time_since_epoch().count());
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    errno = ENAMETOOLONG;
    if (std::snprintf(path_.data(), path_.size(), "%s.%llx.tmp", stem, number++) >= std::ssize(path_)) break;
    file_.reset(create_new(path_.data()));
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

const char* file_behind(const char* path, Path& resolved) {
  constexpr int kMostLinks = 40;
  expect_replaceable(path);
  const char* file = path;
  Path target{};
  for (int links = 0; read_link(file, target); ++links) {
    if (links == kMostLinks) refuse(GAI_ERROR_FILE, "cannot write `%s`: its links form a circle", path);
    // A relative target starts from the link's folder.
    const char* slash = std::strrchr(file, '/');
    const size_t kept = target[0] == '/' || slash == nullptr ? 0 : slash - file + 1;
    const size_t added = std::strlen(target.data()) + 1;
    if (kept + added > resolved.size())
      refuse(GAI_ERROR_FILE, "cannot write `%s`: the path is too long", path);
    std::memmove(resolved.data(), file, kept);
    std::memcpy(resolved.data() + kept, target.data(), added);
    file = resolved.data();
  }
  return file;
}

void write_atomically(const char* path, std::span<const uint8_t> bytes) {
  Path resolved{};
  TemporaryFile file(file_behind(path, resolved));
  file.write(bytes);
  file.replace_stem();
}

}  // namespace gai::api

uint64_t gai_file_stamp(const char* path) {
  gai::runtime::Hasher hasher;
  return path != nullptr && gai::api::add_version(hasher, path) ? hasher.digest() | 1U : 0;
}
