package quality

import "slices"

// transmission estimates the haze from how dark the darkest ground is.
func transmission(s *spots, mean float64) float64 {
	const airlight, ground = 0.6, 0.18
	slices.Sort(s.dark)
	veil := min(float64(s.dark[len(s.dark)/200])/mean, 1)
	return airlight * (1 - veil) / (airlight*(1-veil) + ground*veil)
}
