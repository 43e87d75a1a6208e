<!-- Nav2, whose controller server takes speed_limit in the same namespace. -->
<launch>
  <arg name="adapter" default="advice" description="nav2 limits the speed, and needs nav2.max_speed_mps among the parameters">
    <choice value="advice"/>
    <choice value="nav2"/>
  </arg>
  <include file="$(find-pkg-share harrier)/launch/vehicle.launch.py"/>
</launch>
