#include "runtime/live/scanner.h"

#include <algorithm>
#include <array>
#include <locale>
#include <numbers>
#include <sstream>

#include "runtime/api/errors.h"

namespace gai::live {
namespace {

struct Unit {
  std::string_view name;
  double factor;
};
constexpr std::array<Unit, 3> kUnits{{{"ms", 0.001}, {"s", 1}, {"deg", std::numbers::pi / 180}}};

bool is_name_start(char letter) {
  const int lower = letter | 0x20;
  return (lower >= 'a' && lower <= 'z') || letter == '_' || (letter & 0x80) != 0;
}

}  // namespace

void Scanner::skip_blanks() {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
}

bool Scanner::take(std::string_view mark) {
  skip_blanks();
  if (!rest_.starts_with(mark)) return false;
  rest_.remove_prefix(mark.size());
  return true;
}

bool Scanner::take_word(std::string_view word) { return peek_name() == word && take(word); }

void Scanner::expect(std::string_view mark) {
  if (!take(mark)) refuse_next("`" + std::string(mark) + "`");
}

void Scanner::expect_end() {
  skip_blanks();
  if (!rest_.empty()) refuse_next("the end");
}

std::string_view Scanner::name() {
  skip_blanks();
  if (rest_.empty() || !is_name_start(rest_.front())) return {};
  const auto end = std::ranges::find_if_not(rest_, [](char letter) {
    return is_name_start(letter) || letter == '.' || (letter >= '0' && letter <= '9');
  });
  const std::string_view found = rest_.substr(0, static_cast<size_t>(end - rest_.begin()));
  rest_.remove_prefix(found.size());
  return found;
}

double Scanner::number() {
  skip_blanks();
  const std::string_view digits = rest_.substr(0, rest_.find_first_not_of("0123456789.eE+-"));
  std::istringstream stream{std::string(digits)};
  stream.imbue(std::locale::classic());
  double value = 0;
  if (!(stream >> value) || !stream.eof()) refuse_next("a number");
  rest_.remove_prefix(digits.size());
  for (const Unit& unit : kUnits) {
    if (take(unit.name)) return value * unit.factor;
  }
  return value;
}

std::string Scanner::quoted() {
  if (!take("\"")) refuse_next("a string in quotes");
  std::string text;
  for (; !rest_.empty() && rest_.front() != '"'; rest_.remove_prefix(1)) {
    const bool is_escape = rest_.front() == '\\' && rest_.size() > 1;
    if (is_escape && std::string_view(R"("\nt)").find(rest_[1]) == std::string_view::npos)
      refuse_next(R"(one of the escapes `\"`, `\\`, `\n` and `\t`)");
    if (is_escape) rest_.remove_prefix(1);
    const char letter = rest_.front();
    text += is_escape && letter == 'n' ? '\n' : is_escape && letter == 't' ? '\t' : letter;
  }
  expect("\"");
  return text;
}

void Scanner::refuse_next(std::string_view wanted) {
  skip_blanks();
  const std::string what(wanted);
  if (rest_.empty()) api::refuse(GAI_ERROR_ARGUMENT, "expected %s, but the text ends", what.c_str());
  api::refuse(GAI_ERROR_ARGUMENT, "expected %s at `%.40s`", what.c_str(), std::string(rest_).c_str());
}

}  // namespace gai::live
