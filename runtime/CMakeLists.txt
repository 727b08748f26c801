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

gai_add_library(gai_runtime "${CMAKE_CURRENT_SOURCE_DIR}" SOURCES "${page_source}")
add_dependencies(gai_runtime gai_inspector_page)
add_library(gai::runtime ALIAS gai_runtime)
target_include_directories(gai_runtime PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")

# Without errno, sqrt is one instruction rather than a call into libm.
target_compile_options(gai_runtime PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-math-errno>)
# Tests step large worlds, so even the quickest build optimises the runtime.
target_compile_options(gai_runtime PRIVATE $<$<CONFIG:Dev>:-O2>)

# For loading built libraries.
target_link_libraries(gai_runtime PRIVATE ${CMAKE_DL_LIBS})
