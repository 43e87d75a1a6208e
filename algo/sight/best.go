package sight

import (
	"math"

	"harrier/algo/flight"
)

// Ceiling is the greatest height within the limits at which pictures taken at
// a speed reach the target quality; false means that none does.
func (m *Model) Ceiling(speedMps, target float64, l flight.Limits) (float64, bool) {
	return greatest(l.MinAltitudeM, l.MaxAltitudeM, func(heightM float64) bool {
		return m.Quality(flight.Setting{SpeedMps: speedMps, AltitudeM: heightM}) >= target
	})
}

// Best is the setting that covers ground fastest at the target quality. When
// none reaches it, the result is the lowest altitude, at the speed beyond which
// smear would make matters clearly worse.
func (m *Model) Best(target float64, l flight.Limits) flight.Setting {
	floor := flight.Setting{SpeedMps: l.MinSpeedMps, AltitudeM: l.MinAltitudeM}
	target = min(target, 0.985*m.Quality(floor))
	best := floor
	rate := func(speedMps float64) float64 {
		heightM, ok := m.Ceiling(speedMps, target, l)
		if !ok {
			return -speedMps
		}
		if speedMps*heightM > best.SpeedMps*best.AltitudeM {
			best = flight.Setting{SpeedMps: speedMps, AltitudeM: heightM}
		}
		return speedMps * heightM
	}
	// The rate rises with speed until smear takes over, so it has one peak, and
	// in good light that is at the top speed.
	const resolution = 0.03
	low, high := l.MinSpeedMps, l.MaxSpeedMps
	if top := rate(high); top > 0 && top >= rate(max(low, high*(1-resolution))) {
		return best
	}
	const golden = 0.618
	slow, fast := high-golden*(high-low), low+golden*(high-low)
	slowRate, fastRate := rate(slow), rate(fast)
	for high-low > resolution*high {
		if slowRate > fastRate {
			high, fast, fastRate = fast, slow, slowRate
			slow = high - golden*(high-low)
			slowRate = rate(slow)
		} else {
			low, slow, slowRate = slow, fast, fastRate
			fast = low + golden*(high-low)
			fastRate = rate(fast)
		}
	}
	return best
}

// Fastest is the greatest speed within the limits at which pictures taken from
// a height reach the target quality; false means that none does.
func (m *Model) Fastest(heightM, target float64, l flight.Limits) (float64, bool) {
	return greatest(l.MinSpeedMps, l.MaxSpeedMps, func(speedMps float64) bool {
		return m.Quality(flight.Setting{SpeedMps: speedMps, AltitudeM: heightM}) >= target
	})
}

// greatest bisects for the greatest good value from low to high.
func greatest(low, high float64, good func(float64) bool) (float64, bool) {
	if good(high) {
		return high, true
	}
	if !good(low) {
		return low, false
	}
	for high > 1.003*low {
		if middle := math.Sqrt(low * high); good(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low, true
}
