cmake_minimum_required(VERSION 3.22)
project(hrrp VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "Open-set recognition of radar range profiles")

option(HRRP_TESTS "Build the tests" OFF)
option(HRRP_BENCH "Build the benchmarks" OFF)
option(HRRP_FUZZ "With the tests, build the fuzzers; needs the sanitize preset" OFF)
option(HRRP_PYTHON "Build the Python module" OFF)
option(HRRP_WERROR "Treat warnings as errors" OFF)
option(HRRP_UNITY "Compile each folder as one file, which makes a first build about twice as fast" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Without contraction, the compiler fuses no multiply and add that the source keeps apart.
# GCC 12 gives false restrict warnings inside std::string, and Clang 19 flags a function inside GCC 12's stable_sort.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno
                    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
                    $<$<BOOL:${HRRP_WERROR}>:-Werror>)

# Adds the sources of some folders to a target.
function(add_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${HRRP_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
    target_sources(${target} PRIVATE ${sources})
    # Highway includes each kernel's file again for every instruction set.
    if(NOT "${target}/${folder}" STREQUAL hrrp_recognition/kernels)
      set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
    endif()
  endforeach()
endfunction()

add_subdirectory(src)
add_subdirectory(cli)
if(HRRP_PYTHON)
  add_subdirectory(python)
endif()
if(NOT SKBUILD)
  include(cmake/install.cmake)
endif()
if(HRRP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(HRRP_BENCH)
  add_subdirectory(bench)
endif()
