// Scripts of any length that look like a game's, for timing the compiler and the tools. They are made from
// the parts in bench/templates, where $N is the part's number, $I and $F are any int and float, and $D is the
// difficulty.
#pragma once

#include <string>

namespace gai::bench {

// Ends with the part that reaches `lines`. Scripts that differ only in `difficulty` differ in one const, as
// after an edit. Each has a named cell `hero`, with the vars `pos`, `health` and `gold`.
std::string generate_script(int lines, int difficulty = 1);

// So many types of two lines each, which include the standard library's behaviours for guards.
std::string generate_types(int count);

// A script on the disk, for as long as this lives.
class ScriptFile {
 public:
  explicit ScriptFile(const std::string& text);
  ScriptFile(const ScriptFile&) = delete;
  ScriptFile& operator=(const ScriptFile&) = delete;
  ~ScriptFile();

  const std::string& path() const { return path_; }
  void write(const std::string& text) const;

 private:
  std::string path_;
};

}  // namespace gai::bench
