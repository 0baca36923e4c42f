# A user's project, for check.sh, which puts the first example beside it as first.cpp and first.c.
cmake_minimum_required(VERSION 3.19)
project(consumer C CXX)

foreach(incompatible 0.0.1 999 0.0.1...<${VERSION})
  find_package(gpcogl ${incompatible} QUIET)
  if(gpcogl_FOUND)
    message(FATAL_ERROR "${gpcogl_VERSION} was taken for ${incompatible}")
  endif()
endforeach()
find_package(gpcogl 0.0.1...${VERSION} REQUIRED)
find_package(gpcogl ${VERSION} EXACT REQUIRED)
find_package(gpcogl ${VERSION} REQUIRED)

add_compile_options(-Wall -Wextra -Werror)

add_executable(first first.cpp)
target_link_libraries(first PRIVATE gpcogl::gpcogl)

add_executable(first_static first.c)
target_link_libraries(first_static PRIVATE gpcogl::static)
