package ground

import (
	"math"
	"math/rand/v2"
	"sync"
)

// A cover is one kind of surface.
type cover struct {
	// Reflectance lies between these, differing from parcel to parcel.
	darkest, lightest float64
	// mottle is the contrast over metres, and grain that over centimetres.
	mottle, grain float64
	// rows is the contrast of crop rows; rowsX and rowsY count them across the grain's raster.
	rows         float64
	rowsX, rowsY int
}

const (
	meadow = iota
	cropNorth
	cropSlanted
	stubble
	ploughed
	wood
	water
	road
)

var covers = [...]cover{
	meadow:      {0.10, 0.20, 0.12, 0.30, 0, 0, 0},
	cropNorth:   {0.10, 0.22, 0.08, 0.20, 0.45, 6, 0},
	cropSlanted: {0.12, 0.24, 0.08, 0.20, 0.35, 3, 8},
	stubble:     {0.22, 0.32, 0.06, 0.15, 0.10, 0, 19},
	ploughed:    {0.08, 0.16, 0.02, 0.04, 0.03, 0, 12},
	wood:        {0.06, 0.11, 0.50, 0.60, 0, 0, 0},
	water:       {0.05, 0.05, 0.005, 0.01, 0, 0, 0},
	road:        {0.24, 0.24, 0.04, 0.08, 0, 0, 0},
}

const (
	landSide  = 2048 // Texels of one metre.
	grainSide = 512
	parcelM   = 150
)

type countryside struct {
	land  texture
	cover []uint8
	grain [len(covers)]texture
}

// Countryside returns fields, woods, roads and water, some of it nearly
// featureless. It repeats every 2,048 m.
var Countryside = sync.OnceValue(func() Ground {
	rng := rand.New(rand.NewPCG(1, 1))
	c := &countryside{cover: make([]uint8, landSide*landSide)}
	land := fractal(landSide, 64, 0.9, rng) // The mottling, replaced below by the reflectance.
	relief := fractal(256, 8, 0.45, rng)
	for i, mottle := range land.pix {
		x, y := float64(i%landSide), float64(i/landSide)
		kind, shade := parcelAt(x, y, float64(relief.at(fixed(x/8), fixed(y/8))))
		k := covers[kind]
		c.cover[i] = uint8(kind)
		land.pix[i] = float32((k.darkest + shade*(k.lightest-k.darkest)) * max(0.1, 1+k.mottle*float64(mottle)))
	}
	c.land = newTexture(land, 1)
	for kind, k := range covers {
		c.grain[kind] = newTexture(k.grainRaster(rng), TexelM)
	}
	return c
})

// parcelAt lays slanted, bent parcels like bricks, with a road along every
// third course. Low ground is water and high ground is wood.
func parcelAt(x, y, relief float64) (kind int, shade float64) {
	across := (0.94*y - 0.34*x + 12*relief) / parcelM
	course := int(math.Floor(across))
	along := (0.94*x+0.34*y)/(parcelM*(0.7+uniform(course, 0, 1))) + uniform(course, 0, 2)
	parcel := int(math.Floor(along))
	switch {
	case relief < -1.45:
		return water, 0
	case course%3 == 0 && (across-float64(course))*parcelM < 6:
		return road, 0
	case relief > 1.2:
		return wood, 0.5
	}
	return int(hash(course, parcel, 3) % (wood + 1)), uniform(course, parcel, 4)
}

func (k cover) grainRaster(rng *rand.Rand) raster {
	var wave [grainSide]float64
	for i := range wave {
		wave[i] = math.Sin(2 * math.Pi * float64(i) / grainSide)
	}
	r := fractal(grainSide, 8, 1, rng)
	for i, noise := range r.pix {
		phase := (k.rowsX*(i%grainSide) + k.rowsY*(i/grainSide)) % grainSide
		r.pix[i] = float32(max(0.05, (1+k.grain*float64(noise))*(1+k.rows*wave[phase])))
	}
	return r
}

func (c *countryside) Fill(dst []float32, v View) {
	for row := range v.Height {
		x, y := v.RowStart(row)
		land, grain := c.land.walk(v, x, y), c.grain[0].walk(v, x, y)
		level := &c.land.levels[land.level]
		metreX, metreY, stepX, stepY := fixed(x), fixed(y), fixed(v.StepX), fixed(v.StepY)
		out := dst[row*v.Width:][:v.Width]
		for i := range out {
			kind := c.cover[(metreY+i*stepY)>>fractionBits&(landSide-1)*landSide+(metreX+i*stepX)>>fractionBits&(landSide-1)]
			out[i] = level.at(land.x+i*land.dx, land.y+i*land.dy) *
				c.grain[kind].levels[grain.level].at(grain.x+i*grain.dx, grain.y+i*grain.dy)
		}
	}
}
