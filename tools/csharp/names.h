// A script's names as C# identifiers.
#pragma once

#include <initializer_list>
#include <set>
#include <string>
#include <string_view>

namespace gai::tools::csharp {

// "can_see", "CAN_SEE" and "can.See" all give "CanSee".
std::string pascal_case(std::string_view name);

// Hands out the names of one type or namespace, each only once. One that is taken gets underscores after it.
class Scope {
 public:
  // `reserved` are the names that the generated code has there itself.
  explicit Scope(std::initializer_list<std::string> reserved = {});

  std::string claim(std::string_view name);
  std::string claim_parameter(std::string_view name);

 private:
  std::string claim_spelling(std::string spelling);

  std::set<std::string> taken_;
};

}  // namespace gai::tools::csharp
