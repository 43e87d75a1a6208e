package route

import (
	"math/rand/v2"
	"testing"

	"github.com/paulmach/orb"
)

func TestEveryFieldIsCoveredFromInsideItsFence(t *testing.T) {
	skies := map[string]sky{"clear": steady(120), "showers": showers(600, 200), "fog bank": fogBank(1200, 850, 320)}
	for name, f := range fields(t) {
		for weather, best := range skies {
			if testing.Short() && weather != "showers" {
				continue
			}
			flight := fly(f, best, rand.New(rand.NewPCG(7, 7)))
			if share := flight.photographed(f, 1); !flight.Finished || share < 0.995 {
				t.Errorf("%s in %s: finished %v with %.4f photographed", name, weather, flight.Finished, share)
			}
			for _, p := range flight.Track {
				if !f.Fence.Contains(p) {
					t.Fatalf("%s in %s: %v is outside the fence", name, weather, orb.Round(p, 1))
				}
			}
		}
	}
}
