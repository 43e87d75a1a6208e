<!-- Aerostack2, in the drone's namespace. -->
<launch>
  <arg name="namespace" default="drone0" description="The drone's namespace"/>
  <arg name="adapter" default="advice" description="aerostack2 flies the survey">
    <choice value="advice"/>
    <choice value="aerostack2"/>
  </arg>
  <arg name="battery" default="sensor_measurements/battery" description="BatteryState topic"/>
  <group>
    <set_parameter name="odometry.source" value="pose_twist"/>
    <set_remap from="pose" to="self_localization/pose"/>
    <set_remap from="twist" to="self_localization/twist"/>
    <include file="$(find-pkg-share harrier)/launch/vehicle.launch.py"/>
  </group>
</launch>
