// A script's names as C identifiers.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace gai::tools {

// Hands out names that are valid in C and C++, each only once. One that is taken gets underscores after it.
class NameScope {
 public:
  std::string claim(std::string_view wanted);

 private:
  std::set<std::string, std::less<>> taken_;
};

}  // namespace gai::tools
