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

# What a shipped game runs seldom or never is compiled for size, which keeps the runtime under a megabyte.
file(GLOB cold_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  api/*.cpp snapshot/*.cpp trace/*.cpp brain/explanation*.cpp)
list(REMOVE_ITEM cold_sources
  api/admit.cpp api/bindings.cpp api/cells.cpp api/handles.cpp api/members.cpp api/output.cpp api/values.cpp
  snapshot/converter.cpp snapshot/envelope.cpp snapshot/mind_transfer.cpp snapshot/saved_values.cpp
  snapshot/read_save.cpp snapshot/saved_minds.cpp snapshot/snapshot.cpp snapshot/transfer.cpp snapshot/write_save.cpp)
list(APPEND cold_sources brain/log.cpp graph/builder.cpp values/json.cpp world/first_values.cpp world/linkage.cpp
  world/loading.cpp world/reports.cpp)
add_library(gai_runtime_cold OBJECT ${cold_sources} "${page_source}")
# Where g++ sees the page's bytes beside their reader, it keeps them twice.
set_source_files_properties("${page_source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
gai_configure_target(gai_runtime_cold)
target_compile_options(gai_runtime_cold PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-Os>)
add_dependencies(gai_runtime_cold gai_inspector_page)

# A step goes through many small functions in different files, which one unit can inline. g++ limits how much a
# unit may grow that way, so this one holds little else.
file(GLOB step_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" brain/*.cpp space/*.cpp world/*.cpp)
list(APPEND step_sources graph/graph.cpp graph/refs.cpp graph/shape.cpp values/arena.cpp values/write.cpp)
list(REMOVE_ITEM step_sources ${cold_sources} brain/mind_hash.cpp world/host_services.cpp world/output.cpp
  world/state_hash.cpp world/world.cpp)
add_library(gai_runtime_step OBJECT ${step_sources})
gai_configure_target(gai_runtime_step)
target_compile_options(gai_runtime_step PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=early-inlining-insns=14>)

gai_add_library(gai_runtime "${CMAKE_CURRENT_SOURCE_DIR}" EXCLUDE ${cold_sources} ${step_sources}
  SOURCES $<TARGET_OBJECTS:gai_runtime_cold> $<TARGET_OBJECTS:gai_runtime_step>)
add_library(gai::runtime ALIAS gai_runtime)
foreach(target IN ITEMS gai_runtime gai_runtime_step)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  # Otherwise g++ vectorises next to nothing at -O2.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
endforeach()
target_include_directories(gai_runtime PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")

foreach(target IN ITEMS gai_runtime gai_runtime_cold gai_runtime_step)
  # Neither changes a value. Without errno, sqrt is one instruction rather than a call into libm; without traps, loops
  # that compare floats vectorise.
  target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-math-errno;-fno-trapping-math>")
  # Otherwise g++ inlines no function that a shared library might export.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  target_compile_definitions(${target} PUBLIC "$<BUILD_INTERFACE:$<$<BOOL:${GAI_CHECKS}>:GAI_CHECKS>>")
  # Tests step large worlds, so even the quickest build optimises the runtime.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Dev>:-O2>)
endforeach()
target_compile_options(gai_runtime PRIVATE $<$<CONFIG:Sanitize>:-O1>)

# For loading built libraries.
target_link_libraries(gai_runtime PRIVATE ${CMAKE_DL_LIBS})
