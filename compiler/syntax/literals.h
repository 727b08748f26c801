// The values of number and string tokens.
#pragma once

#include <string>
#include <string_view>

#include "compiler/source/diagnostics.h"
#include "compiler/syntax/ast_code.h"

namespace gai::syntax {

/// An int, a float or an error. With `negated`, an int comes out negative; a float does not.
ast::Expr read_number(std::string_view spelling, bool negated, source::Span span,
                      source::Diagnostics& diagnostics);

/// `spelling` includes the quotes.
std::string read_string(std::string_view spelling, source::Span span, source::Diagnostics& diagnostics);

}  // namespace gai::syntax
