find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(FastFloat REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
# conda-forge's matio.pc asks for an hdf5.pc that is not there.
find_library(MATIO_LIBRARY matio REQUIRED)
find_path(MATIO_INCLUDE_DIR matio.h REQUIRED)
find_library(SVM_LIBRARY svm REQUIRED)
find_path(SVM_INCLUDE_DIR svm.h PATH_SUFFIXES libsvm REQUIRED)

# A folder may include only those before it, here and in the next target. scripts/lint checks that.

# All that training and prediction need.
add_library(hrrp_recognition STATIC)
add_folders(hrrp_recognition core kernels signal archive data nn generative neighbors trees metrics calibration scores
            profiles separation scenes recipes model decision training)
target_include_directories(hrrp_recognition PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(hrrp_recognition SYSTEM PRIVATE ${SVM_INCLUDE_DIR})
target_link_libraries(
  hrrp_recognition
  PUBLIC fmt::fmt
  PRIVATE Eigen3::Eigen FastFloat::fast_float hwy::hwy nlohmann_json::nlohmann_json
          PkgConfig::libzip TBB::tbb ${SVM_LIBRARY})
# Kernels are built for AVX-512, AVX2, NEON and plain C++; each further target would lengthen the build.
target_compile_definitions(
  hrrp_recognition
  PUBLIC HRRP_VERSION="${PROJECT_VERSION}"
  PRIVATE "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_NEON|HWY_EMU128|HWY_SCALAR))")

# Files, simulators, experiments and reports.
add_library(hrrp_toolkit STATIC)
add_folders(hrrp_toolkit formats reading simulation experiment report commands)
target_link_libraries(
  hrrp_toolkit
  PUBLIC hrrp_recognition
  PRIVATE FastFloat::fast_float HDF5::HDF5 nlohmann_json::nlohmann_json PkgConfig::pcre2 ZLIB::ZLIB ${MATIO_LIBRARY})
target_include_directories(hrrp_toolkit SYSTEM PRIVATE ${MATIO_INCLUDE_DIR})

# A hash of the sources and the compiler, so that `compare` reuses no result of another build.
file(GLOB_RECURSE all_sources CONFIGURE_DEPENDS *.cc *.h ${PROJECT_SOURCE_DIR}/include/*.h)
add_custom_command(
  OUTPUT build_id.cc
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          -P ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake
  DEPENDS ${all_sources} ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake
  VERBATIM)
target_sources(hrrp_toolkit PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/build_id.cc)

# The installed library, with only the interface of include/hrrp.
file(GLOB api_sources CONFIGURE_DEPENDS api/*.cc)
add_library(hrrp SHARED ${api_sources})
target_include_directories(hrrp PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(hrrp PUBLIC cxx_std_20)
target_link_libraries(hrrp PRIVATE hrrp_recognition)
set_target_properties(hrrp PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# Only the parsers report their coverage to the fuzzer; in the arithmetic that would slow the tests tenfold.
if(HRRP_FUZZ)
  foreach(folder archive formats model)
    set_source_files_properties(
      ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/hrrp_recognition.dir/Unity/unity_${folder}_cxx.cxx
      ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/hrrp_toolkit.dir/Unity/unity_${folder}_cxx.cxx
      PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
  endforeach()
endif()
