int8 YAW_ANGLE=1
int8 HOVER=1
int8 POSITION=2
int8 SPEED=3
std_msgs/Header header
int8 yaw_mode
int8 control_mode
int8 reference_frame
