#include "compiler/check/data/tag_spellings.h"

#include <algorithm>

#include "compiler/data/text.h"
#include "compiler/syntax/parse.h"

namespace gai::check {
namespace {

std::string_view take_part(std::string_view& path) {
  const std::string_view part = path.substr(0, path.find('.'));
  path.remove_prefix(std::min(part.size() + 1, path.size()));
  return part;
}

std::string in_lower_case(std::string_view part) {
  std::string lower(part);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

}  // namespace

// The checker may not have come to a tag yet, so they are taken from the text.
TagSpellings::TagSpellings(const Context& cx) {
  for (const auto& [file, scope] : cx.files) {
    if (cx.sources.text(file).find('#') == std::string_view::npos) continue;
    for (const syntax::Token& token : syntax::tokenize(cx.sources, file)) {
      if (token.kind == syntax::TokenKind::Tag) add_from_script(cx.sources.text(token.span).substr(1));
    }
  }
}

void TagSpellings::add_from_script(std::string_view path) {
  for (size_t parent = 0; !path.empty();) {
    const std::string_view part = take_part(path);
    const auto [child, is_new] = exact_.try_emplace({parent, std::string(part)}, parts_.size());
    if (is_new) {
      parts_.emplace_back(part);
      folded_.emplace(Key{parent, data::folded(part)}, child->second);
    }
    parent = child->second;
  }
}

std::vector<std::string> TagSpellings::find(std::string_view path) const {
  std::string spelled;
  for (size_t parent = 0; !path.empty();) {
    const std::string_view part = take_part(path);
    const auto [alike, end] = folded_.equal_range({parent, data::folded(part)});
    if (const auto exact = exact_.find({parent, std::string(part)}); exact != exact_.end()) {
      parent = exact->second;
    } else if (alike == end) {
      return {spelled + in_lower_case(part) + (path.empty() ? "" : "." + in_lower_case(path))};
    } else if (std::next(alike) == end) {
      parent = alike->second;
    } else {
      return {spelled + parts_[alike->second], spelled + parts_[std::next(alike)->second]};
    }
    spelled.append(parts_[parent]).append(path.empty() ? "" : ".");
  }
  return {spelled};
}

}  // namespace gai::check
