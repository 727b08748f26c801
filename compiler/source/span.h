// A place in a script: a file and a range of its bytes.
#pragma once

#include <cstdint>

namespace gai::source {

/// A file held by `Sources`. Ids count from 0 in the order the files were added.
enum class FileId : std::uint32_t {};

/// The bytes [begin, end) of a file's UTF-8 text.
struct Span {
  FileId file{};
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  friend bool operator==(const Span&, const Span&) = default;
};

/// From the start of `first` to the end of `last`.
constexpr Span join(Span first, Span last) { return {first.file, first.begin, last.end}; }

}  // namespace gai::source
