# Writes OUTPUT, a C++ source that holds the text of each file in MODULES. Run with `cmake -P`.

set(names "")
set(lookups "")
foreach(module IN LISTS MODULES)
  get_filename_component(name "${module}" NAME_WE)
  file(READ "${module}" text)
  string(APPEND names "\"${name}\", ")
  string(APPEND lookups "  if (name == \"${name}\") return R\"gai_module(${text})gai_module\";\n")
endforeach()

file(WRITE "${OUTPUT}" "// Generated from stdlib/*.gai.
#include \"compiler/check/standard_library.h\"

namespace gai::check {

std::optional<std::string_view> standard_module([[maybe_unused]] std::string_view name) {
${lookups}  return std::nullopt;
}

std::vector<std::string_view> standard_module_names() { return {${names}}; }

}  // namespace gai::check
")
