# What `cmake --install` puts in a prefix. Nothing in it names the prefix, so it can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(cmake_folder "${CMAKE_INSTALL_LIBDIR}/cmake/gai")
set(staging "${PROJECT_BINARY_DIR}/package")

set_target_properties(gai_runtime PROPERTIES EXPORT_NAME runtime)
install(TARGETS gai_runtime EXPORT gai-runtime INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
# A shared library brings all that it needs, so a game can use either without the compiler's own libraries.
foreach(library gai_runtime_shared gai_jit_shared gai_live_shared)
  if(TARGET ${library})
    install(TARGETS ${library} EXPORT gai-runtime INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  endif()
endforeach()
install(EXPORT gai-runtime NAMESPACE gai:: DESTINATION "${cmake_folder}")
install(DIRECTORY runtime/include/gai TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE TYPE DOC)

# gai_install_pkg_config(<name>) fills in and installs cmake/package/<name>.pc.in.
function(gai_install_pkg_config name)
  set(pkg_config_folder "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
  foreach(kind BINDIR INCLUDEDIR)
    file(RELATIVE_PATH relative_${kind} "${pkg_config_folder}" "${CMAKE_INSTALL_FULL_${kind}}")
  endforeach()
  configure_file(cmake/package/${name}.pc.in "${staging}/${name}.pc.in" @ONLY)
  file(GENERATE OUTPUT "${staging}/$<CONFIG>/${name}.pc" INPUT "${staging}/${name}.pc.in")
  install(FILES "${staging}/$<CONFIG>/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

function(gai_link_flags result)
  list(TRANSFORM ARGN PREPEND -l)
  list(JOIN ARGN " " flags)
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

gai_link_flags(system_flags ${GAI_CXX_LIBRARIES} ${CMAKE_DL_LIBS})
gai_install_pkg_config(gai)

if(TARGET gai_live)
  set_target_properties(gai_live PROPERTIES EXPORT_NAME live)
  install(TARGETS gai_live EXPORT gai-live)
  install(EXPORT gai-live NAMESPACE gai:: DESTINATION "${cmake_folder}")
  gai_install_pkg_config(gai-live)
endif()

if(GAI_BUILD_COMPILER)
  # The standard library is compiled into the command, which so needs no other file of the package.
  set_target_properties(gai PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS gai EXPORT gai-command)
  install(EXPORT gai-command NAMESPACE gai:: DESTINATION "${cmake_folder}")

  set(stages gai_link gai_codegen gai_lower gai_ir gai_check gai_data gai_syntax gai_grammar gai_source) # in link order
  set_target_properties(gai_jit PROPERTIES EXPORT_NAME jit)
  install(TARGETS gai_jit EXPORT gai-jit)
  install(TARGETS ${stages} gai_llvm EXPORT gai-jit ARCHIVE DESTINATION "${CMAKE_INSTALL_LIBDIR}/gai")
  install(EXPORT gai-jit NAMESPACE gai:: DESTINATION "${cmake_folder}")

  gai_link_flags(stage_flags ${stages})
  gai_install_pkg_config(gai-jit)
endif()

configure_file(cmake/package/gai-config.cmake.in "${staging}/gai-config.cmake" @ONLY)
# Until 1.0, a new minor version may change the API.
write_basic_package_version_file("${staging}/gai-config-version.cmake" COMPATIBILITY SameMinorVersion)
install(FILES "${staging}/gai-config.cmake" "${staging}/gai-config-version.cmake" cmake/AddBehaviours.cmake
        DESTINATION "${cmake_folder}")
