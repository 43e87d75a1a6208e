package judge

import (
	"math"
	"math/rand/v2"
	"sync"

	"harrier/algo/flight"
	"harrier/worlds/camera"
	"harrier/worlds/ground"
	"harrier/worlds/scenario"
)

// TablePass is the share of markers that a setting must identify to pass in a Table.
const TablePass = 0.97

const (
	tableMarkers = 3000
	tableBatch   = 50
	// The table's steps. Finer ones are lost in its sampling error.
	speedStepMps = 1
	altitudeStep = 0.015 // Of the logarithm.
)

// Table finds the share of markers that a steady setting identifies in steady
// weather, by rendering them, and remembers it. Every entry is drawn from the
// same markers and shakes, so entries depend on nothing but their key.
// It is safe for concurrent use.
type Table struct {
	Camera camera.Model
	Ground ground.Ground
	Limits flight.Limits

	passes, best sync.Map
}

type entry struct {
	flight.Setting
	scenario.Weather
	share float64
}

// Passes reports whether a setting identifies at least that share of markers.
func (t *Table) Passes(s flight.Setting, w scenario.Weather, share float64) bool {
	s.SpeedMps = math.Round(s.SpeedMps/speedStepMps) * speedStepMps
	s.AltitudeM = t.altitude(t.rung(s.AltitudeM))
	key := entry{s, t.rounded(w), share}
	return remembered(&t.passes, key, func() bool { return t.measure(key) })
}

// Best returns the passing setting that covers ground fastest. When none
// passes, it is the lowest and slowest.
func (t *Table) Best(w scenario.Weather) flight.Setting {
	w = t.rounded(w)
	return remembered(&t.best, w, func() flight.Setting {
		candidates := t.Frontier(func(s flight.Setting) bool { return t.Passes(s, w, TablePass) })
		if len(candidates) == 0 {
			return flight.Setting{SpeedMps: t.Limits.MinSpeedMps, AltitudeM: t.Limits.MinAltitudeM}
		}
		return candidates[len(candidates)-1]
	})
}

// Frontier walks the table from the top speed down and returns each passing
// setting that covers ground faster than those before it. Flying lower or
// slower is taken never to hurt.
func (t *Table) Frontier(passes func(flight.Setting) bool) []flight.Setting {
	var found []flight.Setting
	rate, lowest := 0.0, t.rung(t.Limits.MinAltitudeM)
	for speed := t.Limits.MaxSpeedMps; speed >= t.Limits.MinSpeedMps; speed -= speedStepMps {
		at := func(rung int) flight.Setting { return flight.Setting{SpeedMps: speed, AltitudeM: t.altitude(rung)} }
		low := lowest
		if rate > 0 {
			low = min(lowest, t.rung(rate/speed)-1)
		}
		if low < 0 {
			break
		}
		if !passes(at(low)) {
			continue
		}
		for high := -1; low-high > 1; {
			if middle := (low + high) / 2; passes(at(middle)) {
				low = middle
			} else {
				high = middle
			}
		}
		found, rate = append(found, at(low)), speed*t.altitude(low)
	}
	return found
}

// Rungs count down from the highest altitude.
func (t *Table) rung(altitudeM float64) int {
	return int(math.Round(math.Log(t.Limits.MaxAltitudeM/altitudeM) / altitudeStep))
}

func (t *Table) altitude(rung int) float64 {
	return max(t.Limits.MinAltitudeM, t.Limits.MaxAltitudeM*math.Exp(-altitudeStep*float64(rung)))
}

// rounded merges weathers that give all but the same pictures.
func (t *Table) rounded(w scenario.Weather) scenario.Weather {
	near := func(value, step float64) float64 { return math.Exp(math.Round(math.Log(value)/step) * step) }
	// Steps of 2% in thick fog, widening once the ground shows from any height.
	faint := 3 / t.Limits.MaxAltitudeM / 12
	extinction := max(1e-9, near(1+3/w.VisibilityM/faint, 0.025)-1) * faint
	return scenario.Weather{
		VisibilityM: 3 / extinction,
		LightLux:    near(min(w.LightLux, 1e5), 0.06),
		WindMps:     math.Round(2*w.WindMps) / 2,
	}
}

// measure renders markers until the verdict is beyond doubt or they run out.
func (t *Table) measure(e entry) bool {
	var room camera.Darkroom
	missed := 0.0
	for n := 1; n <= tableMarkers; n++ {
		if !t.Trial(e.Setting, e.Weather, n, &room) {
			missed++
		}
		excess := missed - (1-e.share)*float64(n)
		if n%tableBatch == 0 && math.Abs(excess) > 2.5*math.Sqrt(e.share*(1-e.share)*float64(n)) {
			return excess < 0
		}
	}
	return missed <= (1-e.share)*tableMarkers
}

// Trial reports whether the table's nth marker is identified.
func (t *Table) Trial(s flight.Setting, w scenario.Weather, n int, room *camera.Darkroom) bool {
	const spreadM = 2000
	rng := rand.New(rand.NewPCG(uint64(n), 3))
	at := flight.Vec{X: spreadM * rng.Float64(), Y: spreadM * rng.Float64(), Z: s.AltitudeM}
	across, along := t.Camera.Geometry.FootprintM(s.AltitudeM)
	marker := NewMarker(at.X+0.2*along*(rng.Float64()-0.5), at.Y+0.7*across*(rng.Float64()-0.5), t.Camera.Geometry.DetailM, rng)
	shot := t.Camera.Shoot(flight.State{Position: at, HeightM: s.AltitudeM, Velocity: flight.Vec{X: s.SpeedMps}}, w, rng)
	shot.Meter(t.Ground, 8)
	room.Load(&shot)
	return marker.Read(&shot, marker.Render(&shot, t.Ground, room, rng))
}

// remembered computes the value of a key once, however many ask at a time.
func remembered[V any](cache *sync.Map, key any, compute func() V) V {
	once, ok := cache.Load(key)
	if !ok {
		once, _ = cache.LoadOrStore(key, sync.OnceValue(compute))
	}
	return once.(func() V)()
}
