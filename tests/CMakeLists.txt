# Each folder in unit/ is one GoogleTest program, which links only the library that it tests.

find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(Threads REQUIRED)

# Only one small file knows the folders, so that the rest compiles to the same objects in every checkout.
set(paths GAI_SOURCE_DIR="${PROJECT_SOURCE_DIR}" GAI_BUILD_DIR="${PROJECT_BINARY_DIR}"
  GAI_EXECUTABLE="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gai")

gai_add_library(gai_test_support support)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS "${paths}")

function(gai_add_test_program name)
  add_executable(${name} ${ARGN})
  gai_configure_target(${name})
  gai_precompile_headers(${name} gmock/gmock.h gtest/gtest.h)
  # Optimising the code of a test takes longer than running it.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE gai_test_support GTest::gmock GTest::gtest_main rapidcheck Threads::Threads)
endfunction()

set(compiler_suites source syntax check ir lower codegen link)
set(runtime_suites graph space values world runtime brain planner snapshot)
set(threaded_suites api brain_compiled equivalence growth link live reload repl replay startup syntax trace values world)

file(GLOB suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/unit" unit/*)
if(GAI_SANITIZERS)
  list(REMOVE_ITEM suites cross) # It builds a runtime of its own, which no sanitizer sees.
endif()
add_custom_target(threaded_tests)
foreach(suite IN LISTS suites)
  if(suite IN_LIST runtime_suites)
    set(library gai_runtime)
  elseif(suite IN_LIST compiler_suites)
    set(library gai_${suite})
  else()
    set(library gai_tools)
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/${suite}/*.cpp unit/${suite}/*.c)
  if(NOT sources OR NOT TARGET ${library})
    continue()
  endif()
  gai_add_test_program(${suite}_tests ${sources})
  target_link_libraries(${suite}_tests PRIVATE ${library})
  if(library STREQUAL "gai_tools")
    add_dependencies(${suite}_tests gai)
  endif()
  add_test(NAME ${suite} COMMAND ${suite}_tests --gtest_brief=1)
  if(suite IN_LIST threaded_suites)
    set_tests_properties(${suite} PROPERTIES LABELS threaded)
    add_dependencies(threaded_tests ${suite}_tests)
  endif()
endforeach()

# The scripts run through the gai command, as they would for a user.
file(GLOB sources CONFIGURE_DEPENDS script_test*.cpp)
gai_add_test_program(script_tests ${sources})
if(TARGET gai)
  add_dependencies(script_tests gai)
  set(shard_count 4)
  foreach(shard RANGE 1 ${shard_count})
    math(EXPR index "${shard} - 1")
    add_test(NAME scripts_${shard} COMMAND script_tests --gtest_brief=1)
    set_tests_properties(scripts_${shard} PROPERTIES
      ENVIRONMENT "GTEST_TOTAL_SHARDS=${shard_count};GTEST_SHARD_INDEX=${index}")
  endforeach()
endif()

# A sanitized package would need the sanitizer's flags in every game that links it.
if(TARGET gai AND GAI_INSTALL AND NOT GAI_SANITIZERS)
  gai_add_test_program(package_tests package/package_test.cpp)
  add_dependencies(package_tests gai gai_runtime_shared gai_jit_shared gai_live_shared)
  add_test(NAME package COMMAND package_tests --gtest_brief=1)
endif()

if(TARGET farm_game)
  gai_add_test_program(farm_game_tests farm_game/game_test.cpp)
  target_link_libraries(farm_game_tests PRIVATE farm_game_live)
  target_compile_definitions(farm_game_tests PRIVATE
    LIVE_GAME="$<TARGET_FILE:farm_game>" SHIPPED_GAME="$<TARGET_FILE:farm_game_shipped>")
  add_dependencies(farm_game_tests gai farm_game farm_game_shipped)
  add_test(NAME farm_game COMMAND farm_game_tests --gtest_brief=1)
endif()

if(TARGET gai AND UNIX AND NOT GAI_SANITIZERS)
  add_executable(inspector_game inspector/game.cpp)
  gai_configure_target(inspector_game)
  target_link_libraries(inspector_game PRIVATE gai_jit)
  add_test(NAME inspector
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/inspector/run" $<TARGET_FILE:gai> $<TARGET_FILE:inspector_game>)
  set_tests_properties(inspector PROPERTIES SKIP_RETURN_CODE 77)
endif()

if(TARGET gai)
  add_subdirectory(fuzz)
endif()

# A new build has no timings, and a long test that started last would leave the other cores idle.
foreach(test IN ITEMS package cross safety soak equivalence)
  if(TEST ${test})
    set_tests_properties(${test} PROPERTIES COST 1000)
  endif()
endforeach()
