# The monitor has seen the conditions change. The stamp is that of the picture that showed it.
uint8 PARAMETER=1
uint8 PERFORMANCE=2

std_msgs/Header header
# When the change began.
builtin_interfaces/Time began
# Whether a parameter of the model moved, or the rules did not do as the model expected.
uint8 cause
# The name of that parameter, or "performance".
string what
# Whether the change mattered enough to restart learning.
bool restarted
