// Bounds on what a script may ask of the compiler, set far above real use.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gai::check {

inline constexpr size_t kMaxImportDepth = 64;
inline constexpr size_t kMaxImportedFiles = 4096;
// The total size of all imports as UTF-8, and of all imports, maps and data files as they are stored.
inline constexpr size_t kMaxImportedBytes = size_t{8} << 20;
inline constexpr size_t kMaxLoadedBytes = size_t{64} << 20;
// The parts of one type: `[string: int?]` has four.
inline constexpr size_t kMaxTypeParts = 32;
inline constexpr size_t kMaxStructScalars = 1024;
inline constexpr size_t kMaxStructDepth = 64;
inline constexpr size_t kMaxParameters = 256;
inline constexpr size_t kMaxBehaviours = 256;
inline constexpr size_t kMaxExtensions = 1024;  // of one type
// The nodes and the pieces of code in a program, once behaviours are copied for the types with overrides.
inline constexpr size_t kMaxCopiedCode = 2'000'000;
// The patterns of a `match`, together with those of the matches around it.
inline constexpr size_t kMaxMatchPatterns = 2000;
inline constexpr size_t kMaxConditions = 32;  // of one `if`
// The expressions that are open at once while one declaration waits for the type of the next.
inline constexpr size_t kMaxInferenceDepth = 20'000;
// The nodes of a default value with the defaults that it uses written out, as each use will have them.
inline constexpr size_t kMaxDefaultSize = 10'000;
// Node numbers stay below this, which also bounds the area of a grid or a map.
inline constexpr int32_t kMaxNodes = 1 << 22;

}  // namespace gai::check
