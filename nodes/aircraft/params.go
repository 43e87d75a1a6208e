package aircraft

import "harrier/algo/flight"

// Params are the parameter groups that every node has to agree on. A node
// embeds them in its own.
type Params struct {
	Limits   flight.Limits  `param:"limits"`
	Camera   flight.Camera  `param:"camera"`
	Odometry OdometryParams `param:"odometry"`
}

// OdometryParams say how the aircraft reports its state.
type OdometryParams struct {
	PeriodS float64 `param:"period_s" default:"0.2" range:"0.001,10" unit:"s" doc:"Longest usual time between odometry messages, and between ranges. Three of them without one make it stale."`
	Source  string  `param:"source" default:"odometry" choices:"odometry,pose_twist" readonly:"true" doc:"Odometry on topic odom, or PoseStamped on pose with TwistStamped on twist."`
	Frame   string  `param:"frame" default:"enu" choices:"enu,ned" readonly:"true" doc:"Axes of the pose: east-north-up with a forward-left-up body, or north-east-down with a forward-right-down body."`
	Twist   string  `param:"twist" default:"body" choices:"body,world" readonly:"true" doc:"Whether the velocity is along the body's axes, as ROS has it, or the pose's."`
	Height  string  `param:"height" default:"auto" choices:"auto,range,odometry" readonly:"true" doc:"Source of the height above ground. auto relies on topic range once it has been heard, and until then takes the ground to be level with the origin."`
	OriginM float64 `param:"origin_m" default:"0" range:"-500,500" unit:"m" readonly:"true" doc:"Height of the odometry's origin above the ground to survey. With planar odometry, such as Nav2's, it is the height flown."`
}
