cmake_minimum_required(VERSION 3.22)
project(served LANGUAGES C)

find_package(gai 0.1 REQUIRED COMPONENTS live)

add_executable(linked main.c)
target_link_libraries(linked PRIVATE gai::live)

add_executable(sharing main.c)
target_link_libraries(sharing PRIVATE gai::runtime_shared gai::live_shared)
