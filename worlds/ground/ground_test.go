package ground

import (
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// seen returns the reflectance of 64 by 64 pixels.
func seen(g Ground, xM, yM, pixelM float64) []float64 {
	pixels := make([]float32, 64*64)
	g.Fill(pixels, View{Width: 64, Height: 64, X: xM, Y: yM, StepX: pixelM})
	wide := make([]float64, len(pixels))
	for i, value := range pixels {
		wide[i] = float64(value)
	}
	return wide
}

func TestTheCountrysideIsPartlyBoldAndPartlyNearlyFeatureless(t *testing.T) {
	var contrasts []float64
	for i := range 400 {
		pixels := seen(Countryside(), float64(i%20*100-1000), float64(i/20*100-1000), TexelM)
		if slices.Min(pixels) <= 0 || slices.Max(pixels) > 1 {
			t.Fatalf("reflectances from %g to %g", slices.Min(pixels), slices.Max(pixels))
		}
		mean, deviation := stat.MeanStdDev(pixels, nil)
		contrasts = append(contrasts, deviation/mean)
	}
	slices.Sort(contrasts)
	if plain, bold := contrasts[40], contrasts[300]; plain > 0.05 || bold < 0.2 {
		t.Errorf("a tenth has a contrast under %.3f, and a quarter over %.3f", plain, bold)
	}
}

func TestAShiftedGroundIsAnotherPartOfTheSame(t *testing.T) {
	if g := Countryside(); !slices.Equal(seen(Shifted(g, 300, -40), 1, 2, 0.03), seen(g, 301, -38, 0.03)) {
		t.Error("the pixels differ")
	}
}

// chequered saves a board of single pixels in a subfolder, and returns the folder above.
func chequered(t *testing.T, side int) string {
	board := image.NewGray(image.Rect(0, 0, side, side))
	for i := range board.Pix {
		board.Pix[i] = uint8(50 + 100*((i+i/side)%2))
	}
	folder := t.TempDir()
	if err := os.Mkdir(filepath.Join(folder, "site"), 0o700); err != nil {
		t.Fatal(err)
	}
	file, err := os.Create(filepath.Join(folder, "site", "board.PNG"))
	if err != nil || png.Encode(file, board) != nil || file.Close() != nil {
		t.Fatal("cannot save the board: ", err)
	}
	return folder
}

func TestAPhotographsPixelIsACamerasPixelAt20MetresAndAveragesFromHigher(t *testing.T) {
	g, err := Photographs(chequered(t, 64))
	if err != nil {
		t.Fatal(err)
	}
	if pixelM := 2 * 20 * math.Tan(36.5*math.Pi/180) / 4000; math.Abs(TexelM/pixelM-1) > 0.001 {
		t.Errorf("a texel is %g m, and a pixel %g m", TexelM, pixelM)
	}
	// Codes 50 and 150 are 0.0319 and 0.3050 of white, which makes a contrast of 0.81.
	if mean, deviation := stat.MeanStdDev(seen(g, TexelM/2, TexelM/2, TexelM), nil); math.Abs(mean-0.18) > 0.002 || math.Abs(deviation/mean-0.81) > 0.01 {
		t.Errorf("from 20 m: %.3f ± %.3f", mean, deviation)
	}
	if mean, deviation := stat.MeanStdDev(seen(g, -7, 3, 3*TexelM), nil); math.Abs(mean-0.18) > 0.002 || deviation > 0.001 {
		t.Errorf("from 60 m: %.3f ± %.3f", mean, deviation)
	}
}

func TestAFolderThatCannotBeGroundSaysWhy(t *testing.T) {
	for folder, want := range map[string]string{t.TempDir(): "no JPEG or PNG", chequered(t, 16): "board.PNG: a ground photograph needs at least 32 pixels"} {
		if _, err := Photographs(folder); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
