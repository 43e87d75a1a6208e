module harrier/ros/rclgo

go 1.27.0

require github.com/tiiuae/rclgo v0.0.0-20240131135202-56b24e11219b
