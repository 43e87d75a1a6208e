package route

import (
	"cmp"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"harrier/algo/field"
)

// bestDirection is the direction of lines, anticlockwise from east, that needs
// the fewest turns. A line ends wherever it meets the outline, so turns are in
// proportion to the outline's extent across the lines, whatever the swath. That
// is least along one of the sides.
func bestDirection(area orb.MultiPolygon) float64 {
	var sides []orb.Point
	for _, ring := range slices.Concat(area...) {
		for i := 1; i < len(ring); i++ {
			sides = append(sides, orb.Point{ring[i][0] - ring[i-1][0], ring[i][1] - ring[i-1][1]})
		}
	}
	slices.SortStableFunc(sides, func(a, b orb.Point) int {
		return cmp.Compare(planar.Distance(b, orb.Point{}), planar.Distance(a, orb.Point{}))
	})
	const longestSides = 200
	best, least := 0.0, math.Inf(1)
	for _, along := range sides[:min(len(sides), longestSides)] {
		angle := math.Remainder(math.Atan2(along[1], along[0]), math.Pi)
		across, extent := field.Rotate(orb.Point{0, 1}, angle), 0.0
		for _, side := range sides {
			extent += math.Abs(side[0]*across[0] + side[1]*across[1])
		}
		if extent < least*(1-1e-9) {
			best, least = angle, extent
		}
	}
	return best
}
