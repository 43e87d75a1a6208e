package replay

import (
	"errors"

	"gonum.org/v1/gonum/num/quat"
	"gonum.org/v1/gonum/spatial/r3"

	"harrier/formats/bag"
	"harrier/msgs"
	"harrier/ros"
)

// px4Odometry is the input for PX4's own message, as it has been since 1.14.
const px4Odometry = "px4/odometry"

// feedPX4 publishes it as north-east-down odometry with a velocity along those
// axes. The stamp is left unset, since PX4's clock need not be the camera's.
func feedPX4(p *player, _ string) feeder {
	publisher, from, to := p.node.NewPublisher[msgs.Odometry](odom, ros.Reliable), new(msgs.VehicleOdometry), new(msgs.Odometry)
	vector := func(v [3]float32) r3.Vec { return r3.Vec{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])} }
	return func(m bag.Message) error {
		// The older message has covariance matrices, and would decode as nonsense.
		const mostBytes = 128
		if len(m.Data) > mostBytes {
			return errors.New("they are of a PX4 before 1.14")
		}
		if err := from.DecodeCDR(m.Data); err != nil {
			return err
		}
		q := quat.Number{Real: float64(from.Q[0]), Imag: float64(from.Q[1]), Jmag: float64(from.Q[2]), Kmag: float64(from.Q[3])}
		velocity := vector(from.Velocity)
		if from.VelocityFrame == msgs.VehicleOdometryVelocityFrameBodyFrd {
			velocity = r3.Rotation(q).Rotate(velocity)
		}
		to.Pose.Pose = msgs.Pose{Position: msgs.Point(vector(from.Position)), Orientation: msgs.Quaternion{W: q.Real, X: q.Imag, Y: q.Jmag, Z: q.Kmag}}
		to.Twist.Twist.Linear = msgs.Vector3(velocity)
		publisher.Publish(to)
		return nil
	}
}
