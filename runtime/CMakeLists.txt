gai_add_library(gai_runtime "${CMAKE_CURRENT_SOURCE_DIR}")
add_library(gai::runtime ALIAS gai_runtime)
target_include_directories(gai_runtime PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")

# Without errno, sqrt is one instruction rather than a call into libm.
target_compile_options(gai_runtime PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-math-errno>)
# Tests step large worlds, so even the quickest build optimises the runtime.
target_compile_options(gai_runtime PRIVATE $<$<CONFIG:Dev>:-O2>)

# For loading built libraries.
target_link_libraries(gai_runtime PRIVATE ${CMAKE_DL_LIBS})
