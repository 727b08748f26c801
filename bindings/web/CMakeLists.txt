# The npm package, as the folder `npm` of the build: the runtime as WebAssembly, and the JavaScript around it.
include("${PROJECT_SOURCE_DIR}/cmake/Exports.cmake")
find_package(Python3 REQUIRED)

# Besides the API: what the wrapper allocates with, and all that a script's module may import.
gai_list_api(exports runtime)
list(APPEND exports malloc free __stack_pointer memcpy memmove memset memcmp fmodf round roundf)
list(TRANSFORM exports PREPEND _)
list(JOIN exports "," exports)

set(package "${PROJECT_BINARY_DIR}/npm")
file(CONFIGURE OUTPUT "${GAI_GENERATED_DIR}/no_code.cpp" CONTENT "\n")
add_executable(gai_web "${GAI_GENERATED_DIR}/no_code.cpp")
set_target_properties(gai_web PROPERTIES OUTPUT_NAME runtime SUFFIX .js RUNTIME_OUTPUT_DIRECTORY "${package}/src")
target_link_libraries(gai_web PRIVATE gai_runtime)
# -O3 would shorten the names of the exports, by which a script's module finds them.
target_link_options(gai_web PRIVATE -O2 --no-entry -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker,node -sFILESYSTEM=0
  -sALLOW_MEMORY_GROWTH -sALLOW_TABLE_GROWTH -sSTACK_SIZE=1MB -sDYNAMIC_EXECUTION=0 "-sEXPORTED_FUNCTIONS=${exports}"
  -sEXPORTED_RUNTIME_METHODS=addFunction,wasmExports)

file(GLOB sources CONFIGURE_DEPENDS src/*.js)
file(GLOB headers "${PROJECT_SOURCE_DIR}/runtime/include/gai/*.h")
configure_file(package.json.in "${package}/package.json" @ONLY)
configure_file("${PROJECT_SOURCE_DIR}/LICENSE" "${package}/LICENSE" COPYONLY)
configure_file("${PROJECT_SOURCE_DIR}/docs/web.md" "${package}/README.md" COPYONLY)
add_custom_command(OUTPUT "${package}/src/layouts.js"
  COMMAND "${CMAKE_COMMAND}" -E copy ${sources} "${package}/src"
  COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/bindings/write_imports.py" web "${package}/src/layouts.js"
  DEPENDS ${sources} ${headers} "${PROJECT_SOURCE_DIR}/bindings/write_imports.py"
  VERBATIM)
add_custom_target(gai_npm ALL DEPENDS "${package}/src/layouts.js")
add_dependencies(gai_npm gai_web)
