package mission

import (
	"slices"

	"github.com/paulmach/orb"
)

// command is a MAVLink mission item. Its params end with latitude, longitude
// and altitude.
type command struct {
	id, frame int
	params    [7]float64
}

// Values of MAV_CMD.
const (
	triggerDistance = 206
	inclusionVertex = 5001
	exclusionVertex = 5002
	inclusionCircle = 5003
	exclusionCircle = 5004
)

var (
	// flownTo is waypoint, the three loiters, take-off, loiter to altitude and spline waypoint.
	flownTo = []int{16, 17, 18, 19, 22, 31, 82}
	// globalFrames are the values of MAV_FRAME whose positions are degrees.
	globalFrames = []int{0, 3, 5, 6, 10, 11}
)

func (c command) position() orb.Point { return orb.Point{c.params[5], c.params[4]} }

// follow draws a mission's fence and route. Where the mission switches a camera
// on, only the legs flown with it on are the route.
func (d *drawing) follow(commands []command) {
	var all, photographed []orb.Point
	shooting, vertices := false, 0
	for _, c := range commands {
		switch {
		case c.id == triggerDistance:
			if shooting = c.params[0] > 0; shooting && len(all) > 0 {
				photographed = append(photographed, all[len(all)-1])
			}
		case c.id == inclusionCircle || c.id == exclusionCircle:
			d.zones = append(d.zones, zone{c.id == inclusionCircle, orb.Ring{c.position()}, true, c.params[0]})
			vertices = 0
		case c.id == inclusionVertex || c.id == exclusionVertex:
			if vertices <= 0 {
				d.zones, vertices = append(d.zones, zone{inclusion: c.id == inclusionVertex}), int(c.params[0])
			}
			z := &d.zones[len(d.zones)-1]
			z.points, vertices = append(z.points, c.position()), vertices-1
		// A position of 0, 0 means wherever the aircraft is.
		case slices.Contains(flownTo, c.id) && slices.Contains(globalFrames, c.frame) && c.position() != orb.Point{}:
			if all = append(all, c.position()); shooting {
				photographed = append(photographed, c.position())
			}
		}
	}
	if d.route = all; len(photographed) > 2 {
		d.route = photographed
	}
}
