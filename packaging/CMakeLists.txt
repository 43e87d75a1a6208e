# The ROS package `harrier`. It is here and not at the top of the repository
# because colcon does not look for harrier_msgs inside another package.
cmake_minimum_required(VERSION 3.16)
project(harrier)

find_package(ament_cmake REQUIRED)
find_package(rcl REQUIRED)
find_package(rcl_action REQUIRED)
find_program(GO go REQUIRED)

get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}/.." REALPATH)
set(out "${CMAKE_CURRENT_BINARY_DIR}/out")

# rclgo's own flags name /opt/ros/humble, whichever ROS 2 is sourced. These go before them.
add_library(ros INTERFACE)
target_link_libraries(ros INTERFACE rcl::rcl rcl_action::rcl_action)
set(includes "$<REMOVE_DUPLICATES:$<TARGET_PROPERTY:ros,INTERFACE_INCLUDE_DIRECTORIES>>")
string(REGEX REPLACE "([^:]+):?" "-L\\1/lib -Wl,-rpath,\\1/lib " libraries "$ENV{AMENT_PREFIX_PATH}")
set(go "${CMAKE_COMMAND}" -E env
  CGO_ENABLED=1 "CGO_CFLAGS=-O2 -Wno-deprecated-declarations -I$<JOIN:${includes}, -I>" "CGO_LDFLAGS=${libraries}"
  "${GO}" -C "${root}/ros/rclgo")

add_custom_target(programs ALL VERBATIM
  COMMAND ${go} build -trimpath "-ldflags=-X harrier/cmd/cli.nodeProgram=harrier-node" -o "${out}/" ./cmd/...)
install(PROGRAMS "${out}/harrier" "${out}/harrier-node" DESTINATION lib/harrier)
install(CODE [[
  set(bin "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin")
  file(MAKE_DIRECTORY "${bin}")
  file(CREATE_LINK ../lib/harrier/harrier "${bin}/harrier" SYMBOLIC)
]])

# An aircraft's computer has no use for Gazebo, so it is optional.
execute_process(COMMAND gz sim --versions OUTPUT_VARIABLE gazebo ERROR_QUIET)
if(gazebo MATCHES "^8\\.")
  add_custom_target(plugin ALL
    COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS
      make -C "${root}/worlds/gazebo/plugin" "OUT=${out}" "OBJ=${CMAKE_CURRENT_BINARY_DIR}/plugin.obj" VERBATIM)
  install(FILES "${out}/libharrier_helicopter.so" DESTINATION lib/harrier)
else()
  message(NOTICE "Gazebo Harmonic's gz is not on PATH, so survey.launch.py will not fly. "
    "To add it later, build again with --cmake-force-configure.")
endif()

install(DIRECTORY "${root}/launch" "${root}/params" DESTINATION share/harrier
  PATTERN __pycache__ EXCLUDE)

if(BUILD_TESTING)
  enable_testing()
  add_test(NAME transport COMMAND ${go} test -trimpath -count=1 ./...)
endif()

ament_package()
