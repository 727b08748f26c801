# One game, built twice: farm_game compiles its scripts as it runs, and farm_game_shipped has them built in.
# This folder also builds by itself, against an installed GAI.
cmake_minimum_required(VERSION 3.22)
project(farm_game LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(gai 0.1 REQUIRED COMPONENTS jit)
endif()
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(FARM_SDL QUIET IMPORTED_TARGET GLOBAL sdl2>=2.0.18 SDL2_ttf)
endif()
find_path(FARM_FONTS DejaVuSansMono.ttf DOC "The folder of the DejaVu fonts"
          PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts "$ENV{HOME}/Library/Fonts"
          PATH_SUFFIXES truetype/dejavu dejavu TTF)
if(NOT FARM_SDL_FOUND OR NOT FARM_FONTS)
  message(STATUS "The farm game is left out: it needs SDL 2.0.18 or later, SDL2_ttf and the DejaVu fonts")
  return()
endif()

get_filename_component(script ../farm/farm.gai ABSOLUTE)
gai_add_behaviours(farm_script SCRIPT "${script}" SYMBOL farm)

file(GLOB sources CONFIGURE_DEPENDS farm/*.cpp play/*.cpp view/*.cpp app/*.cpp)
list(FILTER sources EXCLUDE REGEX "/live_scripts[.]cpp$")
add_library(farm_game_core STATIC ${sources})
target_compile_features(farm_game_core PUBLIC cxx_std_20)
target_compile_definitions(farm_game_core PRIVATE FARM_FONTS="${FARM_FONTS}")
target_include_directories(farm_game_core PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(farm_game_core PUBLIC farm_script PkgConfig::FARM_SDL PRIVATE nlohmann_json::nlohmann_json)

# The one part that needs the compiler.
add_library(farm_game_live STATIC farm/live_scripts.cpp)
target_link_libraries(farm_game_live PUBLIC farm_game_core gai::jit)

add_executable(farm_game main_live.cpp)
target_compile_definitions(farm_game PRIVATE FARM_SCRIPT="${script}")
target_link_libraries(farm_game PRIVATE farm_game_live)

add_executable(farm_game_shipped main_shipped.cpp)
target_link_libraries(farm_game_shipped PRIVATE farm_game_core)
