# How far the survey has come.
uint8 WAITING=0
uint8 TRANSIT=1
uint8 LINE=2
uint8 TURN=3
uint8 PAUSED=4
uint8 RETURNING=5
uint8 DONE=6

std_msgs/Header header
uint8 phase
# The area to survey, and the share of it, 0 to 1, that has a usable picture.
float64 area_m2
float32 covered
# Why the survey ended; empty while it runs.
string reason
