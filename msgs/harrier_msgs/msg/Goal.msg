# The speed and altitude that the planner asks for, after the guard.
std_msgs/Header header
float32 speed_mps
# Height above the ground.
float32 altitude_m
# The rules that fired, as written in the rule file, and how strongly (0 to 1).
string[] rules
float32[] strengths
# Why the guard changed the goal; empty when it did not.
string guard
# Whether an input has failed, so that the goal is to hold at no more than the nominal speed.
bool hold
# Whether the visibility has been below the minimum, which ends the survey.
bool stop
