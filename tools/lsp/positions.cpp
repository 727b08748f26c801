#include "tools/lsp/positions.h"

#include "compiler/source/unicode.h"

namespace gai::tools::lsp {
namespace {

uint32_t utf16_units(const source::Character& character) { return character.code > 0xFFFF ? 2 : 1; }

Position position_of(const source::Sources& sources, source::FileId file, uint32_t offset) {
  const uint32_t line = sources.position({file, offset, offset}).line;
  Position position{line - 1, 0};
  for (std::string_view before = sources.text({file, sources.line(file, line).begin, offset});
       !before.empty();) {
    const source::Character character = source::decode_utf8(before);
    position.character += utf16_units(character);
    before.remove_prefix(character.size);
  }
  return position;
}

}  // namespace

Range range_of(const source::Sources& sources, source::Span span) {
  return {position_of(sources, span.file, span.begin), position_of(sources, span.file, span.end)};
}

uint32_t offset_of(const source::Sources& sources, source::FileId file, Position position) {
  source::Span rest = sources.line(file, position.line + 1);
  for (uint32_t units = 0; rest.begin < rest.end;) {
    const source::Character character = source::decode_utf8(sources.text(rest));
    units += utf16_units(character);
    if (units > position.character) break;
    rest.begin += static_cast<uint32_t>(character.size);
  }
  return rest.begin;
}

}  // namespace gai::tools::lsp
