# Where one picture was taken and whether the guide counted it. The stamp is the picture's.
std_msgs/Header header
geometry_msgs/Point position
# Radians anticlockwise from east.
float32 yaw
float32 height_m
float32 quality
bool kept
