find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_path(LIBEDIT_INCLUDE_DIR histedit.h REQUIRED)
find_library(LIBEDIT_LIBRARY edit REQUIRED)

gai_add_library(gai_tools "${CMAKE_CURRENT_SOURCE_DIR}" EXCLUDE main.cpp)
target_compile_definitions(gai_tools PRIVATE GAI_VERSION="${PROJECT_VERSION}")
# The commands spend their time in the libraries below them, and CLI11 and JSON take minutes to optimise fully.
target_compile_options(gai_tools PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-O1>)
target_include_directories(gai_tools SYSTEM PRIVATE "${LIBEDIT_INCLUDE_DIR}")
target_link_libraries(gai_tools
  PUBLIC gai_jit gai_live gai_link CLI11::CLI11 nlohmann_json::nlohmann_json
  PRIVATE "${LIBEDIT_LIBRARY}" Threads::Threads ${CMAKE_DL_LIBS})

add_executable(gai main.cpp)
add_executable(gai::gai ALIAS gai)
gai_configure_target(gai)
target_link_libraries(gai PRIVATE gai_tools)
