// The one test of a file's encoding, for scripts and for data files.
#pragma once

#include "compiler/source/diagnostics.h"

namespace gai::syntax {

/// False unless the text is UTF-8. Reports the first sign of another encoding; the rest have the same cause.
bool check_encoding(source::FileId file, std::string_view text, source::Diagnostics& diagnostics);

}  // namespace gai::syntax
