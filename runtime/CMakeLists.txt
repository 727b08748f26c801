# A game writes the inspector's page too, so the page is part of the runtime.
set(page_folder "${PROJECT_SOURCE_DIR}/tools/inspector")
set(page_source "${GAI_GENERATED_DIR}/inspector_page.cpp")
file(GLOB page_files CONFIGURE_DEPENDS "${page_folder}/page/*")
add_custom_command(OUTPUT "${page_source}"
  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${page_source}" -P "${page_folder}/Embed.cmake"
  DEPENDS ${page_files} "${page_folder}/Embed.cmake"
  COMMENT "Embedding the inspector's page"
  VERBATIM)
add_custom_target(gai_inspector_page DEPENDS "${page_source}")
add_dependencies(gai_generated_headers gai_inspector_page)

# What a shipped game runs seldom or never is compiled for size, which keeps the runtime under a megabyte.
file(GLOB cold_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" trace/*.cpp brain/explanation*.cpp)
list(APPEND cold_sources
  api/catalogue.cpp api/errors.cpp api/files.cpp api/library.cpp api/module.cpp api/reload.cpp api/saves.cpp
  api/trace.cpp api/types.cpp brain/log.cpp snapshot/conversion.cpp snapshot/graph_loan.cpp snapshot/matching.cpp
  snapshot/migration.cpp snapshot/plan.cpp snapshot/saved_schema.cpp snapshot/saved_types.cpp world/loading.cpp)
add_library(gai_runtime_cold OBJECT ${cold_sources} "${page_source}")
gai_configure_target(gai_runtime_cold)
target_compile_options(gai_runtime_cold PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-Os>)
add_dependencies(gai_runtime_cold gai_inspector_page)

gai_add_library(gai_runtime "${CMAKE_CURRENT_SOURCE_DIR}"
  EXCLUDE ${cold_sources} SOURCES $<TARGET_OBJECTS:gai_runtime_cold>)
add_library(gai::runtime ALIAS gai_runtime)
# A step goes through many small functions in different files, which one unit can inline.
set_target_properties(gai_runtime PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
# Otherwise g++ vectorises next to nothing at -O2.
target_compile_options(gai_runtime PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
target_include_directories(gai_runtime PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")

foreach(target IN ITEMS gai_runtime gai_runtime_cold)
  # Neither changes a value. Without errno, sqrt is one instruction rather than a call into libm; without traps, loops
  # that compare floats vectorise.
  target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-math-errno;-fno-trapping-math>")
  # Otherwise g++ inlines no function that a shared library might export.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  # Tests step large worlds, so even the quickest build optimises the runtime.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Dev>:-O2>)
endforeach()

# For loading built libraries.
target_link_libraries(gai_runtime PRIVATE ${CMAKE_DL_LIBS})
