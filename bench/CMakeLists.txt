# gai_bench: workloads/ holds each workload in GAI, C++ and Lua, and harness/ runs and compares them.

find_package(fmt REQUIRED)

gai_add_library(gai_bench_peers workloads)
# The peers are at their fastest in every kind of build. The last two flags change no value, but without them
# loops with a square root or a comparison are not vectorised.
target_compile_options(gai_bench_peers PRIVATE -O3 -march=native -fno-math-errno -fno-trapping-math)
# They join conditions with & on purpose, to save branches.
target_compile_options(gai_bench_peers PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-bitwise-instead-of-logical>)

file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp)
add_executable(gai_bench ${sources})
gai_configure_target(gai_bench)
set_source_files_properties(harness/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "GAI_BENCH_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}\";GAI_EXECUTABLE=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gai\"")
target_link_libraries(gai_bench PRIVATE gai_bench_peers gai_jit gai_live fmt::fmt)
add_dependencies(gai_bench gai)

# Without Recast, `crowds` has no peer.
find_path(GAI_DETOUR_INCLUDE DetourCrowd.h PATH_SUFFIXES recastnavigation)
if(GAI_DETOUR_INCLUDE)
  target_compile_definitions(gai_bench PRIVATE GAI_HAS_DETOUR)
  target_include_directories(gai_bench SYSTEM PRIVATE "${GAI_DETOUR_INCLUDE}")
  target_link_libraries(gai_bench PRIVATE DetourCrowd Detour Recast)
endif()

add_test(NAME bench COMMAND gai_bench --check)

# gai_bench_maps: routes on large maps. It needs only the runtime.
add_executable(gai_bench_maps maps/main.cpp maps/maps.cpp maps/peers.cpp)
gai_configure_target(gai_bench_maps)
set_source_files_properties(maps/peers.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-march=native" SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(gai_bench_maps PRIVATE gai_runtime)
add_test(NAME bench_maps COMMAND gai_bench_maps --check)
