#include "tools/csharp/names.h"

#include <algorithm>
#include <utility>

namespace gai::tools::csharp {
namespace {

constexpr std::string_view kKeywords =
    " abstract as await base bool break byte case catch char checked class const continue decimal default "
    "delegate"
    " do double else enum event explicit extern false finally fixed float for foreach goto if implicit in int"
    " interface internal is lock long namespace new null object operator out override params private "
    "protected"
    " public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw"
    " true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while ";

bool is_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
char to_lower(char byte) { return is_upper(byte) ? static_cast<char>(byte - 'A' + 'a') : byte; }
char to_upper(char byte) { return is_lower(byte) ? static_cast<char>(byte - 'a' + 'A') : byte; }

}  // namespace

std::string pascal_case(std::string_view name) {
  const bool is_all_capitals = std::ranges::none_of(name, is_lower);
  std::string spelling;
  bool starts_word = true;
  for (const char byte : name) {
    const bool is_kept = is_lower(byte) || is_upper(byte) || is_digit(byte);
    const char letter = is_all_capitals ? to_lower(byte) : byte;
    if (is_kept) spelling += starts_word ? to_upper(letter) : letter;
    starts_word = !is_kept;
  }
  return spelling.empty() || is_digit(spelling.front()) ? "N" + spelling : spelling;
}

Scope::Scope(std::initializer_list<std::string> reserved) : taken_(reserved) {
  // Every type has these.
  taken_.insert(
      {"Equals", "Finalize", "GetHashCode", "GetType", "MemberwiseClone", "ReferenceEquals", "ToString"});
}

std::string Scope::claim(std::string_view name) { return claim_spelling(pascal_case(name)); }

std::string Scope::claim_parameter(std::string_view name) {
  std::string spelling = pascal_case(name);
  spelling.front() = to_lower(spelling.front());
  const bool is_keyword = kKeywords.find(" " + spelling + " ") != std::string_view::npos;
  return claim_spelling(is_keyword ? "@" + spelling : spelling);
}

std::string Scope::claim_spelling(std::string spelling) {
  while (!taken_.insert(spelling).second) spelling += '_';
  return spelling;
}

}  // namespace gai::tools::csharp
