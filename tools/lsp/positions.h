// Converts between the compiler's byte offsets and the protocol's lines and UTF-16 columns.
#pragma once

#include "compiler/source/sources.h"
#include "tools/lsp/protocol.h"

namespace gai::tools::lsp {

Range range_of(const source::Sources& sources, source::Span span);

// A position past the end of its line, or of the file, stands for that end.
uint32_t offset_of(const source::Sources& sources, source::FileId file, Position position);

}  // namespace gai::tools::lsp
