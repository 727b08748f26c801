// Vars, results and globals as tracks. A value is split into its leaves, so that every number in it can be
// plotted: a struct into its fields, an optional into a flag and its value. What remains is kept as text.
#pragma once

#include "runtime/trace/scribe.h"

namespace gai::runtime::trace {

enum class MemberRole : uint8_t { Var, Result, Global };

// Appends its name, its role, its site, its type's name and its shape. Gives how many tracks it takes.
size_t describe_member(Words& layout, Scribe& scribe, const char* name, MemberRole role, Blob site,
                       const abi::Type& type);

// Gives the track after its last.
Track* capture_member(Track* tracks, Scribe& scribe, const abi::Type& type, const void* value);

// As two tracks, the low half first.
Track* capture_wide(Track* tracks, Recording& recording, int64_t value);

}  // namespace gai::runtime::trace
