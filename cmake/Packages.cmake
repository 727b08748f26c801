# What `cpack` makes of the installed files: a tarball, and a .deb where Debian's tools are.

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_CONTACT "The GAI authors")
set(CPACK_PACKAGE_VENDOR "The GAI authors")
set(CPACK_PACKAGE_DESCRIPTION "The gai command, the runtime that ships in a game, and the compiler as a library.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "/[.]cache/" "/build/" "/build-[^/]*/" "/node_modules/")
set(CPACK_VERBATIM_VARIABLES ON)

if(NOT GAI_BUILD_COMPILER)
  set(CPACK_PACKAGE_NAME gai-runtime)
  set(CPACK_PACKAGE_DESCRIPTION "The runtime that ships in a game.")
  set(CPACK_DEBIAN_PACKAGE_CONFLICTS gai)
else()
  set(CPACK_PACKAGE_NAME gai)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "lld-19 | lld | binutils") # for `gai build -o x.so`
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "llvm-19-dev, libantlr4-runtime-dev, libfmt-dev, libtbb-dev, libutf8proc-dev, libcsv-dev, libpugixml-dev, zlib1g-dev, libzstd-dev, libcivetweb-dev") # for gai::jit and gai::live
endif()
string(TOLOWER "${CPACK_PACKAGE_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
       CPACK_PACKAGE_FILE_NAME)

find_program(GAI_DPKG_SHLIBDEPS dpkg-shlibdeps)
mark_as_advanced(GAI_DPKG_SHLIBDEPS)
if(GAI_DPKG_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()

include(CPack)
