cmake_minimum_required(VERSION 3.22)
project(gai VERSION 0.1.0 DESCRIPTION "A declarative language for game AI" LANGUAGES C CXX)

option(GAI_BUILD_COMPILER "Build the compiler and the gai command; the runtime alone needs no library" ON)
option(GAI_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GAI_UNITY_BUILD "Compile each library as a few large units, which is faster from scratch" ON)
option(GAI_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)
set(GAI_SANITIZERS "" CACHE STRING "A value for -fsanitize=, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

include(cmake/Targets.cmake)

add_subdirectory(runtime)
if(GAI_BUILD_COMPILER)
  include(cmake/Antlr.cmake) # First, as it may reorder the search for the other libraries.
  add_subdirectory(compiler)
  add_subdirectory(tools)
endif()
if(GAI_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(GAI_BUILD_COMPILER AND GAI_BUILD_TESTS AND EXISTS "${PROJECT_SOURCE_DIR}/bench/CMakeLists.txt")
  add_subdirectory(bench)
endif()
