# Defines gai_llvm: the shared LLVM library, of which GAI uses the C API and a few helpers for files and maps.

# LLVM's package accepts only its own major and minor version, and with no version an older one may be found.
find_package(LLVM 19.1 CONFIG QUIET HINTS /usr/lib/llvm-19)
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "GAI needs LLVM 19. Run scripts/setup, or add LLVM's prefix to CMAKE_PREFIX_PATH.")
endif()

# Only LLVM's own headers are made visible. Debian's libc++ puts a cxxabi.h beside them, which would hide g++'s.
set(llvm_headers "${GAI_GENERATED_DIR}/llvm_headers")
file(MAKE_DIRECTORY "${llvm_headers}")
foreach(folder llvm llvm-c)
  file(CREATE_LINK "${LLVM_INCLUDE_DIR}/${folder}" "${llvm_headers}/${folder}" SYMBOLIC)
endforeach()

add_library(gai_llvm INTERFACE)
target_include_directories(gai_llvm SYSTEM INTERFACE "$<BUILD_INTERFACE:${llvm_headers}>")
target_link_libraries(gai_llvm INTERFACE $<BUILD_INTERFACE:LLVM> $<INSTALL_INTERFACE:gai::system_llvm>)
get_target_property(llvm_library LLVM LOCATION)
set(GAI_LLVM_LIBRARY "${llvm_library}" CACHE INTERNAL "The LLVM that an installed gai::jit looks for")
