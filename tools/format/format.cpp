#include "tools/format/format.h"

#include <stdexcept>

#include "tools/format/layout.h"

namespace gai::tools::format {

std::optional<std::string> format_script(const source::Sources& sources, source::FileId file,
                                         source::Diagnostics& diagnostics) {
  syntax::parse_file(sources, file, diagnostics);
  if (diagnostics.has_errors()) return std::nullopt;

  Pieces pieces = read_pieces(sources, file);
  decide_line_breaks(pieces);
  std::string text = print_pieces(pieces, indent_levels(pieces));
  if (text == sources.text(file)) return text;

  const std::string refusal = "`" + sources.path(file) + "` is left as it is: formatting would ";
  if (text.size() > source::kMaxSourceBytes) throw std::runtime_error(refusal + "make it too large");
  source::Sources result;
  if (!mean_the_same(pieces, read_pieces(result, result.add("", text)))) {
    throw std::logic_error(refusal + "change its meaning, which is a bug in the formatter");
  }
  return text;
}

}  // namespace gai::tools::format
