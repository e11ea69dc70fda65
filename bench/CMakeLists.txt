find_package(benchmark REQUIRED)

add_executable(hrrp_bench interfaces.cc native.cc)
target_link_libraries(hrrp_bench PRIVATE hrrp hrrp_toolkit benchmark::benchmark)
