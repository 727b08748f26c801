# Finds ANTLR's tool and C++ runtime, and generates the lexer and parser with them.

set(antlr_prefix "${PROJECT_SOURCE_DIR}/.cache/antlr") # scripts/setup fills it where the system's pair is unusable.
find_program(ANTLR_TOOL NAMES antlr4 antlr NAMES_PER_DIR HINTS "${antlr_prefix}/bin")
find_path(ANTLR_INCLUDE_DIR antlr4-runtime.h HINTS "${antlr_prefix}/include" PATH_SUFFIXES antlr4-runtime)
get_filename_component(antlr_home "${ANTLR_TOOL}/../.." ABSOLUTE)
# A distribution's static library is not position-independent, so no plug-in could link gai::jit with it. conda's
# is, and spares the need for its prefix at run time.
set(antlr_names antlr4-runtime antlr4-runtime-static)
if(EXISTS "${antlr_home}/conda-meta")
  list(PREPEND antlr_names libantlr4-runtime.a antlr4-runtime-static)
endif()
find_library(ANTLR_RUNTIME NAMES ${antlr_names} NAMES_PER_DIR HINTS "${antlr_prefix}/lib")

function(gai_reject_antlr reason)
  foreach(found ANTLR_TOOL ANTLR_INCLUDE_DIR ANTLR_RUNTIME)
    unset(${found} CACHE) # The next attempt searches anew.
  endforeach()
  message(FATAL_ERROR "${reason} To get a matching tool and runtime from conda-forge, run\n"
          "  micromamba create -p PREFIX -c conda-forge antlr=4.13.1 antlr-cpp-runtime=4.13.1\n"
          "and configure with -DCMAKE_PREFIX_PATH=PREFIX.")
endfunction()

if(NOT ANTLR_TOOL OR NOT ANTLR_INCLUDE_DIR OR NOT ANTLR_RUNTIME)
  gai_reject_antlr("GAI needs ANTLR 4's tool and C++ runtime, which scripts/setup installs on Debian and Ubuntu.")
endif()

set(antlr_command "${ANTLR_TOOL}")
if(EXISTS "${antlr_home}/conda-meta")
  # conda's ANTLR brings the Java that its tool needs.
  set(antlr_command "${CMAKE_COMMAND}" -E env "PATH=${antlr_home}/bin:$ENV{PATH}" "${ANTLR_TOOL}")
  # It also brings a libedit and half a GoogleTest, which must not hide the system's.
  list(REMOVE_ITEM CMAKE_PREFIX_PATH "${antlr_home}" "${antlr_home}/")
  list(APPEND CMAKE_SYSTEM_PREFIX_PATH "${antlr_home}")
endif()

execute_process(COMMAND ${antlr_command} OUTPUT_VARIABLE antlr_banner ERROR_VARIABLE antlr_banner)
if(NOT antlr_banner MATCHES "Version 4\\.([0-9]+)")
  gai_reject_antlr("${ANTLR_TOOL} does not run as ANTLR 4: ${antlr_banner}")
endif()
set(antlr_tool_minor ${CMAKE_MATCH_1})

# Before 4.10, versions mix freely and the runtime's headers do not state theirs.
if(EXISTS "${ANTLR_INCLUDE_DIR}/Version.h")
  file(STRINGS "${ANTLR_INCLUDE_DIR}/Version.h" antlr_runtime_minor REGEX "define ANTLRCPP_VERSION_MINOR ")
  string(REGEX MATCH "[0-9]+" antlr_runtime_minor "${antlr_runtime_minor}")
  if(NOT antlr_tool_minor EQUAL antlr_runtime_minor)
    gai_reject_antlr("ANTLR's tool is 4.${antlr_tool_minor} but its C++ runtime is 4.${antlr_runtime_minor}.")
  endif()
elseif(antlr_tool_minor GREATER_EQUAL 10)
  gai_reject_antlr("ANTLR's tool is 4.${antlr_tool_minor} but its C++ runtime is older than 4.10.")
endif()

function(gai_add_grammar target)
  set(folder "${GAI_GENERATED_DIR}/grammar")
  set(sources "${folder}/GaiLexer.cpp" "${folder}/GaiParser.cpp")
  add_custom_command(
    OUTPUT ${sources} "${folder}/GaiLexer.h" "${folder}/GaiParser.h"
    COMMAND ${antlr_command} -Dlanguage=Cpp -encoding UTF-8 -no-listener -no-visitor -package gai_grammar
            -o "${folder}" -lib "${folder}" GaiLexer.g4 GaiParser.g4
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/grammar"
    DEPENDS "${PROJECT_SOURCE_DIR}/grammar/GaiLexer.g4" "${PROJECT_SOURCE_DIR}/grammar/GaiParser.g4"
    COMMENT "Generating the lexer and parser"
    VERBATIM)
  add_custom_target(${target}_sources DEPENDS ${sources})
  add_dependencies(gai_generated_headers ${target}_sources)

  add_library(${target} STATIC ${sources})
  add_dependencies(${target} ${target}_sources)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Older tools write u8"" literals where the runtime takes char.
  target_compile_options(${target} PRIVATE -O2 -w -fno-char8_t -fexceptions -frtti)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_include_directories(${target} SYSTEM PUBLIC
    "$<BUILD_INTERFACE:${GAI_GENERATED_DIR};${folder};${ANTLR_INCLUDE_DIR}>")
  target_link_libraries(${target} PUBLIC
    "$<BUILD_INTERFACE:${ANTLR_RUNTIME}>" $<INSTALL_INTERFACE:gai::system_antlr> Threads::Threads)
  gai_make_linkable_from_c(${target})
endfunction()
