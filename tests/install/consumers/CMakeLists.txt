cmake_minimum_required(VERSION 3.19)
project(consumers C CXX)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-Wall -Wextra -Werror)

find_package(rowsift 99 QUIET)
if(rowsift_FOUND)
  message(FATAL_ERROR "rowsift ${rowsift_VERSION} was accepted as version 99")
endif()

find_package(rowsift 0.1 REQUIRED)

add_executable(shared consumer.cpp)
target_link_libraries(shared PRIVATE rowsift::rowsift)

add_executable(static consumer.c)
target_link_libraries(static PRIVATE rowsift::static)
