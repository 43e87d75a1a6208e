# Source this, after ROS 2's own setup file if there is one, to use the unpacked tarball.
harrier_prefix=$(cd "$(dirname "${BASH_SOURCE[0]:-$0}")" && pwd)
export AMENT_PREFIX_PATH=$harrier_prefix${AMENT_PREFIX_PATH:+:$AMENT_PREFIX_PATH}
export PATH=$harrier_prefix/bin:$PATH
unset harrier_prefix
