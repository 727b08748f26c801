#include "compiler/data/numbers.h"

#include <algorithm>

#include "compiler/data/text.h"

namespace gai::data {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr size_t kNowhere = std::string_view::npos;

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool starts_with_digit(std::string_view text) { return text.find_first_of(kDigits) == 0; }

// A number taken apart. In `body`, a space stands for each mark that can only group thousands.
struct Spelling {
  bool is_negative = false;
  std::string body;
  std::string exponent;
  std::string unit;

  explicit Spelling(std::string_view text) {
    is_negative = take(text, "-") || take(text, "\u2212");
    if (!is_negative) take(text, "+");
    while (take_part_of_body(text)) {
    }
    const size_t sign = text.size() > 1 && (text[1] == '+' || text[1] == '-') ? 1 : 0;
    if (text.find_first_of("eE") == 0 && starts_with_digit(text.substr(1 + sign))) {
      exponent = text.substr(0, text.find_first_not_of(kDigits, 1 + sign));
      text.remove_prefix(exponent.size());
    }
    unit = trimmed(text);
  }

  bool take_part_of_body(std::string_view& text) {
    if (text.find_first_of("0123456789.,") == 0) {
      body += text.front();
      text.remove_prefix(1);
      return true;
    }
    if (body.empty()) return false;
    if (take(text, "_")) return true;
    for (const std::string_view mark : {" ", "'", "\u00A0", "\u202F", "\u2009", "\u2019"}) {
      if (!text.starts_with(mark) || !starts_with_digit(text.substr(mark.size()))) continue;
      body += ' ';
      return take(text, mark);
    }
    return false;
  }

  // The digits as a script has them, if the number is well formed with this decimal mark.
  std::optional<std::string> read_with(char decimal) const {
    const size_t mark = std::min(body.find(decimal), body.size());
    const std::string fraction = body.substr(std::min(mark + 1, body.size()));
    const std::optional<std::string> whole = ungrouped(body.substr(0, mark));
    if (!whole || fraction.find_first_not_of(kDigits) != kNowhere || (whole->empty() && fraction.empty()))
      return std::nullopt;
    return (whole->empty() ? "0" : *whole) + (fraction.empty() ? "" : "." + fraction) + exponent;
  }

  std::optional<std::string> ungrouped(std::string whole) const {
    const size_t first = whole.find_first_not_of(kDigits);
    if (first == kNowhere) return whole;
    if (first == 0 || first > 3 || whole[0] == '0' || (whole.size() - first) % 4 != 0 || !exponent.empty())
      return std::nullopt;
    const char mark = whole[first];
    for (size_t at = first; at < whole.size(); ++at) {
      const bool is_mark_due = (at - first) % 4 == 0;
      if (is_mark_due ? whole[at] != mark : kDigits.find(whole[at]) == kNowhere) return std::nullopt;
    }
    std::erase(whole, mark);
    return whole;
  }
};

enum class Meaning : uint8_t { Fraction, Thousands, Unclear };

// Of the one mark in a number such as `1.234`.
Meaning meaning_of(char mark, const Spelling& number, const Notation& notation, bool is_whole) {
  const bool is_point = mark == '.';
  // A spreadsheet keeps `1.250s` as text, so a person has typed it as in a script.
  if (is_point && !number.unit.empty() && number.unit != "%") return Meaning::Fraction;
  const bool is_shown = is_point ? notation.has_decimal_point : notation.has_decimal_comma;
  const bool is_other_shown = is_point ? notation.has_decimal_comma : notation.has_decimal_point;
  if (!is_other_shown) {
    // Spreadsheets save with semicolons where the comma is the decimal mark. Tabs are the same everywhere.
    const bool is_usual = notation.separator == (is_point ? ',' : ';');
    const bool looks_grouped = !is_point && number.body.ends_with('0') && notation.is_unpadded;
    return is_shown || (is_usual && !is_whole && !looks_grouped) ? Meaning::Fraction : Meaning::Unclear;
  }
  // A fraction may have been typed by hand in the other notation, but not for an int, nor with quotes.
  return !is_shown && (is_whole || mark == notation.separator) ? Meaning::Thousands : Meaning::Unclear;
}

}  // namespace

void Notation::learn_from(std::string_view number) {
  const Spelling spelling(number);
  if (!spelling.unit.empty() && spelling.unit != "%") return;
  const bool fits_point = spelling.read_with('.').has_value();
  const bool fits_comma = spelling.read_with(',').has_value();
  has_decimal_point |= fits_point && !fits_comma;
  has_decimal_comma |= fits_comma && !fits_point;
}

std::optional<Number> read_number(std::string_view text, const Notation& notation, bool is_whole) {
  const Spelling spelling(text);
  const std::optional<std::string> by_point = spelling.read_with('.');
  const std::optional<std::string> by_comma = spelling.read_with(',');
  if (!by_point && !by_comma) return std::nullopt;
  Number number{spelling.is_negative, by_point ? *by_point : *by_comma, spelling.unit, ""};
  if (!by_point || !by_comma || by_point == by_comma) return number;

  const char mark = spelling.body[spelling.body.find_first_of(".,")];
  const std::string& fraction = mark == '.' ? *by_point : *by_comma;
  const std::string& thousands = mark == '.' ? *by_comma : *by_point;
  const Meaning meaning = meaning_of(mark, spelling, notation, is_whole);
  number.digits = meaning == Meaning::Thousands ? thousands : fraction;
  if (meaning == Meaning::Unclear) number.other_digits = thousands;
  return number;
}

}  // namespace gai::data
