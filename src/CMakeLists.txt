find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(FastFloat REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)

function(add_folders target)
  list(TRANSFORM ARGN APPEND /*.cc OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(${target} STATIC ${sources})
endfunction()

# All that training and prediction need.
add_folders(hrrp_recognition core kernels signal archive data nn neighbors metrics openset separation recognizer)
target_include_directories(hrrp_recognition PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(
  hrrp_recognition
  PUBLIC fmt::fmt
  PRIVATE Eigen3::Eigen FastFloat::fast_float hwy::hwy nlohmann_json::nlohmann_json PkgConfig::libzip TBB::tbb)
target_compile_definitions(hrrp_recognition PUBLIC HRRP_VERSION="${PROJECT_VERSION}")
# Kernels are built for AVX-512, AVX2, NEON and plain C++; each further target would lengthen the build.
target_compile_definitions(
  hrrp_recognition
  PRIVATE "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_NEON|HWY_EMU128|HWY_SCALAR))")
