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

// Table finds, by rendering markers, which steady settings pass in which
// weather, and remembers them. Every entry is drawn from the same markers and
// shakes, so entries depend on nothing but their key. It is safe for
// concurrent use.
type Table struct {
	Camera camera.Model
	Ground ground.Ground
	Limits flight.Limits

	best sync.Map
}

// Weathers gives the weather in which a setting meets the nth marker.
type Weathers func(s flight.Setting, n int) scenario.Weather

// Steady is one weather throughout.
func Steady(w scenario.Weather) Weathers {
	return func(flight.Setting, int) scenario.Weather { return w }
}

// Best returns the passing setting that covers ground fastest in steady
// weather. When none passes, it is at the lowest altitude.
func (t *Table) Best(w scenario.Weather) flight.Setting {
	w = t.rounded(w)
	once, ok := t.best.Load(w)
	if !ok {
		once, _ = t.best.LoadOrStore(w, sync.OnceValue(func() flight.Setting { return t.Search(t.SmearLimitMps(w), Steady(w)) }))
	}
	return once.(func() flight.Setting)()
}

// SmearLimitMps is the speed that smears a picture by one cell of a marker.
func (t *Table) SmearLimitMps(w scenario.Weather) float64 {
	exposureS, _ := t.Camera.Expose(w.LightLux)
	return t.Camera.Geometry.DetailM / exposureS
}

// Search returns the passing setting that covers ground fastest. Coverage
// rises with speed until smear takes over, so it climbs to the one peak from a
// first guess at the speed.
func (t *Table) Search(guessMps float64, weathers Weathers) flight.Setting {
	const step = 1.15
	l := t.Limits
	at := func(speedMps float64) flight.Setting {
		return t.Ceiling(max(l.MinSpeedMps, min(speedMps, l.MaxSpeedMps)), weathers)
	}
	rate := func(s flight.Setting) float64 { return s.SpeedMps * s.AltitudeM }
	best := at(guessMps)
	// With next to no smear at the top speed, nothing slower can be better.
	if guessMps > 3*l.MaxSpeedMps {
		return t.flyable(best)
	}
	for best.SpeedMps < l.MaxSpeedMps {
		faster := at(best.SpeedMps * step)
		if rate(faster) <= rate(best) {
			break
		}
		best = faster
	}
	for best.SpeedMps > l.MinSpeedMps && best.SpeedMps <= guessMps && best.AltitudeM < l.MaxAltitudeM {
		slower := at(best.SpeedMps / step)
		if rate(slower) <= rate(best) && best.AltitudeM > 0 {
			break
		}
		best = slower
	}
	return t.flyable(best)
}

func (t *Table) flyable(s flight.Setting) flight.Setting {
	return flight.Setting{SpeedMps: s.SpeedMps, AltitudeM: max(s.AltitudeM, t.Limits.MinAltitudeM)}
}

// Ceiling finds the greatest altitude that passes at a speed, or 0 if none
// does. It is a staircase (Robbins and Monro, 1951): each marker that is read
// raises the altitude a little, and each miss lowers it by as much more as
// makes it settle at TablePass. The mean of the later steps is good to about 1%.
func (t *Table) Ceiling(speedMps float64, weathers Weathers) flight.Setting {
	const settling, averaged = 500, 9000
	var room camera.Darkroom
	// The staircase may stray a little past the limits, so that they do not bias it.
	lowest, highest := math.Log(0.85*t.Limits.MinAltitudeM), math.Log(1.15*t.Limits.MaxAltitudeM)
	level, sum := (lowest+highest)/2, 0.0
	for n := 1; n <= settling+averaged; n++ {
		s := flight.Setting{SpeedMps: speedMps, AltitudeM: math.Exp(level)}
		gain := max(0.006, 0.6*math.Pow(0.01, float64(n)/settling))
		if level += gain * (1 - TablePass); !t.Trial(s, weathers(s, n), n, &room) {
			level -= gain
		}
		if level = max(lowest, min(level, highest)); n > settling {
			sum += level
		}
	}
	altitudeM := min(math.Exp(sum/averaged), t.Limits.MaxAltitudeM)
	if altitudeM < t.Limits.MinAltitudeM {
		altitudeM = 0
	}
	return flight.Setting{SpeedMps: speedMps, AltitudeM: altitudeM}
}

// Passes reports whether a setting identifies at least that share of markers.
// It renders them until the verdict is beyond doubt, or 50 misses would be allowed.
func (t *Table) Passes(s flight.Setting, weathers Weathers, share float64) bool {
	const batch = 10
	most := int(50 / (1 - share))
	var room camera.Darkroom
	excess := 0.0 // Misses beyond those allowed.
	for n := 1; n <= most; n++ {
		if excess -= 1 - share; !t.Trial(s, weathers(s, n), n, &room) {
			excess++
		}
		if n%batch == 0 && math.Abs(excess) > 2.5*math.Sqrt(share*(1-share)*float64(n)) {
			break
		}
	}
	return excess <= 0
}

// rounded merges weathers that give all but the same pictures.
func (t *Table) rounded(w scenario.Weather) scenario.Weather {
	near := func(value, step float64) float64 { return math.Exp(math.Round(math.Log(value)/step) * step) }
	// Steps of 1.5% in thick fog, widening once the ground shows from any height.
	faint := 3 / t.Limits.MaxAltitudeM / 4
	extinction := max(1e-9, near(1+3/w.VisibilityM/faint, 0.0125)-1) * faint
	return scenario.Weather{
		VisibilityM: 3 / extinction,
		LightLux:    near(min(w.LightLux, 1e5), 0.05),
		WindMps:     math.Round(2*w.WindMps) / 2,
	}
}

// Trial reports whether the table's nth marker is identified.
func (t *Table) Trial(s flight.Setting, w scenario.Weather, n int, room *camera.Darkroom) bool {
	const spreadM = 20000
	rng := rand.New(rand.NewPCG(uint64(n), 3))
	at := flight.Vec{X: spreadM * rng.Float64(), Y: spreadM * rng.Float64(), Z: s.AltitudeM}
	across, along := t.Camera.Geometry.FootprintM(s.AltitudeM)
	marker := NewMarker(at.X+0.2*along*(rng.Float64()-0.5), at.Y+0.7*across*(rng.Float64()-0.5), t.Camera.Geometry.DetailM, rng)
	shot := t.Camera.Shoot(flight.State{Position: at, HeightM: s.AltitudeM, Velocity: flight.Vec{X: s.SpeedMps}}, w, rng)
	shot.Meter(t.Ground, 4)
	room.Load(&shot)
	return marker.Read(&shot, marker.Render(&shot, t.Ground, room, rng))
}
