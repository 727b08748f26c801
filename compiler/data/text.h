// What the readers of data files share: the file, and pieces of text that know their place in it.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/data/diagnostics.h"

namespace gai::data {

using source::Span;

// A data file that has been decoded as a script is, and where its errors go.
struct File {
  source::FileId id{};
  std::string_view text;
  source::Diagnostics& diagnostics;

  Span span(size_t begin, size_t end) const {
    return {id, static_cast<uint32_t>(begin), static_cast<uint32_t>(end)};
  }
  // `part` lies in `text`.
  Span span_of(std::string_view part) const {
    const auto begin = static_cast<size_t>(part.data() - text.data());
    return span(begin, begin + part.size());
  }
  template <typename... Args>
  source::Diagnostics::Builder report(const source::DiagnosticKind& kind, Span at,
                                      const Args&... args) const {
    return diagnostics.report(kind, at, args...);
  }
};

// False, with an error, unless the file is UTF-8 text.
bool is_text(const File& file);

// A cell, a name or a string, without its quotes and escapes.
struct Text {
  std::string text;
  Span span{};

  // A part of `text`, trimmed. It has a place of its own unless escapes have shifted it.
  Text part(std::string_view inner) const;
  std::vector<Text> split(char separator) const;
};

// Without the white space at its ends, no-break spaces included.
std::string_view trimmed(std::string_view text);
// In lower case, and without spaces, underscores and hyphens.
std::string folded(std::string_view name);
// In backticks, and cut short if it is long.
std::string shown(std::string_view text);

// Finds which of a script's names a designer means: the one that is spelled so, or else those that fold
// alike.
class Names {
 public:
  void add(const std::string& name, size_t index);
  std::vector<size_t> find(std::string_view written) const;
  // In the order that they were added.
  const std::vector<std::string>& all() const { return all_; }

 private:
  std::vector<std::string> all_;
  std::map<std::string, size_t, std::less<>> exact_;
  std::map<std::string, std::vector<size_t>, std::less<>> folded_;
};

// Whether `written` is likely meant as `name`: it has a slip in it, or a remark such as "(s)" after it.
bool is_misspelling(std::string_view written, std::string_view name);

}  // namespace gai::data
