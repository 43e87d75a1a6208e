package ground

import (
	"fmt"
	"image"
	"image/color"
	"math/bits"

	"gonum.org/v1/gonum/blas/blas32"

	"harrier/algo/srgb"
	"harrier/formats/picture"
)

const (
	// maxPhotographs bounds the memory: a larger folder is sampled evenly.
	maxPhotographs = 64
	maxTileSide    = 512
	minTileSide    = 32
	midGrey        = 0.18
)

// photographs lays square cuttings at random, each upright or transposed.
type photographs struct{ tiles []texture }

// Photographs tiles the ground from the JPEG and PNG files in a folder and its
// subfolders. A photograph gives reflectance only up to a factor, which its
// camera's exposure chose, so the folder's mean is set to mid-grey.
func Photographs(dir string) (Ground, error) {
	files, err := picture.FilesIn(dir)
	if err != nil {
		return nil, err
	}
	var cuttings []raster
	side := maxTileSide
	count := min(len(files), maxPhotographs)
	for i := range count {
		file := files[i*len(files)/count]
		img, err := picture.Read(file)
		if err != nil {
			return nil, err
		}
		shorter := min(img.Bounds().Dx(), img.Bounds().Dy())
		if shorter < minTileSide {
			return nil, fmt.Errorf("%s: a ground photograph needs at least %d pixels a side", file, minTileSide)
		}
		own := min(maxTileSide, 1<<(bits.Len(uint(shorter))-1))
		side = min(side, own)
		cuttings = append(cuttings, cut(img, own)...)
	}
	var mean float32
	for i, whole := range cuttings {
		tile := newRaster(side)
		for row := range side {
			copy(tile.pix[row*side:][:side], whole.pix[row*whole.side():])
		}
		cuttings[i] = tile
		mean += blas32.Implementation().Sasum(len(tile.pix), tile.pix, 1) / float32(len(tile.pix)*len(cuttings))
	}
	p := &photographs{}
	for _, tile := range cuttings {
		for i, luminance := range tile.pix {
			tile.pix[i] = min(1, luminance*midGrey/max(mean, 1e-3))
		}
		p.tiles = append(p.tiles, newTexture(tile, TexelM))
	}
	return p, nil
}

// cut takes a square from the middle of each quarter of a picture, or as near as fits.
func cut(img image.Image, side int) []raster {
	b := img.Bounds()
	start := func(length, half int) int { return max(0, min(length-side, length*(1+2*half)/4-side/2)) }
	cuttings := make([]raster, 4)
	for q := range cuttings {
		left, top := b.Min.X+start(b.Dx(), q%2), b.Min.Y+start(b.Dy(), q/2)
		cuttings[q] = newRaster(side)
		for i := range cuttings[q].pix {
			cuttings[q].pix[i] = srgb.Linear8[greyAt(img, left+i%side, top+i/side)]
		}
	}
	return cuttings
}

func greyAt(img image.Image, x, y int) uint8 {
	if jpeg, ok := img.(*image.YCbCr); ok {
		return jpeg.Y[jpeg.YOffset(x, y)]
	}
	return color.GrayModel.Convert(img.At(x, y)).(color.Gray).Y
}

func (p *photographs) Fill(dst []float32, v View) {
	// A pixel larger than a tile is given the one tile under its centre.
	for row := range v.Height {
		x, y := v.RowStart(row)
		w := p.tiles[0].walk(v, x, y)
		tileBits := p.tiles[0].levels[w.level].shift + fractionBits
		last := 1<<tileBits - 1<<fractionBits
		out := dst[row*v.Width:][:v.Width]
		for i := range out {
			const half = 1 << (fractionBits - 1)
			x, y := w.x+i*w.dx, w.y+i*w.dy
			column, course := (x+half)>>tileBits, (y+half)>>tileBits
			choice := hash(column, course, 0)
			x, y = max(0, min(last, x-column<<tileBits)), max(0, min(last, y-course<<tileBits))
			if choice&1 == 1 {
				x, y = y, x
			}
			out[i] = p.tiles[(choice>>32)*uint64(len(p.tiles))>>32].levels[w.level].at(x, y)
		}
	}
}
