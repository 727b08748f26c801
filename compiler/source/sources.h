// Owns the text of every file in a compilation, and turns byte offsets into lines and columns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/span.h"

namespace gai::source {

/// The longest text, in bytes, that is accepted as a script.
inline constexpr std::size_t kMaxSourceBytes = std::size_t{4} << 20;
/// The longest file of any kind, in bytes, that `read_file` reads.
inline constexpr std::size_t kMaxFileBytes = std::size_t{64} << 20;

/// A file's bytes, or why there are none ("No such file or directory").
struct LoadResult {
  std::optional<std::string> bytes;
  std::string error;
};

/// How the compiler reads imports and maps. A host supplies its own to confine or redirect them.
using Loader = std::function<LoadResult(const std::string& path)>;

/// The default loader: reads the disk. It refuses pipes and devices, which might never answer.
LoadResult read_file(const std::string& path);
/// Reads those too, for a path that the user has given.
LoadResult read_stream(const std::string& path);
/// As `read_file`, but refuses a path that leads out of `folder`, whether by its text or by a link.
LoadResult read_file_within(const std::string& folder, const std::string& path);

/// Converts UTF-16 to UTF-8, drops a byte order mark, and turns CRLF and a lone CR into LF.
/// Bytes that are not valid UTF-8 are kept, so that the reader can point at them.
std::string normalize_text(std::string_view bytes);

/// Both count from 1. The column counts characters (code points).
struct Position {
  std::uint32_t line = 1;
  std::uint32_t column = 1;

  friend bool operator==(const Position&, const Position&) = default;
};

/// Views into a `Sources` stay valid for as long as it lives, also across `add`.
class Sources {
 public:
  /// Stores `normalize_text(bytes)`; spans refer to that text.
  FileId add(std::string path, std::string_view bytes);

  [[nodiscard]] std::size_t size() const { return files_.size(); }
  [[nodiscard]] const std::string& path(FileId file) const;
  [[nodiscard]] std::string_view text(FileId file) const;
  [[nodiscard]] std::string_view text(Span span) const;

  /// Where the span begins.
  [[nodiscard]] Position position(Span span) const;
  /// A line (from 1) without its line end. Past the last line it is empty, at the file's end.
  [[nodiscard]] Span line(FileId file, std::uint32_t number) const;

 private:
  struct File {
    std::string path;
    std::string text;
    std::vector<std::uint32_t> line_starts;
  };

  [[nodiscard]] const File& get(FileId file) const;

  std::deque<File> files_;
};

}  // namespace gai::source
