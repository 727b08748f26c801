# Finds ANTLR's tool and C++ runtime, and generates the lexer and parser with them.

find_program(ANTLR_TOOL NAMES antlr4 antlr)
find_path(ANTLR_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime)
# The static library comes first, so that an ANTLR from a private prefix is not needed at run time.
find_library(ANTLR_LIBRARY NAMES libantlr4-runtime.a antlr4-runtime-static antlr4-runtime NAMES_PER_DIR)

set(antlr_advice "Install a matching pair, for example with
  micromamba create -p PREFIX -c conda-forge antlr=4.13.1 antlr-cpp-runtime=4.13.1
and configure a fresh build folder with -DANTLR_ROOT=PREFIX or -DCMAKE_PREFIX_PATH=PREFIX.")

if(NOT ANTLR_TOOL OR NOT ANTLR_INCLUDE_DIR OR NOT ANTLR_LIBRARY)
  message(FATAL_ERROR "GAI needs ANTLR 4's tool and C++ runtime, which scripts/setup installs. ${antlr_advice}")
endif()

function(gai_add_grammar target)
  set(folder "${GAI_GENERATED_DIR}/grammar")
  set(sources "${folder}/GaiLexer.cpp" "${folder}/GaiParser.cpp")
  add_custom_command(
    OUTPUT ${sources} "${folder}/GaiLexer.h" "${folder}/GaiParser.h"
    COMMAND "${ANTLR_TOOL}" -Dlanguage=Cpp -encoding UTF-8 -no-listener -no-visitor -package gai_grammar
            -o "${folder}" -lib "${folder}" GaiLexer.g4 GaiParser.g4
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/grammar"
    DEPENDS "${PROJECT_SOURCE_DIR}/grammar/GaiLexer.g4" "${PROJECT_SOURCE_DIR}/grammar/GaiParser.g4"
    COMMENT "Generating the lexer and parser"
    VERBATIM)
  add_library(${target} STATIC ${sources})
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Older tools write u8"" literals where the runtime takes char.
  target_compile_options(${target} PRIVATE -O2 -w -fno-char8_t)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_include_directories(${target} SYSTEM PUBLIC "${GAI_GENERATED_DIR}" "${folder}" "${ANTLR_INCLUDE_DIR}")
  target_link_libraries(${target} PUBLIC "${ANTLR_LIBRARY}" Threads::Threads)
endfunction()
