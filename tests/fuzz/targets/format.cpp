// The formatter changes only white space, and leaves its own output as it is.
#include "tools/format/format.h"

#include "compiler/driver/deep_stack.h"
#include "tests/fuzz/scripts.h"

namespace gai::fuzz {
namespace {

std::optional<std::string> formatted(std::string_view bytes) {
  source::Sources sources;
  source::Diagnostics diagnostics;
  return tools::format::format_script(sources, sources.add("main.gai", bytes), diagnostics);
}

std::string without_blanks(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\n'; });
  return text;
}

// The formatter itself throws if the tokens or the comments differ; this does not rely on its lexer.
void check_formatting(std::string_view input) {
  const std::optional<std::string> once = formatted(input);
  if (!once) return;
  require(without_blanks(*once) == without_blanks(source::normalize_text(input)), "only blanks change",
          *once);
  const std::optional<std::string> twice = formatted(*once);
  require(twice == once, "formatting again changes nothing", *once + "----\n" + twice.value_or("an error"));
  require(source::normalize_text(tools::format::encode_like(input, *once)) == *once,
          "the encoding loses nothing");
}

void format_on_deep_stack(std::string_view input) {
  driver::on_deep_stack([input] { check_formatting(input); });
}

void mutate_layout(std::string& script, Random& random) {
  constexpr const char* kFillers[] = {"",   " ",       "\n",        "\n\n",         "\t",
                                      "; ", " // a\n", " /* a */ ", "/* a\n  b */", ",\n"};
  const size_t place = script.find_first_of(" \n(){}[].,", random() % script.size());
  if (place == std::string::npos || random() % 3 == 0) return mutate_script(script, random);
  const bool is_blank = script[place] == ' ' || script[place] == '\n';
  const size_t at = is_blank ? place : place + (random() % 2);
  script.replace(at, is_blank ? 1 : 0, kFillers[random() % std::size(kFillers)]);
}

}  // namespace

const Fuzzer kFormatFuzzer{"format", format_on_deep_stack, script_seeds, mutate_layout};

}  // namespace gai::fuzz
