// Finds which tag a designer means, part by part. A part is spelled as the script has it, and matched as an
// enum's case is. One that the script lacks is in lower case, so that it depends on no other row.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/check/context.h"

namespace gai::check {

class TagSpellings {
 public:
  // Learns the tags that the script's files have.
  explicit TagSpellings(const Context& cx);

  // One spelling of the path, or two of its beginning if the script has several that fit.
  std::vector<std::string> find(std::string_view path) const;

 private:
  // A part's parent, as a place in `parts_`, and the form of its name that is compared.
  using Key = std::pair<size_t, std::string>;

  void add_from_script(std::string_view path);

  std::vector<std::string> parts_{""};  // the first is the parent of the outermost ones
  std::map<Key, size_t> exact_;
  std::multimap<Key, size_t> folded_;
};

}  // namespace gai::check
