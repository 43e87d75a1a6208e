cmake_minimum_required(VERSION 3.16)
project(harrier_msgs)

set(uses builtin_interfaces geometry_msgs std_msgs)
foreach(package ament_cmake rosidl_default_generators ${uses})
  find_package(${package} REQUIRED)
endforeach()

file(GLOB definitions RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS msg/*.msg srv/*.srv)
rosidl_generate_interfaces(${PROJECT_NAME} ${definitions} DEPENDENCIES ${uses})

ament_export_dependencies(rosidl_default_runtime)
ament_package()
