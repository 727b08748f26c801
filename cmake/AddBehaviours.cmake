# gai_add_behaviours(<name> SCRIPT <file> [STATIC | MODULE | HEADER_ONLY]
#                    [SYMBOL <symbol>] [TRIPLE <triple>] [CPU <cpu>] [RUNTIME <target>])
#
# Compiles a script ahead of time, and again whenever it, an import or a map changes. Linking <name> gives a
# game the header <name>.h and gai::runtime. This file is installed; docs/packaging.md describes the options.

cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

# The command must run on the machine that builds, which a cross build's own gai::gai does not.
function(gai_find_command result)
  if(NOT GAI_EXECUTABLE AND TARGET gai::gai AND NOT CMAKE_CROSSCOMPILING)
    set(${result} "$<TARGET_FILE:gai::gai>" PARENT_SCOPE)
    return()
  endif()
  find_program(GAI_EXECUTABLE gai DOC "The gai command that compiles behaviours" NO_CMAKE_FIND_ROOT_PATH)
  if(NOT GAI_EXECUTABLE)
    message(FATAL_ERROR "gai_add_behaviours needs the gai command. Put it on PATH, or set GAI_EXECUTABLE.")
  endif()
  set(${result} "${GAI_EXECUTABLE}" PARENT_SCOPE)
endfunction()

# The triple of the system that the game is built for, or nothing where that is this one.
function(gai_infer_triple result)
  if(EMSCRIPTEN)
    set(${result} wasm32-unknown-emscripten PARENT_SCOPE)
    return()
  endif()
  set(processor "${CMAKE_SYSTEM_PROCESSOR}")
  if(APPLE AND CMAKE_OSX_ARCHITECTURES)
    set(processor "${CMAKE_OSX_ARCHITECTURES}")
  elseif(NOT CMAKE_CROSSCOMPILING)
    set(${result} "" PARENT_SCOPE)
    return()
  endif()
  string(TOLOWER "${processor}" processor)
  string(REPLACE amd64 x86_64 processor "${processor}")
  string(REPLACE arm64 aarch64 processor "${processor}")
  set(system_Android linux-android)
  set(system_Darwin apple-macos${CMAKE_OSX_DEPLOYMENT_TARGET})
  set(system_iOS apple-ios${CMAKE_OSX_DEPLOYMENT_TARGET})
  if(CMAKE_OSX_SYSROOT MATCHES "[Ss]imulator")
    string(APPEND system_iOS -simulator)
  endif()
  set(system_Linux linux-gnu)
  set(system_Windows windows-msvc)
  if(MINGW)
    set(system_Windows windows-gnu)
  endif()
  if(NOT processor MATCHES "^(x86_64|aarch64)$" OR NOT system_${CMAKE_SYSTEM_NAME})
    message(FATAL_ERROR "gai_add_behaviours needs a TRIPLE for ${CMAKE_SYSTEM_NAME} on `${processor}`.")
  endif()
  set(${result} "${processor}-${system_${CMAKE_SYSTEM_NAME}}" PARENT_SCOPE)
endfunction()

function(gai_add_behaviours name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STATIC;MODULE;HEADER_ONLY" "SCRIPT;SYMBOL;TRIPLE;CPU;RUNTIME" "")
  if(NOT arg_SCRIPT OR arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES
     OR "${arg_STATIC}${arg_MODULE}${arg_HEADER_ONLY}" MATCHES "TRUE.*TRUE")
    message(FATAL_ERROR "usage: gai_add_behaviours(<name> SCRIPT <file> [STATIC | MODULE | HEADER_ONLY] "
                        "[SYMBOL <symbol>] [TRIPLE <triple>] [CPU <cpu>] [RUNTIME <target>])")
  endif()
  if(NOT arg_SYMBOL)
    string(MAKE_C_IDENTIFIER "${name}" arg_SYMBOL)
  endif()
  if(NOT arg_RUNTIME)
    set(arg_RUNTIME gai::runtime)
  endif()
  if(NOT arg_TRIPLE)
    gai_infer_triple(arg_TRIPLE)
  endif()
  gai_find_command(command)

  set(flags --symbol "${arg_SYMBOL}")
  if(arg_TRIPLE)
    list(APPEND flags --target "${arg_TRIPLE}")
  endif()
  if(arg_CPU)
    list(APPEND flags --cpu "${arg_CPU}")
  endif()
  if(arg_HEADER_ONLY)
    list(APPEND flags -O0) # The object is not used.
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}_behaviours")
  set(header "${folder}/include/${name}.h")
  file(MAKE_DIRECTORY "${folder}/include")
  if(arg_MODULE AND EMSCRIPTEN)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.wasm")
  elseif(arg_MODULE)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}${CMAKE_SHARED_LIBRARY_SUFFIX}")
  else()
    set(output "${folder}/${name}.o")
  endif()

  # Faults name the script as it is given, so a relative path keeps this machine's folders out of the game.
  get_filename_component(script "${arg_SCRIPT}" ABSOLUTE)
  get_filename_component(script_folder "${script}" DIRECTORY)
  get_filename_component(script_name "${script}" NAME)
  add_custom_command(
    OUTPUT "${output}"
    BYPRODUCTS "${header}"
    COMMAND "${command}" build "${script_name}" -o "${output}" ${flags}
            --header "${folder}/${name}.h" --depfile "${folder}/${name}.d" --depfile-syntax ninja
    # An edit that keeps the script's declarations recompiles none of the game.
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${folder}/${name}.h" "${header}"
    DEPENDS "${script}" "${command}"
    DEPFILE "${folder}/${name}.d"
    WORKING_DIRECTORY "${script_folder}"
    COMMENT "Building the behaviours of ${script_name}"
    VERBATIM)

  if(arg_MODULE OR arg_HEADER_ONLY)
    add_custom_target(${name}_build ALL DEPENDS "${output}")
    add_library(${name} INTERFACE)
    add_dependencies(${name} ${name}_build)
  else()
    add_library(${name} STATIC "${output}")
    # CMake cannot tell the language of an archive that has no sources, and either will do.
    if(CMAKE_C_COMPILER_LOADED)
      set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
    else()
      set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
    endif()
  endif()
  if(arg_MODULE)
    set_target_properties(${name} PROPERTIES GAI_LIBRARY "${output}")
  endif()
  target_include_directories(${name} INTERFACE "${folder}/include")
  target_link_libraries(${name} INTERFACE ${arg_RUNTIME})
endfunction()

cmake_policy(POP)
