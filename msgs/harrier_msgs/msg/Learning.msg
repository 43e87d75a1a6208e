# What the learner has done since it started.
std_msgs/Header header
# Episodes played in the model.
uint64 evaluations
uint32 generations
uint32 promotions
uint32 restarts
# Cases held for this camera and these limits, and how many are from other aircraft.
uint32 cases
uint32 foreign_cases
# The running rules' payoff in the model, and in the latest stretch of flight.
# 1 is what exact knowledge of the weather would give. NaN until known.
float32 expected
float32 actual
