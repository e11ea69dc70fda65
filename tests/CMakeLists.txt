find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(Threads REQUIRED)
include(GoogleTest)

add_compile_options(-O1)
include_directories(${CMAKE_CURRENT_SOURCE_DIR})
add_compile_definitions(HRRP_SAVED_MODELS="${CMAKE_CURRENT_SOURCE_DIR}/models")

file(GLOB sources CONFIGURE_DEPENDS */*_test.cc)
list(FILTER sources EXCLUDE REGEX /api/[^/]*$)
add_executable(hrrp_tests ${sources})
set_target_properties(hrrp_tests PROPERTIES UNITY_BUILD ${HRRP_UNITY} UNITY_BUILD_BATCH_SIZE 9)
target_link_libraries(hrrp_tests PRIVATE hrrp_toolkit GTest::gmock_main rapidcheck)

# By itself, because it replaces the allocator, and is all that ThreadSanitizer needs to build.
file(GLOB api_sources CONFIGURE_DEPENDS api/*_test.cc ${PROJECT_SOURCE_DIR}/src/api/*.cc)
add_executable(hrrp_api_tests ${api_sources})
target_link_libraries(hrrp_api_tests PRIVATE hrrp_recognition GTest::gmock_main Threads::Threads)

gtest_discover_tests(hrrp_tests DISCOVERY_MODE PRE_TEST)
gtest_discover_tests(hrrp_api_tests DISCOVERY_MODE PRE_TEST)

if(HRRP_FUZZ)
  foreach(parser npy csv touchstone mat model)
    add_executable(fuzz_${parser} fuzz/${parser}.cc)
    target_link_libraries(fuzz_${parser} PRIVATE hrrp_toolkit)
    target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
