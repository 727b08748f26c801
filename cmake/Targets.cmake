# What all of GAI's targets share: the language level, warnings, and how sources are found.

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(GAI_GENERATED_DIR "${PROJECT_BINARY_DIR}/generated")
if(NOT DEFINED CMAKE_UNITY_BUILD_BATCH_SIZE)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
endif()

set(GAI_COMMON_HEADERS algorithm functional map memory memory_resource optional set span string unordered_map vector)

# What a C++ compiler links unasked and a C compiler does not, such as stdc++ and m.
set(GAI_CXX_LIBRARIES ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM GAI_CXX_LIBRARIES ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})

# Depends on every generated header, for tools that read the sources without building them.
add_custom_target(gai_generated_headers)

if(GAI_SANITIZERS)
  add_compile_options(-fsanitize=${GAI_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # The check of calls through pointers reads the bytes before a function, which JIT code may not have.
  add_compile_options($<$<CXX_COMPILER_ID:Clang,AppleClang>:-fno-sanitize=function,vptr>)
  add_link_options(-fsanitize=${GAI_SANITIZERS})
  if(GAI_SANITIZERS MATCHES address)
    add_compile_definitions(_GLIBCXX_ASSERTIONS) # An index past a vector's size may still be inside its block.
  elseif(GAI_SANITIZERS MATCHES thread)
    add_compile_definitions(GAI_THREAD_SANITIZER)
  endif()
endif()

if(GAI_RELATIVE_PATHS)
  add_compile_options("-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
endif()

# Without unity builds, parsing the same headers again takes about half of the time for each file. With them there
# are too few units for precompiled headers to pay, and those would keep ccache from sharing objects.
function(gai_precompile_headers target)
  if(NOT CMAKE_BUILD_TYPE STREQUAL "Dev" OR GAI_UNITY_BUILD)
    return()
  endif()
  foreach(header IN LISTS ARGN)
    target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
  endforeach()
  # So that ccache can cache what uses them.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
  if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES ccache)
    set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER
      env CCACHE_SLOPPINESS=pch_defines,time_macros ${CMAKE_CXX_COMPILER_LAUNCHER})
  endif()
endfunction()

function(gai_configure_target target)
  target_compile_features(${target} PRIVATE cxx_std_20) # A game may be in C99 or C++17.
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/runtime/include")
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GAI_UNITY_BUILD})
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /fp:precise /EHsc /bigobj /utf-8 $<$<BOOL:${GAI_WARNINGS_AS_ERRORS}>:/WX>)
    return()
  endif()
  target_compile_options(${target} PRIVATE
    # These come after a game's own flags, and undo those that would change results: a fused multiply-add alone
    # makes them depend on the CPU. As one group, none is dropped as a repeat of the game's.
    "SHELL:-fno-fast-math -ffp-contract=off"
    "$<$<COMPILE_LANGUAGE:CXX>:$<IF:$<BOOL:${EMSCRIPTEN}>,-fwasm-exceptions;-msimd128,-fexceptions>>"
    $<$<CONFIG:Release>:-O2> # -O3 only adds size and time to build.
    -Wall -Wextra
    -Wno-missing-field-initializers # Designated initialisers leave fields at their defaults on purpose.
    # g++ 12 raises the first two falsely in the standard library, and the third in any unity build.
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict;-Wno-maybe-uninitialized;-Wno-subobject-linkage>"
    $<$<BOOL:${GAI_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# Lets a project that has not enabled C++ link a library.
function(gai_make_linkable_from_c target)
  if(EMSCRIPTEN)
    target_link_options(${target} INTERFACE -fwasm-exceptions -sDEFAULT_TO_CXX)
    return()
  endif()
  foreach(library IN LISTS GAI_CXX_LIBRARIES)
    target_link_libraries(${target} INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
  endforeach()
endfunction()

# gai_add_library(<target> <folder> [EXCLUDE <file>...] [SOURCES <file>...])
# A static library of every .cpp file under the folder.
function(gai_add_library target folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "EXCLUDE;SOURCES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "${folder}/*.cpp")
  list(REMOVE_ITEM sources ${arg_EXCLUDE})
  add_library(${target} STATIC ${sources} ${arg_SOURCES})
  gai_configure_target(${target})
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-frtti>) # ANTLR and CLI11 need it.
  gai_precompile_headers(${target} ${GAI_COMMON_HEADERS})
  gai_make_linkable_from_c(${target})
endfunction()
