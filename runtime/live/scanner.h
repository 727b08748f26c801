// Splits what a viewer has typed into names, numbers and marks. A game may have no compiler, so values and
// conditions are read without it.
#pragma once

#include <string>
#include <string_view>

namespace gai::live {

// Blanks before a piece are skipped. A method that does not find what it needs refuses.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool take(std::string_view mark);
  bool take_word(std::string_view word);
  void expect(std::string_view mark);
  void expect_end();

  // Dots are part of a name. It is empty if none comes next.
  std::string_view name();
  std::string_view peek_name() const { return Scanner(*this).name(); }
  double number();  // with its unit applied, as in `40ms` and `90deg`
  std::string quoted();

  [[noreturn]] void refuse_next(std::string_view wanted);

 private:
  void skip_blanks();

  std::string_view rest_;
};

}  // namespace gai::live
