# A game in plain C, which takes GAI from a git repository if GAI_URL is set, and else from an installed package.
cmake_minimum_required(VERSION 3.22)
project(patrol LANGUAGES C)

if(GAI_URL)
  include(FetchContent)
  FetchContent_Declare(gai GIT_REPOSITORY "${GAI_URL}" GIT_TAG main)
  set(GAI_BUILD_COMPILER OFF)
  FetchContent_MakeAvailable(gai)
else()
  find_package(gai 0.1 REQUIRED ${GAI_COMPONENTS})
endif()

gai_add_behaviours(patrol SCRIPT scripts/patrol.gai)
add_executable(shipped main.c)
target_link_libraries(shipped PRIVATE patrol)

gai_add_behaviours(loadable SCRIPT scripts/patrol.gai MODULE SYMBOL patrol)
add_executable(loading main.c)
target_compile_definitions(loading PRIVATE HEADER="loadable.h" LIBRARY="$<TARGET_PROPERTY:loadable,GAI_LIBRARY>")
target_link_libraries(loading PRIVATE loadable)

if(TARGET gai::jit)
  gai_add_behaviours(declared SCRIPT scripts/patrol.gai HEADER_ONLY SYMBOL patrol)
  add_executable(compiling main.c)
  target_compile_definitions(compiling PRIVATE HEADER="declared.h" SCRIPT="${PROJECT_SOURCE_DIR}/scripts/patrol.gai")
  target_link_libraries(compiling PRIVATE declared gai::jit)
endif()
