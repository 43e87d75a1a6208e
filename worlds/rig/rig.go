// Package rig connects a world to the nodes. It publishes what a real aircraft
// has, takes its velocity commands, and keeps the truth for the judge.
package rig

import (
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/algo/flight"
	"harrier/msgs"
	"harrier/ros"
	"harrier/worlds"
	"harrier/worlds/camera"
	"harrier/worlds/helicopter"
	"harrier/worlds/judge"
	"harrier/worlds/scenario"
)

// Tick is the time from one Step to the next, and so between odometry messages.
const Tick = 100 * time.Millisecond

// Rig is one flight in a world. Set the exported fields, and call Connect.
type Rig struct {
	Site  *worlds.Site
	World worlds.World
	// Now is the simulated time, which Step moves on.
	Now  time.Time
	Seed uint64
	// Blind leaves out the pictures, for a policy that looks at none.
	Blind bool
	// Patient holds the weather and the stopwatch until the first goal and
	// command have come, for nodes that take their own time to start.
	Patient bool
	// OnShot, if set, is told the truth of each photograph.
	OnShot func(*camera.Shot, scenario.Weather)

	sensors
	shakes  *rand.Rand
	command helicopter.Command
	fresh   bool // Whether the command has come since the last step.
	// commanded and advised say that a command and a goal have ever come.
	commanded, advised bool

	flown    time.Duration
	state    flight.State
	shootAt  time.Time
	shotFrom flight.State
	photos   []photo
	byStamp  map[msgs.Time]int
	referee  judge.Referee
	status   msgs.SurveyStatus
}

type photo struct {
	judge.Photo
	kept bool
}

// Connect gives the rig its topics.
func (r *Rig) Connect(n *ros.Node) {
	r.advertise(n)
	r.shakes, r.byStamp = rand.New(rand.NewPCG(r.Seed, 7)), map[msgs.Time]int{}
	r.referee = judge.Referee{Limits: r.Site.Limits, Camera: r.Site.Camera.Geometry, Fence: r.Site.Field.Fence}
	n.Subscribe("cmd_vel", ros.Sensor, func(m *msgs.TwistStamped) {
		r.command = helicopter.Command{Velocity: r3.Vec(m.Twist.Linear), YawRateRadps: m.Twist.Angular.Z}
		r.fresh, r.commanded = true, true
	})
	n.Subscribe("goal", ros.Reliable, func(m *msgs.Goal) {
		r.advised = true
		r.referee.Asked(flight.Setting{SpeedMps: float64(m.SpeedMps), AltitudeM: float64(m.AltitudeM)})
	})
	n.Subscribe("photo", ros.Reliable.Keep(10_000), func(m *msgs.Photo) {
		if i, ok := r.byStamp[m.Header.Stamp]; ok {
			r.photos[i].kept = m.Kept
		}
	})
	n.Subscribe("survey_status", ros.Latched, func(m *msgs.SurveyStatus) {
		if !r.Over() {
			r.status = *m
		}
	})
}

// Step flies one Tick and publishes what is sensed at its end.
func (r *Rig) Step() error {
	weather := r.Weather()
	sin, cos := math.Sincos(r.Site.Scenario.WindFromDeg * math.Pi / 180)
	var command *helicopter.Command
	if r.fresh {
		command, r.fresh = &r.command, false
	}
	body, heightM, err := r.World.Step(Tick, command, r3.Vec{X: -sin * weather.WindMps, Y: -cos * weather.WindMps})
	if err != nil {
		return err
	}
	r.Now = r.Now.Add(Tick)
	if !r.Over() && (!r.Patient || r.commanded && r.advised) {
		r.flown += Tick
	}
	r.state = flight.State{Time: r.Now, Position: flight.Vec(body.Position), Velocity: flight.Vec(body.Velocity), Yaw: body.Yaw(), HeightM: heightM, HeightValid: true}
	r.referee.Flown(r.state)
	r.sendMotion(r.Now, &body, heightM, r.Site.Ranged)
	if !r.Now.Before(r.shootAt) && !r.Over() {
		err = r.shoot()
	}
	r.sendDue(r.Now)
	return err
}

func (r *Rig) shoot() error {
	model := r.Site.Camera
	// A period that is no whole number of ticks is kept on average.
	if period := seconds(model.Geometry.PeriodS); r.shootAt.IsZero() {
		r.shootAt = r.Now.Add(period)
	} else {
		r.shootAt = r.shootAt.Add(period)
	}
	weather := r.Weather()
	shot := model.Shoot(r.state, weather, r.shakes)
	picture, err := r.World.Shoot(&shot, !r.Blind)
	if err != nil {
		return err
	}
	if len(r.photos) > 0 {
		r.referee.Photographed(r.shotFrom, r.state)
	}
	r.shotFrom, r.byStamp[msgs.NewTime(r.Now)] = r.state, len(r.photos)
	r.photos = append(r.photos, photo{Photo: judge.Photo{Shot: &shot, Reads: picture.Reads}})
	if !r.Blind {
		r.queue(&shot, picture, r.Now.Add(seconds(model.DelayS)))
	}
	if r.OnShot != nil {
		r.OnShot(&shot, weather)
	}
	return nil
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// State is the aircraft's true state.
func (r *Rig) State() flight.State { return r.state }

// Weather is the true weather where the aircraft is.
func (r *Rig) Weather() scenario.Weather { return r.Site.Weather(r.flown.Seconds(), r.state.Position) }

// Flown is the flight time so far. It stops when the survey is over.
func (r *Rig) Flown() time.Duration { return r.flown }

// Status is the guide's last word during the survey.
func (r *Rig) Status() msgs.SurveyStatus { return r.status }

// Over reports whether the guide has ended the survey.
func (r *Rig) Over() bool {
	return r.status.Phase == msgs.SurveyStatusReturning || r.status.Phase == msgs.SurveyStatusDone
}

// Forget drops the photographs so far, which are then not judged.
func (r *Rig) Forget() {
	r.photos = nil
	clear(r.byStamp)
}

// Judge scores the photographs that were kept, and counts the limits violated.
func (r *Rig) Judge() (judge.Score, *judge.Referee) {
	var kept []judge.Photo
	for _, p := range r.photos {
		if p.kept {
			kept = append(kept, p.Photo)
		}
	}
	return judge.Judge(r.Site.Field, r.Site.Limits, r.Site.Markers, kept), &r.referee
}
