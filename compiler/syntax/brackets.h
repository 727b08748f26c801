// Makes the brackets of a file pair up, so that nothing after this pass need doubt them.
#pragma once

#include "compiler/syntax/lexeme.h"

namespace gai::syntax {

/// Reports each bracket without a partner, and adds or drops a closer where the author most likely
/// meant to. Indentation is consulted only if the brackets do not add up.
Lexemes balance_brackets(const Lexemes& lexemes, const Input& input);

}  // namespace gai::syntax
