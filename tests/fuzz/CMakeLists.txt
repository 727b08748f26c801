# The fuzzers are a library. Every build replays them in a test, and the `fuzz` preset links them to libFuzzer.

gai_add_library(gai_fuzzers "${CMAKE_CURRENT_SOURCE_DIR}" EXCLUDE libfuzzer.cpp replay_test.cpp
  SOURCES ../unit/lsp/project.cpp ../unit/reload/worlds.cpp)
target_link_libraries(gai_fuzzers PUBLIC gai_tools gai_test_support)

if(GAI_SANITIZERS MATCHES fuzzer)
  # Only GAI's own branches should steer the search.
  target_compile_options(gai_fuzzers PRIVATE -fno-sanitize=fuzzer-no-link)
  set_target_properties(gai_fuzzers PROPERTIES UNITY_BUILD OFF)
  add_executable(gai_fuzz libfuzzer.cpp)
  gai_configure_target(gai_fuzz)
  target_link_libraries(gai_fuzz PRIVATE gai_fuzzers)
  target_link_options(gai_fuzz PRIVATE -fsanitize=fuzzer)
else()
  target_compile_options(gai_fuzzers PRIVATE -O0)
  add_library(gai_fuzz OBJECT libfuzzer.cpp) # Compiled and linted, though there is nothing to link it to.
  gai_configure_target(gai_fuzz)
endif()

gai_add_test_program(fuzz_tests replay_test.cpp)
target_link_libraries(fuzz_tests PRIVATE gai_fuzzers)
add_test(NAME fuzz COMMAND fuzz_tests --gtest_brief=1)
