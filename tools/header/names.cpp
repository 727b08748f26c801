#include "tools/header/names.h"

namespace gai::tools {
namespace {

// The keywords of both languages, what the header itself uses, and what systems are known to define as
// macros.
constexpr std::string_view kReservedWords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t"
    " class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
    " decltype default delete do double dynamic_cast else enum explicit export extern false float for friend"
    " goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private"
    " protected public register reinterpret_cast requires restrict return short signed sizeof static"
    " static_assert static_cast struct switch template this thread_local throw true try typedef typeid"
    " typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq"
    " int32_t int64_t size_t NULL EOF errno far interface linux near small stderr stdin stdout unix ";

bool is_c_digit(char byte) { return byte >= '0' && byte <= '9'; }

bool is_c_letter(char byte) { return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z'); }

}  // namespace

std::string NameScope::claim(std::string_view wanted) {
  std::string name = wanted.empty() || is_c_digit(wanted.front()) ? "script_" : "";
  for (const char byte : wanted) name += is_c_letter(byte) || is_c_digit(byte) ? byte : '_';
  if (kReservedWords.find(" " + name + " ") != std::string_view::npos) name += '_';
  while (!taken_.insert(name).second) name += '_';
  return name;
}

}  // namespace gai::tools
