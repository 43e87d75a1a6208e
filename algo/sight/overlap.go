package sight

import (
	"math"

	"harrier/algo/flight"
	"harrier/algo/quality"
)

// Preview is a whole picture in coarse bins of linear light, row by row.
type Preview = [quality.PreviewWidth * quality.PreviewHeight]float32

const binsAcross, binsDown = quality.PreviewWidth, quality.PreviewHeight

// A sheet is a preview laid on the ground.
type sheet struct {
	state        flight.State
	sin, cos     float64 // Of the yaw.
	binM, rowM   float64
	darkestShare float64 // The darkest bin over the mean.
	contrast     float64 // The bins' standard deviation over the mean.
	// sums is the summed-area table, less the mean, which keeps its precision.
	sums [(binsAcross + 1) * (binsDown + 1)]float32
}

func (s *sheet) lay(p *Preview, state flight.State, camera flight.Camera) {
	acrossM, alongM := camera.FootprintM(state.HeightM)
	s.state, s.binM, s.rowM = state, acrossM/binsAcross, alongM/binsDown
	s.sin, s.cos = math.Sincos(state.Yaw)
	var mean float64
	darkest := p[0]
	for _, light := range p {
		mean, darkest = mean+float64(light)/float64(len(p)), min(darkest, light)
	}
	s.darkestShare = float64(darkest) / mean
	var squares float32
	for row := range binsDown {
		var sum float32
		above, out := s.sums[row*(binsAcross+1)+1:], s.sums[(row+1)*(binsAcross+1)+1:]
		for i, light := range p[row*binsAcross:][:binsAcross] {
			excess := float32(float64(light)/mean - 1)
			sum, squares = sum+excess, squares+excess*excess
			out[i] = above[i] + sum
		}
	}
	s.contrast = math.Sqrt(float64(squares) / float64(len(p)))
}

// light is the mean over a square of ground, as a share of the picture's mean.
func (s *sheet) light(xM, yM, sideM float64) (float64, bool) {
	east, north := xM-s.state.Position.X, yM-s.state.Position.Y
	u, v := (east*s.sin-north*s.cos)/s.binM+binsAcross/2, binsDown/2-(east*s.cos+north*s.sin)/s.rowM
	du, dv := sideM/s.binM/2, sideM/s.rowM/2
	if inside := u >= du && u+du < binsAcross && v >= dv && v+dv < binsDown; !inside {
		return 0, false
	}
	return 1 + (s.sum(u+du, v+dv)-s.sum(u-du, v+dv)-s.sum(u+du, v-dv)+s.sum(u-du, v-dv))/(4*du*dv), true
}

func (s *sheet) sum(u, v float64) float64 {
	column, row := int(u), int(v)
	fu, fv := u-float64(column), v-float64(row)
	at := s.sums[row*(binsAcross+1)+column:]
	return (1-fv)*((1-fu)*float64(at[0])+fu*float64(at[1])) + fv*((1-fu)*float64(at[binsAcross+1])+fu*float64(at[binsAcross+2]))
}

// An overlap is what two pictures show of the ground that they share. Because
// it is the same ground, a lake or a ploughed field cannot pass for haze.
type overlap struct {
	// loss is the log of how much its contrast fell from the first picture to
	// the second. It means nothing unless the two are alike; rough, which
	// counts noise as contrast, always means something.
	loss  quality.Estimate
	rough float64
	alike bool
	// before and after are its mean light, as a share of each picture's.
	before, after float64
}

// compare reports false when two pictures share too little ground. noise is a
// pixel's, as a share of the mean.
func compare(before, after *sheet, noise float64) (overlap, bool) {
	const (
		squareBins       = 4.5
		columns, rows    = 20, 15
		leastDifferences = 40
		// significant is how many standard errors of correlation show that it is the same ground.
		significant = 4
		// leastCorrelation is what it must come to without the noise.
		leastCorrelation = 0.7
		// leastPixels is the fewest that a bin is the mean of.
		leastPixels = 400
		// floor is the error that resampling leaves, however well the two agree.
		floor = 0.004
		// binBlur is how much a picture's own bins add to the square of a square's side.
		binBlur = 3.5
	)
	// The sharper picture takes larger squares, so that both are blurred alike.
	coarsestM := max(before.binM, after.binM)
	side := func(s *sheet) float64 {
		return math.Sqrt((squareBins*squareBins+binBlur)*coarsestM*coarsestM - binBlur*s.binM*s.binM)
	}
	sideA, sideB := side(before), side(after)
	// Differences between squares two steps apart leave out vignetting and uneven light.
	var lights [rows][columns][2]float64
	var meanA, meanB, squares, aa, bb, ab, fourth, n float64
	for row := range rows {
		for column := range columns {
			right := (float64(column) - (columns-1)/2.0) / columns * (binsAcross - squareBins) * after.binM
			ahead := (float64(row) - (rows-1)/2.0) / rows * (binsDown - squareBins) * after.rowM
			x, y := after.state.Position.X+right*after.sin+ahead*after.cos, after.state.Position.Y-right*after.cos+ahead*after.sin
			a, inA := before.light(x, y, sideA)
			b, inB := after.light(x, y, sideB)
			if !inA || !inB {
				continue
			}
			lights[row][column], meanA, meanB, squares = [2]float64{a, b}, meanA+a, meanB+b, squares+1
			for _, other := range [...][2]int{{row - 2, column}, {row, column - 2}} {
				if other[0] < 0 || other[1] < 0 || lights[other[0]][other[1]][0] == 0 {
					continue
				}
				da, db := a-lights[other[0]][other[1]][0], b-lights[other[0]][other[1]][1]
				aa, bb, ab, fourth, n = aa+da*da, bb+db*db, ab+da*db, fourth+da*da*da*da, n+1
			}
		}
	}
	if n < leastDifferences {
		return overlap{}, false
	}
	// Over plain ground much of the contrast is noise, which haze does not dim.
	// What the pictures do not share is taken for noise, as far as it can be that.
	unshared := (aa+bb)/2 - math.Hypot((aa-bb)/2, ab)
	noise2 := min(unshared, n*2*noise*noise/(leastPixels*squareBins*squareBins))
	// One strong edge is worth few samples, and neighbouring squares overlap.
	correlation, samples := ab/math.Sqrt(aa*bb), 0.7*aa*aa/fourth
	scatter := max(0, 1-correlation*correlation) / samples
	cleaned := aa * bb / ((aa - noise2) * (bb - noise2))
	// Where plain ground is shared and bold ground lies just beyond it, as off a
	// shore, a sliver of that in one picture would pass for a change of haze.
	const plainer, sliverErr = 4, 0.03
	sliver := sliverErr * max(0, max(before.contrast/math.Sqrt(aa/n), after.contrast/math.Sqrt(bb/n))-plainer)
	return overlap{
		loss: quality.Estimate{
			Value: math.Log((aa-noise2)/(bb-noise2))/2 + math.Log(meanB/meanA),
			Err:   math.Sqrt(scatter*cleaned + sliver*sliver + floor*floor),
		},
		rough:  math.Log(aa/bb) / 2,
		alike:  correlation > significant*math.Sqrt(scatter) && correlation*math.Sqrt(cleaned) > leastCorrelation,
		before: meanA / squares, after: meanB / squares,
	}, true
}
