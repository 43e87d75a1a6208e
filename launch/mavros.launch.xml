<!-- PX4 or ArduPilot, through a MAVROS that runs in the same namespace. -->
<launch>
  <arg name="adapter" default="advice" description="mavros_mission sets a mission's speed. mavros_offboard (PX4) and mavros_guided (ArduPilot) fly the survey">
    <choice value="advice"/>
    <choice value="mavros_mission"/>
    <choice value="mavros_offboard"/>
    <choice value="mavros_guided"/>
  </arg>
  <arg name="odom" default="mavros/local_position/odom" description="Odometry topic"/>
  <arg name="battery" default="mavros/battery" description="BatteryState topic"/>
  <include file="$(find-pkg-share harrier)/launch/vehicle.launch.py"/>
</launch>
