// Formats values as text: as a script would write them, for people, and as JSON, for programs. Each function
// appends to `out`, and may throw std::bad_alloc.
#pragma once

#include <memory_resource>
#include <string>
#include <string_view>

#include "runtime/abi/values.h"
#include "runtime/values/names.h"

namespace gai::runtime {

// As a script would write it. A string is bare at the top level, and quoted inside another value.
void append_text(std::pmr::string& out, const abi::Type& type, const void* value, const Names& names);
// Like `append_text`, but a string is always quoted.
void append_source(std::pmr::string& out, const abi::Type& type, const void* value, const Names& names);
// Like `append_source`, for a value of unknown weight (see weight.h). One that is too large gives a short
// note.
void append_brief_source(std::pmr::string& out, const abi::Type& type, const void* value, const Names& names);
// A named cell by its name, another as `Guard#12`, and one that is gone as `<gone>`.
void append_cell(std::pmr::string& out, const CellIdentity& cell);

// Points and arrows are arrays, instants seconds, and enum cases, tags and cells strings. A map is an object
// whose keys are the text of its own. `none`, a cell that is gone and a float that is not finite are null.
void append_json(std::pmr::string& out, const abi::Type& type, const void* value, const Names& names);
void append_json_string(std::pmr::string& out, std::string_view text);

}  // namespace gai::runtime
