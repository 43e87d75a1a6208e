# The value node's estimate after one picture. The stamp is the picture's.
std_msgs/Header header
# Reward for that picture, 0 to 1.
float32 reward
# Forecast of the discounted sum of the rewards to come, and its discount.
float32 value
float32 gamma
# One element for each expert: the probability that its context is the present
# one, its forecast of the value, and the variance of its errors.
float32[] context
float32[] forecast
float32[] variance
