#include "compiler/data/text.h"

#include <algorithm>

#include "compiler/source/unicode.h"
#include "compiler/syntax/encoding.h"

namespace gai::data {
namespace {

constexpr std::string_view kSpaces[] = {" ", "\t", "\n", "\u00A0", "\u202F", "\u200B", "\uFEFF"};

bool is_plain_letter(char letter) { return letter > ' ' && letter <= '~'; }

size_t leading_space(std::string_view text) {
  if (text.empty() || is_plain_letter(text.front())) return 0;
  const auto* space =
      std::ranges::find_if(kSpaces, [&](std::string_view one) { return text.starts_with(one); });
  return space == std::end(kSpaces) ? 0 : space->size();
}

size_t trailing_space(std::string_view text) {
  if (text.empty() || is_plain_letter(text.back())) return 0;
  const auto* space =
      std::ranges::find_if(kSpaces, [&](std::string_view one) { return text.ends_with(one); });
  return space == std::end(kSpaces) ? 0 : space->size();
}

}  // namespace

bool is_text(const File& file) {
  if (file.text.starts_with("PK\x03\x04") || file.text.starts_with("\xD0\xCF\x11\xE0")) {
    file.report(diag::NotText, file.span(0, 0), "a spreadsheet's own format or an archive")
        .hint("save the sheet as CSV, in UTF-8");
    return false;
  }
  return syntax::check_encoding(file.id, file.text, file.diagnostics);
}

Text Text::part(std::string_view inner) const {
  inner = trimmed(inner);
  if (span.end - span.begin != text.size()) return {std::string(inner), span};
  const auto begin = span.begin + static_cast<uint32_t>(inner.data() - text.data());
  return {std::string(inner), {span.file, begin, begin + static_cast<uint32_t>(inner.size())}};
}

std::vector<Text> Text::split(char separator) const {
  std::vector<Text> parts;
  for (size_t begin = 0; begin <= text.size();) {
    const size_t end = std::min(text.find(separator, begin), text.size());
    parts.push_back(part(std::string_view(text).substr(begin, end - begin)));
    begin = end + 1;
  }
  return parts;
}

std::string_view trimmed(std::string_view text) {
  while (const size_t size = leading_space(text)) text.remove_prefix(size);
  while (const size_t size = trailing_space(text)) text.remove_suffix(size);
  return text;
}

std::string folded(std::string_view name) {
  std::string result;
  while (!name.empty()) {
    const size_t space = leading_space(name);
    const char letter = name.front();
    if (space == 0 && letter != '_' && letter != '-')
      result += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    name.remove_prefix(std::max<size_t>(space, 1));
  }
  return result;
}

std::string shown(std::string_view text) {
  constexpr size_t kLongest = 40;
  size_t size = 0;
  while (size < std::min(text.size(), kLongest) && text[size] != '\n')
    size += source::decode_utf8(text.substr(size)).size;
  return "`" + std::string(text.substr(0, size)) + (size < text.size() ? "...`" : "`");
}

void Names::add(const std::string& name, size_t index) {
  all_.push_back(name);
  exact_.try_emplace(name, index);
  std::vector<size_t>& alike = folded_[folded(name)];
  if (std::ranges::find(alike, index) == alike.end()) alike.push_back(index);
}

std::vector<size_t> Names::find(std::string_view written) const {
  if (const auto exact = exact_.find(written); exact != exact_.end()) return {exact->second};
  const auto alike = folded_.find(folded(written));
  return alike == folded_.end() || alike->first.empty() ? std::vector<size_t>() : alike->second;
}

bool is_misspelling(std::string_view written, std::string_view name) {
  const std::string wanted = folded(name);
  const std::string stem = folded(written.substr(0, written.find_first_of("([*?:%/")));
  return stem == wanted || source::nearest_name(stem, {&wanted, 1}).has_value();
}

}  // namespace gai::data
