<!-- A survey in the embedded simulator, which needs no Gazebo. -->
<launch>
  <arg name="sim" default="embedded"/>
  <arg name="rate" default="10"/>
  <include file="$(dirname)/survey.launch.py"/>
</launch>
