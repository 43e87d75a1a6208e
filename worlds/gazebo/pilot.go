package gazebo

import (
	"fmt"
	"math"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/worlds/gazebo/link"
	"harrier/worlds/gazebo/scene"
	"harrier/worlds/helicopter"
)

// What is here is the pilot's part of a flight, before and after the survey.

const (
	pilotPeriod = 200 * time.Millisecond
	// The pilot has arrived within this distance, at this speed.
	arrivedM, arrivedMps = 0.1, 0.1
	// A gale drops to this once the survey is over, so that every flight gets home.
	lullMps = 12
	// approachGain, in 1/s, slows the last metres.
	approachGain = 0.8
)

func (w *World) takeOff(heightM float64) error {
	return w.flyTo(r3.Add(w.scene.Home, r3.Vec{Z: heightM}))
}

// land flies home no lower than it is, which clears a slope that falls towards the pad.
func (w *World) land() error {
	if windMps := r3.Norm(w.wind); windMps > lullMps {
		w.wind = r3.Scale(lullMps/windMps, w.wind)
	}
	home := w.scene.Home
	for _, heightM := range []float64{w.state.Position.Z, scene.StandingM} {
		if err := w.flyTo(r3.Add(home, r3.Vec{Z: heightM})); err != nil {
			return err
		}
	}
	return w.run(link.Request{Duration: time.Second})
}

// flyTo flies within the site's limits to a hover at a point.
func (w *World) flyTo(target r3.Vec) error {
	limits := w.site.Limits
	slowestMps := min(limits.ClimbMps, limits.DescentMps, limits.MaxSpeedMps)
	allowed := time.Minute + time.Duration(2*r3.Norm(r3.Sub(target, w.state.Position))/slowestMps)*time.Second
	for ; allowed > 0; allowed -= pilotPeriod {
		to := r3.Sub(target, w.state.Position)
		if r3.Norm(to) < arrivedM && r3.Norm(w.state.Velocity) < arrivedMps {
			return nil
		}
		// Braking takes half of the acceleration, and leaves the rest for gusts.
		distanceM := max(math.Hypot(to.X, to.Y), 1e-9)
		speed := min(limits.MaxSpeedMps, math.Sqrt(helicopter.AccelerationMps2*distanceM), approachGain*distanceM)
		velocity := r3.Scale(speed/distanceM, to)
		velocity.Z = max(-limits.DescentMps, min(limits.ClimbMps, approachGain*to.Z))
		if _, _, err := w.Step(pilotPeriod, &helicopter.Command{Velocity: velocity}, w.wind); err != nil {
			return err
		}
	}
	return fmt.Errorf("the helicopter is still %.0f m from where it should be, in a wind of %.0f m/s",
		r3.Norm(r3.Sub(target, w.state.Position)), r3.Norm(w.wind))
}
