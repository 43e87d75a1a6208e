<!-- Any stack that takes a velocity. -->
<launch>
  <arg name="adapter" default="advice" description="twist and twist_stamped fly the survey with that type of message">
    <choice value="advice"/>
    <choice value="twist"/>
    <choice value="twist_stamped"/>
  </arg>
  <arg name="cmd_vel" default="cmd_vel" description="Topic of the velocity"/>
  <group>
    <set_remap from="cmd_vel" to="$(var cmd_vel)"/>
    <include file="$(find-pkg-share harrier)/launch/vehicle.launch.py"/>
  </group>
</launch>
