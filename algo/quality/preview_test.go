package quality

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"harrier/algo/srgb"
)

func TestPreviewIsTheMeanOfEachWholeBinInLinearLight(t *testing.T) {
	for _, c := range []struct {
		side   int // of a bin
		within float64
	}{{1, 1e-6}, {3, 1e-6}, {20, 1e-5}, {62, 0.012}} {
		img := image.NewGray(image.Rect(0, 0, PreviewWidth*c.side, PreviewHeight*c.side))
		rng := rand.New(rand.NewPCG(1, 1))
		var want, got [PreviewWidth * PreviewHeight]float32
		for i := range img.Pix {
			x, y := i%img.Stride, i/img.Stride
			// Each bin is brighter at its edges, so its middle misleads.
			img.Pix[i] = uint8(40 + rng.IntN(60) + 120*max(x%c.side-c.side/2, c.side/2-x%c.side)/c.side)
			want[y/c.side*PreviewWidth+x/c.side] += srgb.Linear8[img.Pix[i]] / float32(c.side*c.side)
		}
		f := FromImage(img)
		Preview(&f, &got)
		for i := range got {
			if math.Abs(float64(got[i]-want[i])) > c.within {
				t.Fatalf("bin %d of side %d is %v, want %v", i, c.side, got[i], want[i])
			}
		}
	}
}
