package field

import (
	"math"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
	"pgregory.net/rapid"
)

func box(x0, y0, x1, y1 float64) orb.Ring {
	return orb.Bound{Min: orb.Point{x0, y0}, Max: orb.Point{x1, y1}}.ToRing()
}

func TestOverlappingPartsCountOnceAndHolesNotAtAll(t *testing.T) {
	f, err := New(orb.MultiPolygon{{box(0, 0, 100, 100), box(10, 10, 20, 20)}, {box(50, 50, 150, 150)}}, Fence{})
	if err != nil {
		t.Fatal(err)
	}
	if got := f.AreaM2(); math.Abs(got-(20000-2500-100)) > 1e-6 {
		t.Errorf("area %g", got)
	}
}

func TestTheStartIsInsideTheFence(t *testing.T) {
	f, err := New(orb.MultiPolygon{{box(0, 0, 100, 100)}}, Fence{Inclusions: []orb.Ring{box(30, 30, 70, 70)}})
	if err != nil || f.Fence.ClearanceM(f.Start()) < 1 {
		t.Errorf("start %v, %v", f.Start(), err)
	}
}

func TestAFenceKnowsWhatLiesAhead(t *testing.T) {
	fence := Fence{Inclusions: []orb.Ring{box(0, 0, 100, 100)}, Exclusions: []orb.Ring{box(40, 40, 60, 60)}}
	if got := fence.ReachM(orb.Point{10, 50}, orb.Point{3, 0}); got != 30 {
		t.Errorf("reach %g", got)
	}
	if got := fence.ClearanceM(orb.Point{45, 50}); got != -5 {
		t.Errorf("clearance %g inside an exclusion", got)
	}
	if fence.Clear(orb.Point{10, 38}, orb.Point{90, 38}, 3) || !fence.Clear(orb.Point{10, 38}, orb.Point{90, 38}, 1) {
		t.Error("a path 2 m from the fence is clear by 1 m, and not by 3")
	}
}

func TestASliceHoldsThePointsThatTheFenceDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		at := func(name string) orb.Point {
			return orb.Point{rapid.Float64Range(-99, 99).Draw(t, name+" x"), rapid.Float64Range(-99, 99).Draw(t, name+" y")}
		}
		fence := Fence{Inclusions: []orb.Ring{Circle(at("a"), 90, 7)}, Exclusions: []orb.Ring{Circle(at("b"), 40, 5)}}
		p := at("p")
		inSlice := fence.Slice(p[0]).Within(Span{p[1] - 1e-6, p[1] + 1e-6}) > 0
		if math.Abs(fence.ClearanceM(p)) > 1e-3 && inSlice != fence.Contains(p) {
			t.Fatalf("in the slice: %v", inSlice)
		}
	})
}

func TestGeographicUndoesLocal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o := Origin{rapid.Float64Range(-80, 80).Draw(t, "latitude"), rapid.Float64Range(-180, 180).Draw(t, "longitude")}
		p := orb.Point{rapid.Float64Range(-MaxExtentM, MaxExtentM).Draw(t, "x"), rapid.Float64Range(-MaxExtentM, MaxExtentM).Draw(t, "y")}
		if off := planar.Distance(o.Local(o.Geographic(p)), p); off > 0.01 {
			t.Fatalf("off by %g m", off)
		}
	})
}
