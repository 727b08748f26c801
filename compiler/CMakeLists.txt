# One library a stage. Each links only the stage before it.

find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
include("${PROJECT_SOURCE_DIR}/cmake/Llvm.cmake")

gai_add_library(gai_source source)
target_include_directories(gai_source SYSTEM PRIVATE "${UTF8PROC_INCLUDE_DIR}")
target_link_libraries(gai_source
  PUBLIC fmt::fmt PRIVATE "$<BUILD_INTERFACE:${UTF8PROC_LIBRARY}>" $<INSTALL_INTERFACE:gai::system_utf8proc>)

gai_add_grammar(gai_grammar)
gai_add_library(gai_syntax syntax)
target_link_libraries(gai_syntax PUBLIC gai_source PRIVATE gai_grammar Threads::Threads)

find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
gai_add_library(gai_data data)
target_include_directories(gai_data SYSTEM PRIVATE "${CSV_INCLUDE_DIR}" "${ZSTD_INCLUDE_DIR}")
target_link_libraries(gai_data
  PUBLIC gai_syntax
  PRIVATE pugixml::pugixml ZLIB::ZLIB $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
          "$<BUILD_INTERFACE:${CSV_LIBRARY}>" $<INSTALL_INTERFACE:gai::system_csv>
          "$<BUILD_INTERFACE:${ZSTD_LIBRARY}>" $<INSTALL_INTERFACE:gai::system_zstd>)

file(GLOB standard_modules CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/stdlib/*.gai")
set(embed_script "${PROJECT_SOURCE_DIR}/cmake/EmbedStandardLibrary.cmake")
set(standard_library "${GAI_GENERATED_DIR}/standard_library.cpp")
add_custom_command(
  OUTPUT "${standard_library}"
  COMMAND "${CMAKE_COMMAND}" "-DMODULES=${standard_modules}" "-DOUTPUT=${standard_library}" -P "${embed_script}"
  DEPENDS ${standard_modules} "${embed_script}"
  COMMENT "Embedding the standard library"
  VERBATIM)
gai_add_library(gai_check check SOURCES "${standard_library}")
set_source_files_properties("${standard_library}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(gai_check PUBLIC gai_data)

gai_add_library(gai_ir ir)
target_link_libraries(gai_ir PUBLIC gai_check)

gai_add_library(gai_lower lower)
target_link_libraries(gai_lower PUBLIC gai_ir)
if(GAI_CHECKS)
  target_compile_definitions(gai_lower PRIVATE GAI_VERIFY_IR)
endif()

gai_add_library(gai_codegen codegen)
target_link_libraries(gai_codegen PUBLIC gai_lower gai_llvm)

gai_add_library(gai_link link)
target_link_libraries(gai_link PUBLIC gai_codegen PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

gai_add_library(gai_jit driver)
add_library(gai::jit ALIAS gai_jit)
target_link_libraries(gai_jit PUBLIC gai_runtime PRIVATE gai_link TBB::tbb Threads::Threads)
