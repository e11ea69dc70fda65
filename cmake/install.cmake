# The program, and the library for find_package(hrrp), which is shared so that its users need find nothing else.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hrrp)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/hrrp-config-version.cmake COMPATIBILITY SameMinorVersion)

install(TARGETS hrrp_program)
install(TARGETS hrrp EXPORT hrrp)
install(DIRECTORY include/hrrp TYPE INCLUDE)
install(EXPORT hrrp FILE hrrp-config.cmake NAMESPACE hrrp:: DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/hrrp-config-version.cmake DESTINATION ${package_folder})
