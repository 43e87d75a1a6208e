package scene

import (
	"encoding/xml"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/algo/field"
	"harrier/algo/flight"
	"harrier/worlds/judge"
)

func lay(t *testing.T, name string) *Scene {
	t.Helper()
	landscape, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	f, err := field.Rectangle(800, 600)
	if err != nil {
		t.Fatal(err)
	}
	camera := flight.Camera{WidthPx: 640, HeightPx: 480, FovDeg: 73, PeriodS: 1, DetailM: 0.5}
	return New(landscape, f, camera, judge.Scatter(f, 500, camera.DetailM, rand.New(rand.NewPCG(1, 1))), 0.05, 1)
}

func TestAWorldNeedsOnlyTheFilesBesideIt(t *testing.T) {
	references := regexp.MustCompile(`<(?:uri|albedo_map)>([^<]*)`)
	for _, name := range Names() {
		dir := t.TempDir()
		path, err := lay(t, name).Write(dir, Free)
		if err != nil {
			t.Fatal(err)
		}
		sdf, _ := os.ReadFile(path)
		if err := xml.Unmarshal(sdf, new(struct{})); err != nil {
			t.Error(err)
		}
		found := references.FindAllSubmatch(sdf, -1)
		for _, reference := range found {
			if _, err := os.Stat(filepath.Join(dir, string(reference[1]))); err != nil {
				t.Error(err)
			}
		}
		if len(found) < 10 {
			t.Errorf("%s refers to %d files", name, len(found))
		}
	}
}

func TestBarnsStandInTheFieldAndHideNoMarker(t *testing.T) {
	s := lay(t, "Hillside")
	inField := 0
	for _, barn := range s.barns {
		if barn.X > 0 && barn.X < 800 && barn.Y > 0 && barn.Y < 600 {
			inField++
		}
		for _, m := range s.markers {
			// A picture's corner is 42.8° from straight down.
			if math.Hypot(m.X-barn.X, m.Y-barn.Y) < barnSideM/math.Sqrt2+barnHeightM*math.Tan(42.8*math.Pi/180) {
				t.Fatalf("the barn at %v can hide the marker at %.0f, %.0f", barn, m.X, m.Y)
			}
		}
	}
	if inField < 3 {
		t.Errorf("%d barns are in the field", inField)
	}
}

func TestTheSolidSlopeIsTheGroundThatIsDrawn(t *testing.T) {
	s := lay(t, "hillside")
	slab := s.solids()[1]
	for _, onTop := range []r3.Vec{{}, {X: 300, Y: -200}, {X: -300, Y: 100}} {
		onTop.Z = slab.Size.Z / 2
		p := r3.Add(slab.Centre, r3.Rotate(r3.Rotate(onTop, slab.Angles.Y, r3.Vec{Y: 1}), slab.Angles.Z, r3.Vec{Z: 1}))
		if drawn := s.ElevationM(p.X, p.Y); drawn < 1 || math.Abs(p.Z-drawn) > 1e-6 {
			t.Errorf("the solid has its top at %v, where the ground is at %v m", p, drawn)
		}
	}
}
