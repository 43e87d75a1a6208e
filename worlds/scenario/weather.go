package scenario

import "math"

// Weather is the state of the air and the light at one place and time.
type Weather struct {
	VisibilityM float64
	LightLux    float64
	WindMps     float64
}

// Period is the weather from AtS on, reached from the period before over RampS.
type Period struct {
	AtS, RampS float64
	Weather
}

// Patch is weather that belongs to a place. It holds in full within RadiusM of
// a point measured from the field's south-west corner, and fades over EdgeM
// beyond that. A NaN value in Weather leaves that value as it is elsewhere.
type Patch struct {
	XM, YM, RadiusM, EdgeM float64
	Weather
}

// At returns the weather at a time since the start, and at a point measured
// from the field's south-west corner.
func (s *Scenario) At(timeS, xM, yM float64) Weather {
	w := s.overField(timeS)
	for _, p := range s.Patches {
		beyond := math.Hypot(xM-p.XM, yM-p.YM) - p.RadiusM
		w = blend(p.filledFrom(w), w, progress(beyond, p.EdgeM))
	}
	return w
}

func (s *Scenario) overField(timeS float64) Weather {
	w := s.Weather[0].Weather
	if s.RepeatS > 0 && timeS >= s.RepeatS {
		w = s.after(w, s.RepeatS)
		timeS = math.Mod(timeS, s.RepeatS)
	}
	return s.after(w, timeS)
}

// after runs the list of periods from the weather w up to a time. A ramp that
// the next period cuts short is left from the point that it had reached.
func (s *Scenario) after(w Weather, timeS float64) Weather {
	for i, p := range s.Weather {
		if p.AtS > timeS {
			break
		}
		until := timeS
		if i+1 < len(s.Weather) {
			until = min(until, s.Weather[i+1].AtS)
		}
		w = blend(w, p.Weather, progress(until-p.AtS, p.RampS))
	}
	return w
}

// progress is the share of a span that is behind, from 0 to 1.
func progress(done, span float64) float64 {
	if done >= span {
		return 1
	}
	return max(0, done/span)
}

// blend moves visibility and light geometrically, and wind evenly.
func blend(from, to Weather, share float64) Weather {
	if share == 1 {
		return to
	}
	return Weather{
		VisibilityM: from.VisibilityM * math.Pow(to.VisibilityM/from.VisibilityM, share),
		LightLux:    from.LightLux * math.Pow(to.LightLux/from.LightLux, share),
		WindMps:     from.WindMps + (to.WindMps-from.WindMps)*share,
	}
}

func (w Weather) filledFrom(other Weather) Weather {
	or := func(value, fallback float64) float64 {
		if math.IsNaN(value) {
			return fallback
		}
		return value
	}
	return Weather{or(w.VisibilityM, other.VisibilityM), or(w.LightLux, other.LightLux), or(w.WindMps, other.WindMps)}
}
