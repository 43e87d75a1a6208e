package aircraft

import (
	"math"
	"sort"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/algo/flight"
)

// The history spans ten seconds or more, at any rate of odometry.
const (
	historyLength  = 256
	historySpacing = 40 * time.Millisecond
)

// history is a ring of trusted states in order of time.
type history struct {
	states [historyLength]flight.State
	count  int
}

func (h *history) at(i int) *flight.State { return &h.states[i%historyLength] }

func (h *history) add(s flight.State) {
	if h.count < 2 || h.at(h.count-1).Time.Sub(h.at(h.count-2).Time) >= historySpacing {
		h.count++
	}
	*h.at(h.count - 1) = s
}

// lookUp gives the state at a time. It bridges no gap longer than reachS, and
// looks no farther than that beyond either end.
func (h *history) lookUp(t time.Time, reachS float64) (flight.State, bool) {
	if h.count == 0 {
		return flight.State{}, false
	}
	first := max(h.count-historyLength, 0)
	next := first + sort.Search(h.count-first, func(i int) bool { return !h.at(first + i).Time.Before(t) })
	if next == first || next == h.count || h.at(next).Time.Equal(t) {
		s := *h.at(min(next, h.count-1))
		aheadS := t.Sub(s.Time).Seconds()
		s.Time, s.HeightM = t, s.HeightM+s.Velocity.Z*aheadS
		s.Position = flight.Vec(r3.Add(r3.Vec(s.Position), r3.Scale(aheadS, r3.Vec(s.Velocity))))
		return s, math.Abs(aheadS) <= reachS
	}
	a, b := h.at(next-1), h.at(next)
	gapS := b.Time.Sub(a.Time).Seconds()
	share := t.Sub(a.Time).Seconds() / gapS
	return flight.State{
		Time:        t,
		Position:    between(a.Position, b.Position, share),
		Velocity:    between(a.Velocity, b.Velocity, share),
		Yaw:         math.Remainder(a.Yaw+share*math.Remainder(b.Yaw-a.Yaw, 2*math.Pi), 2*math.Pi),
		HeightM:     a.HeightM + share*(b.HeightM-a.HeightM),
		HeightValid: a.HeightValid && b.HeightValid, HeightMarginM: b.HeightMarginM,
	}, gapS <= reachS
}

func between(a, b flight.Vec, share float64) flight.Vec {
	return flight.Vec{X: a.X + share*(b.X-a.X), Y: a.Y + share*(b.Y-a.Y), Z: a.Z + share*(b.Z-a.Z)}
}
