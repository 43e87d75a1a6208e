<!-- Aerostack2, in the drone's namespace. -->
<launch>
  <arg name="namespace" default="drone0"/>
  <arg name="adapter" default="advice" description="aerostack2 flies the survey">
    <choice value="advice"/>
    <choice value="aerostack2"/>
  </arg>
  <arg name="battery" default="sensor_measurements/battery"/>
  <group>
    <set_parameter name="odometry.source" value="pose_twist"/>
    <set_remap from="pose" to="self_localization/pose"/>
    <set_remap from="twist" to="self_localization/twist"/>
    <include file="$(dirname)/vehicle.launch.py"/>
  </group>
</launch>
