// Reads numbers as spreadsheets write them: with a decimal point or a decimal comma, and perhaps with the
// thousands marked. Most spellings have one meaning. `1.234` and `1,234` have two, and the rest of the file
// decides between them, or else they are refused.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gai::data {

// What a file has shown of the way that it writes numbers.
struct Notation {
  char separator = ',';  // of its cells
  bool has_decimal_point = false;
  bool has_decimal_comma = false;
  // The column that is being read has a number such as `300`, and so does not pad fractions to three digits.
  bool is_unpadded = false;

  void learn_from(std::string_view number);
};

struct Number {
  bool is_negative = false;
  std::string digits;        // as in a script, with any fraction and exponent
  std::string unit;          // whatever follows them, such as `ms` or `%`
  std::string other_digits;  // the second meaning of an ambiguous number; else empty
};

// `is_whole` says that an int is wanted. Nothing if the text is no number.
std::optional<Number> read_number(std::string_view text, const Notation& notation, bool is_whole);

}  // namespace gai::data
