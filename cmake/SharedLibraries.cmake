# gai::runtime_shared and gai::jit_shared: the static libraries again, as shared ones that export the C API and
# nothing else. The second holds the runtime too, as the compiler uses more of it than that API.

include("${CMAKE_CURRENT_LIST_DIR}/Exports.cmake")

# Naming the exports also makes the linker take their code from the static libraries.
function(gai_export_only target)
  set(list_file "${GAI_GENERATED_DIR}/${target}.def")
  if(WIN32)
    list(JOIN ARGN "\n  " names)
    set(text "EXPORTS\n  ${names}")
    target_sources(${target} PRIVATE "${list_file}")
  elseif(APPLE)
    list(JOIN ARGN "\n_" names)
    set(text "_${names}")
    target_link_options(${target} PRIVATE "LINKER:-exported_symbols_list,${list_file}")
  else()
    list(JOIN ARGN "; " names)
    set(text "{ global: ${names}; local: *; };")
    list(JOIN ARGN ",-u," wanted)
    # The library's calls of its own API stay inside it, even if the game has another copy of the runtime.
    target_link_options(${target} PRIVATE
      "LINKER:--version-script=${list_file},-Bsymbolic-functions,--no-undefined,-u,${wanted}")
  endif()
  file(CONFIGURE OUTPUT "${list_file}" CONTENT "${text}\n" @ONLY)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${list_file}")
endfunction()

# gai_add_shared_library(<name>) makes gai::<name>_shared of gai::<name>.
function(gai_add_shared_library name)
  set(target gai_${name}_shared)
  set(no_code "${GAI_GENERATED_DIR}/no_code.cpp") # CMake wants a source for each library.
  file(CONFIGURE OUTPUT "${no_code}" CONTENT "\n")
  add_library(${target} SHARED "${no_code}")
  add_library(gai::${name}_shared ALIAS ${target})
  target_link_libraries(${target} PRIVATE gai_${name})
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/include>")
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}_shared SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    INSTALL_RPATH_USE_LINK_PATH ON)
  if(NOT GAI_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  if(MINGW)
    set_target_properties(${target} PROPERTIES PREFIX "")
    target_link_options(${target} PRIVATE -static) # A game then needs none of MinGW's own DLLs.
  endif()
  gai_list_api(names ${name})
  gai_export_only(${target} ${names})
endfunction()

gai_add_shared_library(runtime)
if(GAI_BUILD_COMPILER)
  gai_add_shared_library(jit)
endif()
# It works on the worlds of either of the others, with a private copy of the runtime's code.
if(TARGET gai_live)
  gai_add_shared_library(live)
endif()
