package rig

import (
	"image"
	"slices"
	"time"

	"gonum.org/v1/gonum/num/quat"

	"harrier/msgs"
	"harrier/ros"
	"harrier/worlds"
	"harrier/worlds/camera"
	"harrier/worlds/helicopter"
)

// sensors publishes what the aircraft measures.
type sensors struct {
	odometryOut *ros.Publisher[msgs.Odometry]
	rangeOut    *ros.Publisher[msgs.Range]
	exposureOut *ros.Publisher[msgs.CameraExposure]
	frameOut    *ros.Publisher[msgs.Image]
	previewOut  *ros.Publisher[msgs.Image]

	odometry msgs.Odometry
	distance msgs.Range
	// waiting holds the pictures still on their way from the camera, and spare the memory of one that has arrived.
	waiting []*exposed
	spare   *exposed
}

type exposed struct {
	due            time.Time
	exposure       msgs.CameraExposure
	frame, preview msgs.Image
}

func (s *sensors) advertise(n *ros.Node) {
	s.odometryOut = n.NewPublisher[msgs.Odometry]("odom", ros.Reliable)
	s.rangeOut = n.NewPublisher[msgs.Range]("range", ros.Reliable)
	s.exposureOut = n.NewPublisher[msgs.CameraExposure]("camera/exposure", ros.Reliable)
	s.frameOut = n.NewPublisher[msgs.Image]("camera/image_raw", ros.Reliable)
	s.previewOut = n.NewPublisher[msgs.Image]("camera/preview", ros.Reliable)
}

func (s *sensors) sendMotion(now time.Time, body *helicopter.State, heightM float64, ranged bool) {
	m, q := &s.odometry, body.Attitude
	m.Header, m.ChildFrameID = msgs.NewHeader(now, "map"), "base_link"
	m.Pose.Pose = msgs.Pose{Position: msgs.Point(body.Position), Orientation: msgs.Quaternion{X: q.Imag, Y: q.Jmag, Z: q.Kmag, W: q.Real}}
	m.Twist.Twist = msgs.Twist{Linear: msgs.Vector3(body.BodyVelocity()), Angular: msgs.Vector3(body.Rates)}
	s.odometryOut.Publish(m)
	if ranged {
		const nearestM, farthestM = 0.1, 300
		s.distance = msgs.Range{Header: msgs.NewHeader(now, "base_link"), MinRange: nearestM, MaxRange: farthestM, Range: float32(heightM / upright(q))}
		s.rangeOut.Publish(&s.distance)
	}
}

// upright is the cosine of the tilt.
func upright(q quat.Number) float64 { return 1 - 2*(q.Imag*q.Imag+q.Jmag*q.Jmag) }

func (s *sensors) queue(shot *camera.Shot, picture worlds.Picture, due time.Time) {
	e := s.spare
	if s.spare = nil; e == nil {
		e = new(exposed)
	}
	header := msgs.NewHeader(shot.State.Time, "camera")
	e.due, e.exposure = due, msgs.CameraExposure{}
	if shot.ReportsExposure {
		e.exposure = msgs.CameraExposure{Header: header, ExposureS: float32(shot.ExposureS), Gain: float32(shot.Gain)}
	}
	greyMessage(&e.frame, header, "mono8", picture.Frame.Rect, picture.Frame.Stride, picture.Frame.Pix)
	if picture.Preview != nil {
		greyMessage(&e.preview, header, "mono16", picture.Preview.Rect, picture.Preview.Stride, picture.Preview.Pix)
	}
	s.waiting = append(s.waiting, e)
}

func (s *sensors) sendDue(now time.Time) {
	for len(s.waiting) > 0 && !s.waiting[0].due.After(now) {
		e := s.waiting[0]
		if e.exposure.Gain > 0 {
			s.exposureOut.Publish(&e.exposure)
		}
		if e.preview.Width > 0 {
			s.previewOut.Publish(&e.preview)
		}
		s.frameOut.Publish(&e.frame)
		s.waiting, s.spare = slices.Delete(s.waiting, 0, 1), e
	}
}

func greyMessage(m *msgs.Image, header msgs.Header, encoding string, bounds image.Rectangle, stride int, pix []byte) {
	*m = msgs.Image{
		Header: header, Width: uint32(bounds.Dx()), Height: uint32(bounds.Dy()), Encoding: encoding,
		IsBigendian: 1, Step: uint32(stride), Data: append(m.Data[:0], pix...),
	}
}
