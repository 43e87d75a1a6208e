package faults

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"harrier/msgs"
	"harrier/ros/lockstep"
	"harrier/worlds/scenario"
)

// odometryFaults are the seven failures that PX4 can inject, and a reset.
func odometryFaults() []fault {
	all := []fault{
		{name: "off", spoil: lose, says: "odometry has stopped"},
		{name: "stuck", says: "odometry is stuck", spoil: alter(func(t *trial, m *msgs.Odometry) {
			m.Pose, m.Twist = t.motion.Pose, t.motion.Twist
		})},
		{name: "garbage", says: "odometry", spoil: alter(func(t *trial, m *msgs.Odometry) {
			m.Pose.Pose.Position = msgs.Point{X: t.absurd(), Y: t.absurd(), Z: t.absurd()}
			m.Twist.Twist.Linear = msgs.Vector3{X: t.absurd(), Y: t.absurd(), Z: t.absurd()}
		})},
		{name: "wrong (velocity)", says: "does not match", spoil: alter(func(_ *trial, m *msgs.Odometry) {
			m.Twist.Twist.Linear.X -= 10
		})},
		{name: "slow (1 Hz)", spoil: lose, lets: lastOf(1, 0.1), says: "odometry"},
		{name: "delayed (2 s)", spoil: delay(2 * time.Second), says: "odometry arrives late"},
		{name: "intermittent", spoil: lose, lets: lastOf(6, 3), says: "odometry has stopped"},
	}
	for i := range all {
		all[i].starves = odometry
	}
	// A position that jumps and then moves as it should cannot be told from the truth.
	shift := func(by msgs.Point) func(*trial, *lockstep.Message) (time.Duration, bool) {
		return alter(func(_ *trial, m *msgs.Odometry) {
			p := &m.Pose.Pose.Position
			p.X, p.Z = p.X+by.X, p.Z+by.Z
		})
	}
	all = append(all,
		fault{name: "wrong (50 m too high)", lastsS: longS, spoil: shift(msgs.Point{Z: 50}), says: "height has jumped"},
		fault{name: "reset (15 m up)", lastsS: forever, spoil: shift(msgs.Point{X: 2, Z: 15}), says: "height has jumped"},
		// With no descent allowed, the mist may leave no usable height.
		fault{name: "reset (15 m down)", lastsS: forever, spoil: shift(msgs.Point{X: 2, Z: -15}), says: "height has jumped", mayFail: true},
	)
	for i := range all {
		all[i].name, all[i].spoil = "odometry "+all[i].name, on(all[i].spoil, odometry.topic)
	}
	return all
}

// cameraFaults are the same seven, and three that leave the camera working.
func cameraFaults() []fault {
	all := []fault{
		{name: "off", spoil: lose, starves: pictures, says: "pictures have stopped"},
		{name: "stuck", starves: pictures, says: "the camera is stuck", blinds: true, spoil: alter(func(t *trial, m *msgs.Image) {
			m.Data = t.pixels[m.Encoding]
		})},
		{name: "garbage", lastsS: longS, says: "blank", blinds: true, spoil: paint(0, 255)},
		{name: "wrong (encoding)", starves: pictures, says: "cannot be read", blinds: true, spoil: alter(func(_ *trial, m *msgs.Image) { m.Encoding = "rgb8" })},
		{name: "slow (0.2 Hz)", spoil: lose, lets: lastOf(5, 1), starves: pictures, says: "pictures"},
		{name: "delayed (4 s)", spoil: delay(4 * time.Second), starves: pictures, says: "pictures arrive late"},
		{name: "intermittent", spoil: lose, lets: lastOf(10, 4), starves: pictures, says: "pictures have stopped"},
	}
	for i := range all {
		all[i].name, all[i].spoil = "camera "+all[i].name, on(all[i].spoil, pictureTopics...)
	}
	return append(all,
		fault{name: "covered lens", lastsS: longS, spoil: coverLens, says: "blank", blinds: true},
		fault{name: "misted lens (a known limit)", lastsS: 2 * longS, spoil: on(mistLens, pictureTopics...), spoils: true, beyond: true},
		fault{name: "whiteout", lastsS: longS, begin: whiteOut, says: "blank", blinds: true},
	)
}

var pictureTopics = []string{pictures.topic, "/camera/preview"}

var coverLens = on(paint(2, 6), pictureTopics...)

// paint fills a picture with noise between two levels. A bin of the preview is
// a mean of hundreds of pixels, which leaves it little of that.
func paint(low, high int) func(*trial, *lockstep.Message) (time.Duration, bool) {
	return alter(func(t *trial, m *msgs.Image) {
		for i := range m.Data {
			switch {
			case m.Encoding == "mono8" || i%2 == 1:
				m.Data[i] = byte(low + t.random.IntN(high-low+1))
			default:
				m.Data[i] = byte((low + high) / 2)
			}
		}
	})
}

// mistLens veils the ground as haze would, but no less from lower down.
var mistLens = alter(func(t *trial, m *msgs.Image) {
	const left, grey, noise = 0.12, 118, 2
	if m.Encoding == "mono8" {
		for i, level := range m.Data {
			m.Data[i] = byte(grey + left*(float64(level)-grey) + noise*t.random.NormFloat64())
		}
		return
	}
	for bin := range slices.Chunk(m.Data, 2) {
		binary.BigEndian.PutUint16(bin, uint16(grey<<8+left*(float64(binary.BigEndian.Uint16(bin))-grey<<8)))
	}
})

// whiteOut changes the true weather, at once, to a visibility of 5 m and back.
func whiteOut(t *trial) error {
	s, atS := t.rig.Site.Scenario, t.rig.Flown().Seconds()
	white, after := t.rig.Weather(), s.Weather[len(s.Weather)-1]
	white.VisibilityM, after.AtS, after.RampS = 5, math.Nextafter(atS+longS, forever), 0
	s.Weather = append(slices.Clip(s.Weather), scenario.Period{AtS: atS - 0.01, Weather: white}, after)
	return nil
}
