package coverage

import (
	"math"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
	"pgregory.net/rapid"
)

var square = orb.MultiPolygon{orb.Bound{Max: orb.Point{200, 200}}.ToPolygon()}

func TestAPictureCoversItsOwnAreaAtAnyAngle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := New(square, rapid.Float64Range(-4, 4).Draw(t, "angle"), 0.2)
		f := Footprint{Centre: orb.Point{90, 110}, Yaw: rapid.Float64Range(-4, 4).Draw(t, "yaw"), AcrossM: 80, AlongM: 60}
		gain := m.GainM2(f)
		m.Add(f)
		if covered := m.TotalM2() - m.LeftM2(); math.Abs(covered/4800-1) > 0.005 || math.Abs(gain-covered) > 1e-6 {
			t.Fatalf("covered %g m², having promised %g", covered, gain)
		}
		if gaps := planar.Area(m.Gaps()); math.Abs(gaps/m.LeftM2()-1) > 0.005 {
			t.Fatalf("gaps of %g m², with %g left", gaps, m.LeftM2())
		}
	})
}

func TestTheOverlapCountsOnlyAtTheOutline(t *testing.T) {
	m := New(square, 0, 0.5)
	m.AddCentral(Footprint{Centre: orb.Point{100, 49}, AcrossM: 100, AlongM: 60}, 0.3, 0.3)
	if got := m.Columns[m.Column(100)]; len(got) != 1 || math.Abs(got[0].Lo-84) > 1e-6 {
		t.Errorf("left %v, want from 84 m, which is 15%% inside the picture's far side", got)
	}
}
