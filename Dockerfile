# Harrier on ROS 2 Jazzy, with Gazebo Harmonic and software rendering.
#
#   docker build -t harrier .
#   docker run --rm -u "$(id -u)" -v "$PWD:/data" harrier

FROM golang:1.27 AS go

FROM ros:jazzy-ros-base AS base
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      ros-jazzy-gz-sim-vendor ros-jazzy-gz-tools-vendor ros-jazzy-rmw-cyclonedds-cpp \
      ros-jazzy-mavros-msgs ros-jazzy-nav2-msgs \
      libegl1 libegl-mesa0 libgl1-mesa-dri \
 && rm -rf /var/lib/apt/lists/*

FROM base AS build
RUN apt-get update && apt-get install -y --no-install-recommends pkg-config
COPY --from=go /usr/local/go /usr/local/go
ENV PATH=/usr/local/go/bin:$PATH
WORKDIR /workspace
COPY . src/harrier
RUN . /opt/ros/jazzy/setup.sh \
 && colcon build --merge-install --install-base /opt/harrier \
      --cmake-args -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF \
 && test -f /opt/harrier/lib/harrier/libharrier_helicopter.so

FROM base
COPY --from=build /opt/harrier /opt/harrier
RUN useradd --uid 10001 harrier && install -d -o harrier /data
USER 10001
# ROS and Gazebo keep logs and caches under HOME, which any -u must be able to write.
ENV HOME=/tmp
WORKDIR /data
STOPSIGNAL SIGINT
ENTRYPOINT ["bash", "-c", ". /opt/harrier/setup.bash && exec \"$@\"", "harrier"]
CMD ["ros2", "launch", "harrier", "survey.launch.py"]
