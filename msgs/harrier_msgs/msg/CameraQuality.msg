# The verdict on one picture. The stamp is the picture's.
std_msgs/Header header
# Chance, 0 to 1, that the smallest wanted detail can be read.
float32 quality
# Whether the picture is good enough to keep.
bool usable
# Whether it shows no ground at all, as with a covered lens or a whiteout. Its
# measures are then noise, and nothing may be learned from it.
bool blank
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

# The conditions, as fitted to the pictures so far. All are 0 when the quality
# comes from a detector alone.
# Standard error of the visibility's logarithm.
float32 visibility_doubt
# Rate of change of that logarithm, a second: negative as haze thickens.
float32 visibility_trend
# Brightness of thick haze, as a reflectance.
float32 airlight
# Exposure time, as reported or as inferred from the smear.
float32 exposure_s
# Standard deviation of the lens's blur.
float32 softness_px
# Contrast of the ground with no haze.
float32 clutter
# How the air shakes the camera, on each axis.
float32 shake_radps
