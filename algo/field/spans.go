package field

import (
	"cmp"
	"slices"

	"github.com/paulmach/orb"
)

// Span is the stretch of a straight line from Lo to Hi. It is empty unless Lo < Hi.
type Span struct{ Lo, Hi float64 }

// Length is negative for some empty spans.
func (s Span) Length() float64 { return s.Hi - s.Lo }

// Clip is the part of s that lies in t.
func (s Span) Clip(t Span) Span { return Span{max(s.Lo, t.Lo), min(s.Hi, t.Hi)} }

// Spans are in ascending order and do not meet.
type Spans []Span

// Length is the sum of the spans' lengths.
func (s Spans) Length() float64 {
	total := 0.0
	for _, span := range s {
		total += span.Length()
	}
	return total
}

// Within is the length of the spans that lies in t.
func (s Spans) Within(t Span) float64 {
	total := 0.0
	for _, span := range s {
		total += max(0, span.Clip(t).Length())
	}
	return total
}

// Without removes cut from the spans, in place.
func (s Spans) Without(cut Span) Spans {
	if !(cut.Lo < cut.Hi) {
		return s
	}
	for i := len(s) - 1; i >= 0; i-- {
		switch span := s[i]; {
		case span.Lo >= cut.Hi || span.Hi <= cut.Lo:
		case span.Lo < cut.Lo && span.Hi > cut.Hi:
			s[i].Hi = cut.Lo
			return slices.Insert(s, i+1, Span{cut.Hi, span.Hi})
		case span.Lo < cut.Lo:
			s[i].Hi = cut.Lo
		case span.Hi > cut.Hi:
			s[i].Lo = cut.Hi
		default:
			s = slices.Delete(s, i, i+1)
		}
	}
	return s
}

// Clip returns the parts of s that lie in t.
func (s Spans) Clip(t Spans) Spans {
	var both Spans
	for len(s) > 0 && len(t) > 0 {
		if c := s[0].Clip(t[0]); c.Lo < c.Hi {
			both = append(both, c)
		}
		if s[0].Hi < t[0].Hi {
			s = s[1:]
		} else {
			t = t[1:]
		}
	}
	return both
}

// Slice returns the values of y at which (x, y) lies in the area.
func Slice(area orb.MultiPolygon, x float64) Spans {
	var spans Spans
	for _, polygon := range area {
		part := sliceRing(polygon[0], x)
		for _, hole := range polygon[1:] {
			for _, cut := range sliceRing(hole, x) {
				part = part.Without(cut)
			}
		}
		spans = append(spans, part...)
	}
	return Union(spans)
}

// Union orders and joins spans, in place.
func Union(spans []Span) Spans {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Lo, b.Lo) })
	merged := spans[:0]
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Lo <= merged[last].Hi {
			merged[last].Hi = max(merged[last].Hi, span.Hi)
		} else if span.Lo < span.Hi {
			merged = append(merged, span)
		}
	}
	return merged
}

func sliceRing(ring orb.Ring, x float64) Spans {
	var ys []float64
	for i := 1; i < len(ring); i++ {
		if a, b := ring[i-1], ring[i]; (a[0] <= x) != (b[0] <= x) {
			ys = append(ys, a[1]+(b[1]-a[1])*(x-a[0])/(b[0]-a[0]))
		}
	}
	slices.Sort(ys)
	var spans Spans
	for i := 1; i < len(ys); i += 2 {
		spans = append(spans, Span{ys[i-1], ys[i]})
	}
	return spans
}
