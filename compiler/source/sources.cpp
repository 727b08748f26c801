#include "compiler/source/sources.h"

#include <algorithm>
#include <utility>

#include "compiler/source/unicode.h"

namespace gai::source {

FileId Sources::add(std::string path, std::string_view bytes) {
  File file{std::move(path), normalize_text(bytes), {0}};
  for (std::size_t at = 0; at < file.text.size(); ++at) {
    if (file.text[at] == '\n') file.line_starts.push_back(static_cast<std::uint32_t>(at + 1));
  }
  files_.push_back(std::move(file));
  return static_cast<FileId>(files_.size() - 1);
}

const Sources::File& Sources::get(FileId file) const { return files_.at(static_cast<std::size_t>(file)); }

const std::string& Sources::path(FileId file) const { return get(file).path; }

std::string_view Sources::text(FileId file) const { return get(file).text; }

std::string_view Sources::text(Span span) const {
  const std::string_view whole = text(span.file);
  return whole.substr(std::min<std::size_t>(span.begin, whole.size()), span.end - span.begin);
}

Position Sources::position(Span span) const {
  const std::vector<std::uint32_t>& starts = get(span.file).line_starts;
  const auto after = std::ranges::upper_bound(starts, span.begin);
  Position position{static_cast<std::uint32_t>(after - starts.begin()), 1};
  for (std::string_view before = text({span.file, *(after - 1), span.begin}); !before.empty();) {
    before.remove_prefix(decode_utf8(before).size);
    ++position.column;
  }
  return position;
}

Span Sources::line(FileId file, std::uint32_t number) const {
  const std::vector<std::uint32_t>& starts = get(file).line_starts;
  const auto size = static_cast<std::uint32_t>(text(file).size());
  if (number == 0 || number > starts.size()) return {file, size, size};
  return {file, starts[number - 1], number < starts.size() ? starts[number] - 1 : size};
}

}  // namespace gai::source
