// Package cyclone is the ros.Transport that speaks ROS 2's wire format through
// Cyclone DDS 0.10, with no ROS installed. It needs the build tag dds and
// libddsc.
//
// Its topics work with any rmw. Its services work only with rmw_cyclonedds_cpp,
// because each rmw identifies a request in its own way.
package cyclone
