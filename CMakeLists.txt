cmake_minimum_required(VERSION 3.22)
project(hrrp VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "Open-set recognition of radar range profiles")

option(HRRP_TESTS "Build the tests" OFF)
option(HRRP_BENCH "Build the benchmarks" OFF)
option(HRRP_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Without contraction, the compiler fuses no multiply and add that the source keeps apart.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno
                    $<$<BOOL:${HRRP_WERROR}>:-Werror>)

add_subdirectory(src)
add_subdirectory(cli)
if(HRRP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(HRRP_BENCH)
  add_subdirectory(bench)
endif()
