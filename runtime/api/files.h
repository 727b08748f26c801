// File access for saves, traces and built libraries, without iostreams or std::filesystem, to keep the
// runtime small. Paths are UTF-8, and a failure throws a Refusal.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <memory_resource>
#include <span>
#include <vector>

namespace gai::api {

using Path = std::array<char, 4096>;

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

using OpenFile = std::unique_ptr<std::FILE, FileCloser>;

class InputFile {
 public:
  explicit InputFile(const char* path);

  // Returns the number of bytes read, which is 0 at the end of the file.
  size_t read(std::span<uint8_t> into);
  // Appends at most `most` bytes. The vector grows only as data arrives, so a false size cannot exhaust
  // memory.
  void append_to(std::pmr::vector<uint8_t>& bytes, uint64_t most);

 private:
  const char* path_;
  OpenFile file_;
};

// A file that is made or emptied, and then written piece by piece.
class OutputFile {
 public:
  explicit OutputFile(const char* path);

  // The bytes are with the system when it returns, so they outlast a crash of this process.
  void write(std::span<const uint8_t> bytes);

 private:
  OpenFile file_;
};

// A file that did not exist before, named after another. It is removed at the end, unless it was renamed.
class TemporaryFile {
 public:
  // Its path is `stem` and a suffix.
  explicit TemporaryFile(const char* stem);
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  const char* path() const { return path_.data(); }
  void write(std::span<const uint8_t> bytes);
  void close();
  // Waits until the bytes are on the disk, and then takes the place of `stem` in one step.
  void replace_stem();

 private:
  [[noreturn]] void refuse_write() const;

  const char* stem_;
  Path path_{};
  OpenFile file_;
};

// The file that a write to `path` replaces: `path` itself, or the end of its links, whether or not that
// exists. The result may point into `resolved`. Refuses what is read-only or is no plain file.
const char* file_behind(const char* path, Path& resolved);

// After a crash at any moment the file is the old one or the new one, and whole. It keeps its permissions,
// and a link to it stays a link.
void write_atomically(const char* path, std::span<const uint8_t> bytes);

}  // namespace gai::api
