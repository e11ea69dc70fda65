find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS bindings/module.cc)
target_compile_options(nanobind-static PRIVATE -w)
add_folders(_core bindings)
target_link_libraries(_core PRIVATE hrrp_toolkit)

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION hrrp)
  install(TARGETS hrrp_program RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
