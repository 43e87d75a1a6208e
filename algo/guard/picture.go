package guard

import (
	"time"

	"harrier/algo/number"
)

// Picture is the verdict on one picture. Where only a detector's quality is
// known, the other numbers stay 0.
type Picture struct {
	Usable                          bool
	Quality, Transmission, Contrast float64
	// VisibilityM is 0 when unknown.
	VisibilityM float64
	// Blank says that the picture shows no ground at all.
	Blank bool
}

// clearerThan reports a gain too large to be put down to different ground.
// Contrast varies more with the ground than with anything else, so it counts
// alone only in haze so thick that the other two measures have bottomed out.
func (p Picture) clearerThan(q Picture) bool {
	const thickHaze = 0.25
	return p.Quality > q.Quality+0.1 ||
		p.Transmission > 1.1*q.Transmission+0.02 && p.Contrast >= q.Contrast/2 ||
		q.Transmission < thickHaze && p.Contrast > 1.3*q.Contrast+0.002
}

const windowSize = 5

// window keeps the median of the last few pictures, which a pond or one bad
// frame does not move.
type window struct {
	recent  [windowSize]Picture
	count   int
	seen    time.Time
	typical Picture
}

func (w *window) full() bool { return w.count >= windowSize }

func (w *window) add(now time.Time, p Picture) {
	w.recent[w.count%windowSize] = p
	w.count++
	w.seen = now

	n := min(w.count, windowSize)
	var quality, transmission, contrast, visibility [windowSize]float64
	usable, blank := 0, 0
	for i, p := range w.recent[:n] {
		quality[i], transmission[i], contrast[i], visibility[i] = p.Quality, p.Transmission, p.Contrast, p.VisibilityM
		if p.Usable {
			usable++
		}
		if p.Blank {
			blank++
		}
	}
	w.typical = Picture{2*usable > n, number.Median(quality[:n]), number.Median(transmission[:n]), number.Median(contrast[:n]), number.Median(visibility[:n]), 2*blank > n}
}
