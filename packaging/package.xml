<?xml version="1.0"?>
<package format="3">
  <name>harrier</name>
  <version>0.1.0</version>
  <description>Chooses a survey aircraft's speed and altitude in flight, from its pictures.</description>
  <maintainer email="maintainers@harrier.invalid">Harrier maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <depend>rcl</depend>
  <depend>rcl_action</depend>

  <!-- Loaded when a node starts. An adapter's messages come with its stack. -->
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>harrier_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>

  <exec_depend>launch_ros</exec_depend>
  <exec_depend>launch_xml</exec_depend>
  <exec_depend>ros2launch</exec_depend>

  <test_depend>mavros_msgs</test_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
