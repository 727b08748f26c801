# gai::live: the inspector on a running world. It is a library of its own, so that a shipped game links none of it.

find_package(Threads REQUIRED)
find_path(CIVETWEB_INCLUDE_DIR civetweb.h REQUIRED)
find_library(CIVETWEB_LIBRARY civetweb REQUIRED)

set(live_page_source "${GAI_GENERATED_DIR}/live_page.cpp")
add_custom_command(OUTPUT "${live_page_source}"
  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${live_page_source}" -DLIVE=ON -P "${page_folder}/Embed.cmake"
  DEPENDS ${page_files} "${page_folder}/Embed.cmake"
  COMMENT "Embedding the live inspector's page"
  VERBATIM)
set_source_files_properties("${live_page_source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_custom_target(gai_live_page DEPENDS "${live_page_source}")
add_dependencies(gai_generated_headers gai_live_page)

gai_add_library(gai_live "${CMAKE_CURRENT_SOURCE_DIR}" SOURCES "${live_page_source}")
add_library(gai::live ALIAS gai_live)
add_dependencies(gai_live gai_live_page)
target_include_directories(gai_live SYSTEM PRIVATE "${CIVETWEB_INCLUDE_DIR}")
target_link_libraries(gai_live
  PUBLIC gai_runtime
  PRIVATE Threads::Threads "$<BUILD_INTERFACE:${CIVETWEB_LIBRARY}>" $<INSTALL_INTERFACE:gai::system_civetweb>)
