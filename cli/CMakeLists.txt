find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)

add_executable(hrrp_program main.cc arguments.cc config.cc terminal.cc)
set_target_properties(hrrp_program PROPERTIES OUTPUT_NAME hrrp)
target_link_libraries(hrrp_program PRIVATE hrrp_toolkit CLI11::CLI11 tomlplusplus::tomlplusplus)
# Parsing arguments needs no speed, and CLI11 is slow to optimise.
set_source_files_properties(arguments.cc config.cc PROPERTIES COMPILE_OPTIONS -O1)
