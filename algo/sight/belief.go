package sight

import "math"

type vector [states]float64

// A belief is a Gaussian over the haze filter's state. Its few operations are
// written out, on arrays, so that a picture costs no allocation.
type belief struct {
	mean       vector
	covariance [states]vector
}

// mix is the Gaussian with the mean and covariance of a weighted mixture.
func mix(parts *[moods]belief, weights [moods]float64) (b belief) {
	total := 0.0
	for _, w := range weights {
		total += w
	}
	for k, w := range weights {
		for i := range states {
			b.mean[i] += w / total * parts[k].mean[i]
		}
	}
	for k, w := range weights {
		p := &parts[k]
		for i := range states {
			for j := range states {
				b.covariance[i][j] += w / total * (p.covariance[i][j] + (p.mean[i]-b.mean[i])*(p.mean[j]-b.mean[j]))
			}
		}
	}
	return b
}

// decay keeps a share of one element's distance from rest, and adds noise.
func (b *belief) decay(i int, rest, kept, noise float64) {
	b.mean[i] = rest + kept*(b.mean[i]-rest)
	for j := range states {
		b.covariance[i][j] *= kept
		b.covariance[j][i] *= kept
	}
	b.covariance[i][i] += noise * noise
}

// reset forgets one element, for a guess of zero.
func (b *belief) reset(i int, spread float64) { b.decay(i, 0, 0, spread) }

// bound narrows one element's spread to at most that much.
func (b *belief) bound(i int, spread float64) {
	if b.covariance[i][i] > spread*spread {
		b.decay(i, b.mean[i], spread/math.Sqrt(b.covariance[i][i]), 0)
	}
}

// add adds element from to element to.
func (b *belief) add(to, from int) {
	b.mean[to] += b.mean[from]
	for j := range states {
		b.covariance[to][j] += b.covariance[from][j]
	}
	for j := range states {
		b.covariance[j][to] += b.covariance[j][from]
	}
}

// update takes one measurement, whose expected value and gradient predict
// gives, and returns its likelihood. That has Student's heavy tails, so that
// one odd picture does not settle the mood.
func (b *belief) update(measured, err float64, predict func(vector) (float64, vector)) float64 {
	const iterations, freedom = 3, 6
	x := b.mean
	var cross vector
	var surprise, variance float64
	for range iterations {
		expected, gradient := predict(x)
		surprise, variance, cross = measured-expected, err*err, vector{}
		for i := range states {
			surprise += gradient[i] * (x[i] - b.mean[i])
			for j := range states {
				cross[i] += b.covariance[i][j] * gradient[j]
			}
			variance += gradient[i] * cross[i]
		}
		for i := range states {
			x[i] = b.mean[i] + cross[i]*surprise/variance
		}
	}
	b.mean = x
	for i := range states {
		for j := range states {
			b.covariance[i][j] -= cross[i] * cross[j] / variance
		}
	}
	return math.Pow(1+surprise*surprise/variance/freedom, -(freedom+1)/2.0) / math.Sqrt(variance)
}
