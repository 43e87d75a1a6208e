<!-- A survey in the embedded simulator, which needs no Gazebo. -->
<launch>
  <arg name="sim" default="embedded" description="Simulator"/>
  <arg name="rate" default="10" description="Most simulated seconds to a real one"/>
  <include file="$(find-pkg-share harrier)/launch/survey.launch.py"/>
</launch>
