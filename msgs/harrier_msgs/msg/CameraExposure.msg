# How one picture was exposed. The stamp is the picture's.
std_msgs/Header header
float32 exposure_s
# Sensor gain as a factor, 1 at the base sensitivity.
float32 gain
