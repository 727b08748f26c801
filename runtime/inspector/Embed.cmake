# Writes OUTPUT, a C++ source that holds the page in one piece: index.html with its style sheets and its
# modules inside it, split where the recording goes. Run with `cmake -P`. With LIVE it is the live
# inspector's page, which may also talk to its own server.

set(folder "${CMAKE_CURRENT_LIST_DIR}/page")

# Appends a module to `script`, after those that it imports. They all share one scope there.
function(gather_module name)
  list(FIND gathered "${name}" place)
  if(NOT place EQUAL -1)
    return()
  endif()
  list(APPEND gathered "${name}")
  file(READ "${folder}/${name}" text)
  string(REGEX MATCHALL "\nimport {[^}]*} from \"[^\"]*\"" imports "${text}")
  foreach(import IN LISTS imports)
    string(REGEX REPLACE ".*\"\\./(.*)\"" "\\1" imported "${import}")
    gather_module("${imported}")
  endforeach()
  string(REGEX REPLACE "\nimport {[^}]*} from [^\n]*" "" text "${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  # Games ship these bytes, so the comments and the indentation stay behind.
  string(REGEX REPLACE "/\\*\\*[^*]*(\\*[^/][^*]*)*\\*/" "" text "${text}")
  string(REGEX REPLACE "\n *//[^\n]*" "" text "\n${text}")
  string(REGEX REPLACE "\n[ \n]+" "\n" text "${text}")
  set(script "${script}${text}" PARENT_SCOPE)
  set(gathered "${gathered}" PARENT_SCOPE)
endfunction()

function(define_bytes function text)
  string(HEX "${text}" bytes)
  string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
  string(APPEND definitions
    "std::span<const uint8_t> ${function}() {\n  static constexpr uint8_t kBytes[] = {\n${bytes}};\n  return kBytes;\n}\n\n")
  set(definitions "${definitions}" PARENT_SCOPE)
endfunction()

gather_module(main.js)
file(READ "${folder}/index.html" page)
set(header runtime/trace/page.h)
set(namespace gai::runtime::trace)
if(LIVE)
  gather_module(live.js)
  string(REPLACE "default-src 'none';" "default-src 'none'; connect-src 'self';" page "${page}")
  string(REPLACE "</head>" "<link rel=\"stylesheet\" href=\"live.css\">\n</head>" page "${page}")
  set(header runtime/live/server.h)
  set(namespace gai::live)
endif()
while(page MATCHES "<link rel=\"stylesheet\" href=\"([^\"]*)\">")
  set(link "${CMAKE_MATCH_0}")
  file(READ "${folder}/${CMAKE_MATCH_1}" style)
  string(REGEX REPLACE "\n[ \n]+" "\n" style "${style}")
  string(REPLACE "${link}" "<style>\n${style}</style>" page "${page}")
endwhile()
string(REPLACE " src=\"main.js\">" ">\n${script}" page "${page}")

set(opening "<script id=\"recording\" type=\"application/octet-stream\">")
string(FIND "${page}" "${opening}" split)
string(LENGTH "${opening}" length)
math(EXPR split "${split} + ${length}")
string(SUBSTRING "${page}" 0 ${split} head)
string(SUBSTRING "${page}" ${split} -1 tail)
define_bytes(page_head "${head}")
define_bytes(page_tail "${tail}")

file(WRITE "${OUTPUT}" "// Generated from runtime/inspector/page.
#include \"${header}\"

namespace ${namespace} {

${definitions}}  // namespace ${namespace}
")
