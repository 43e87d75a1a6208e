package guide

import (
	"math"

	"github.com/paulmach/orb"

	"harrier/algo/flight"
	"harrier/algo/route"
	"harrier/msgs"
)

func (g *guide) onGoal(m *msgs.Goal) {
	goal := flight.Setting{SpeedMps: float64(m.SpeedMps), AltitudeM: float64(m.AltitudeM)}
	if goal.SpeedMps > 0 && goal.AltitudeM > 0 && !math.IsInf(goal.SpeedMps+goal.AltitudeM, 0) {
		g.goal, g.goalAt = goal, g.node.Now()
	}
	if m.Stop {
		g.end("the visibility is below the minimum")
	}
}

func (g *guide) onQuality(m *msgs.CameraQuality) {
	stuck := m.Header.Stamp == g.pictureStamp && m.Header.Stamp != msgs.Time{}
	if stuck || !(m.Quality >= 0 && m.Quality <= 1) {
		return
	}
	g.pictureAt, g.pictureStamp = g.node.Now(), m.Header.Stamp
	s, placed := g.craft.At(m.Header.Stamp)
	p := route.Picture{
		Time: m.Header.Stamp.Time(), Position: orb.Point{s.Position.X, s.Position.Y},
		AltitudeM: s.Position.Z, HeightM: s.HeightM, Yaw: s.Yaw, Quality: float64(m.Quality),
	}
	// A picture of nobody knows where covers nothing.
	if placed && s.HeightM > 0 {
		p.Usable = m.Usable || g.params.Keep == "all"
		g.survey.Count(p)
	}
	if p.Usable && g.journal != nil {
		g.journal.list(p, m.Header.FrameID)
	}
	g.publishPhoto(p, p.Usable)
}

func (g *guide) publishPhoto(p route.Picture, kept bool) {
	g.photo = msgs.Photo{
		Header:   msgs.NewHeader(p.Time, g.craft.Frame()),
		Position: msgs.Point{X: p.Position[0], Y: p.Position[1], Z: p.AltitudeM},
		Yaw:      float32(p.Yaw), HeightM: float32(p.HeightM), Quality: float32(p.Quality), Kept: kept,
	}
	g.photos.Publish(&g.photo)
}

func (g *guide) onBattery(m *msgs.BatteryState) {
	share := m.Percentage
	switch {
	case !(share >= 0): // unmeasured: NaN by the message's rules, and negative from MAVROS
		share = m.Charge / m.Capacity
	case share > 1: // some drivers take the field's name at its word
		share /= 100
	}
	if share > 0 && share <= 1 || share == 0 && m.Present {
		g.battery.Read(g.flown.Seconds(), float64(share))
	}
}
