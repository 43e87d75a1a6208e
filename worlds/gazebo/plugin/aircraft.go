//go:build gazebo

package main

import (
	"log"
	"math"
	"sync"
	"time"

	"gonum.org/v1/gonum/num/quat"
	"gonum.org/v1/gonum/spatial/r3"

	"harrier/worlds/gazebo/link"
	"harrier/worlds/helicopter"
)

// aircraft is the helicopter as Gazebo's physics sees it.
type aircraft struct {
	// harrier is nil when Gazebo runs by itself, and takes commands from a topic.
	harrier *link.End[link.Reply, link.Request]
	frames  chan []byte

	mu       sync.Mutex   // commands from the topic arrive on another thread
	request  link.Request // its Duration is what is left
	pilot    helicopter.Autopilot
	controls helicopter.Controls
	rotorRad float64
}

// report holds the simulation, once a request has been flown, until Harrier
// has the result and makes the next. It says whether that is for a picture.
func (a *aircraft) report(s *helicopter.State) (shoot bool) {
	if a.harrier == nil || a.request.Duration > 0 {
		return false
	}
	a.exchange(link.Reply{State: *s, Controls: a.controls})
	return a.request.Shoot
}

// deliver holds the simulation until Harrier has the picture that it asked for, if any.
func (a *aircraft) deliver() {
	if a.request.Shoot {
		a.exchange(link.Reply{RGB: <-a.frames})
	}
}

func (a *aircraft) exchange(reply link.Reply) {
	var err error
	if a.request, err = a.harrier.Exchange(reply); err != nil {
		// This is how Gazebo ends with Harrier, however Harrier ended.
		log.Fatalf("Harrier has gone: %v", err)
	}
}

// command takes a command from Gazebo's topic. The first one starts the rotors.
func (a *aircraft) command(c helicopter.Command) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.request.Armed = true
	a.pilot.Follow(c)
}

// step returns the loads for the next dt.
func (a *aircraft) step(dt time.Duration, s *helicopter.State) (forceN, torqueNm r3.Vec) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.request.Duration -= dt
	if !a.request.Armed {
		a.pilot, a.controls = helicopter.Autopilot{}, helicopter.Controls{}
		return r3.Vec{}, r3.Vec{}
	}
	if a.request.Command != nil {
		a.pilot.Follow(*a.request.Command)
	}
	a.rotorRad += helicopter.RotorSpeedRadps * dt.Seconds()
	a.controls = a.pilot.Control(dt, s, a.request.Wind)
	return helicopter.Loads(s, a.controls, a.request.Wind)
}

// parts returns the attitudes of the moving parts, in the body frame.
func (a *aircraft) parts(s *helicopter.State) (rotor, tail, camera quat.Number) {
	about := func(axis r3.Vec, rad float64) quat.Number { return quat.Number(r3.NewRotation(rad, axis)) }
	up, left := r3.Vec{Z: 1}, r3.Vec{Y: 1}
	// Gazebo's cameras look along x. The gimbal takes out roll and pitch.
	downward := quat.Mul(about(up, s.Yaw()), about(left, math.Pi/2))
	return about(up, -a.rotorRad), about(left, helicopter.TailGearRatio*a.rotorRad), quat.Mul(quat.Conj(s.Attitude), downward)
}
