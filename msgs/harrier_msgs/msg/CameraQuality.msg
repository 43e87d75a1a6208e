# The verdict on one picture. The stamp is the picture's.
std_msgs/Header header
# Chance, 0 to 1, that the smallest wanted detail can be read.
float32 quality
# Whether the picture is good enough to keep.
bool usable
# Length of the motion smear.
float32 blur_px
# Share, 0 to 1, of the ground's light that reaches the camera through the haze.
float32 transmission
# Standard deviation of a pixel's noise, as a share of the mean brightness.
float32 noise
# Contrast of the ground: standard deviation over mean brightness, less noise.
float32 contrast
# Meteorological visibility as estimated so far; 0 when unknown.
float32 visibility_m
