# A game writes the inspector's page too, so the page is part of the runtime.
set(page_folder "${CMAKE_CURRENT_SOURCE_DIR}/inspector")
set(page_source "${GAI_GENERATED_DIR}/inspector_page.cpp")
file(GLOB page_files CONFIGURE_DEPENDS "${page_folder}/page/*")
add_custom_command(OUTPUT "${page_source}"
  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${page_source}" -P "${page_folder}/Embed.cmake"
  DEPENDS ${page_files} "${page_folder}/Embed.cmake"
  COMMENT "Embedding the inspector's page"
  VERBATIM)
add_custom_target(gai_inspector_page DEPENDS "${page_source}")
add_dependencies(gai_generated_headers gai_inspector_page)

set(checks "$<BUILD_INTERFACE:$<$<BOOL:${GAI_CHECKS}>:GAI_CHECKS>>")
set(parts "")

# gai_add_runtime_part(<name> <folder>...) compiles the folders' sources as one unit, within which g++ can inline.
function(gai_add_runtime_part name)
  set(target gai_runtime_${name})
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${ARGN})
  add_library(${target} OBJECT ${sources})
  gai_configure_target(${target})
  gai_precompile_headers(${target} ${GAI_COMMON_HEADERS})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${target} PRIVATE
    # Neither changes a value. Without errno, sqrt is one instruction rather than a call into libm; without traps,
    # loops that compare floats vectorise.
    "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-math-errno;-fno-trapping-math>"
    # Otherwise g++ inlines no function that a shared library might export, and vectorises next to nothing at -O2.
    "$<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition;-fvect-cost-model=dynamic>"
    # Tests step large worlds, so even the quickest builds optimise the runtime.
    $<$<CONFIG:Dev>:-O2> $<$<CONFIG:Sanitize>:-O1>
    # Unoptimised, a unit has more sections than COFF holds, and with -mbig-obj MinGW takes minutes to link it.
    $<$<BOOL:${MINGW}>:-O2>)
  target_compile_definitions(${target} PRIVATE "${checks}")
  set(parts ${parts} $<TARGET_OBJECTS:${target}> PARENT_SCOPE)
endfunction()

# A step goes through many small functions in all of these.
gai_add_runtime_part(step brain graph space values world)
target_compile_options(gai_runtime_step PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=early-inlining-insns=14>)
gai_add_runtime_part(planner planner)
gai_add_runtime_part(snapshot snapshot)
gai_add_runtime_part(api api)
gai_add_runtime_part(replay replay)
target_compile_definitions(gai_runtime_replay PRIVATE GAI_VERSION="${PROJECT_VERSION}")
# A shipped game seldom records, so this part is compiled for size. That would cost the others too much: at -Os a
# load takes 2.6 times as long, and gai_get 1.5 times.
gai_add_runtime_part(trace trace)
target_compile_options(gai_runtime_trace PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-Os>)

add_library(gai_runtime STATIC "${page_source}" ${parts})
add_library(gai::runtime ALIAS gai_runtime)
add_dependencies(gai_runtime gai_inspector_page)
gai_configure_target(gai_runtime)
gai_make_linkable_from_c(gai_runtime)
target_compile_definitions(gai_runtime PUBLIC "${checks}")
target_include_directories(gai_runtime PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")

# For loading built libraries.
target_link_libraries(gai_runtime PRIVATE ${CMAKE_DL_LIBS})

if(GAI_BUILD_COMPILER OR GAI_BUILD_LIVE)
  add_subdirectory(live)
endif()
