std_msgs/Header header
bool connected
bool armed
bool offboard
as2_msgs/PlatformStatus status
as2_msgs/ControlMode current_control_mode
