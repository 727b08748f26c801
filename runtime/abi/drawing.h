// What a script draws on the inspector's map.
#pragma once

#include "runtime/abi/values.h"

namespace gai::abi {

// A shape's values are a Struct of a point, a detail and a tag for its colour. The detail is a line's other
// end, a circle's radius, or a label's value of any type.
enum class Shape : uint32_t { Line, Circle, Label };

}  // namespace gai::abi
