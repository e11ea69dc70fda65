cmake_minimum_required(VERSION 3.22)
project(recognize CXX)

find_package(hrrp REQUIRED)
foreach(program recognize train)
  add_executable(${program} ${program}.cc)
  target_link_libraries(${program} PRIVATE hrrp::hrrp)
endforeach()
