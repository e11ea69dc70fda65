find_package(benchmark REQUIRED)

add_executable(hrrp_bench native.cc)
target_link_libraries(hrrp_bench PRIVATE hrrp_toolkit benchmark::benchmark)
