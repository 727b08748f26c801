// Records vars, results and globals as tracks. A value is split into its leaves, so that every number in it
// can be plotted: a struct into its fields, and an optional into a flag and its value. What cannot be split
// is recorded as text.
#pragma once

#include "runtime/trace/blob_encoder.h"

namespace gai::runtime::trace {

enum class MemberRole : uint8_t { Var, Result, Global };

// Appends a member's name, role, site, type name and shape to `layout`. Returns how many tracks it takes.
size_t describe_member(Words& layout, BlobEncoder& encoder, const char* name, MemberRole role, Blob site,
                       const abi::Type& type);

// Sets a member's tracks, and returns the track that follows them.
Track* capture_member(Track* tracks, BlobEncoder& encoder, const abi::Type& type, const void* value);

// Records a 64-bit number as two tracks, the low half first.
Track* capture_wide(Track* tracks, Recording& recording, int64_t value);

// How many tracks a member of this type takes.
size_t count_tracks(const abi::Type& type);

}  // namespace gai::runtime::trace
