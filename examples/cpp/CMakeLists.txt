cmake_minimum_required(VERSION 3.22)
project(recognize CXX)

find_package(hrrp REQUIRED)
add_executable(recognize recognize.cc)
target_link_libraries(recognize PRIVATE hrrp::hrrp)
