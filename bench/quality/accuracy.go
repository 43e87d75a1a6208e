// Package quality measures how well, and how fast, package algo/quality
// judges pictures.
package quality

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"

	"harrier/algo/quality"
	"harrier/formats/picture"
)

// Accuracy holds rank correlations with the truth, over spoilt photographs.
type Accuracy struct {
	Rows []Ranking `json:"rows"`
	// HazeWeights are those that fit all the sites best.
	HazeWeights quality.Tones `json:"haze_weights"`
}

// Ranking is the result for one form of picture, at one site or at all.
type Ranking struct {
	Form     string `json:"form"`
	Site     string `json:"site"`
	Pictures int    `json:"pictures"`
	// BlurErrorPx is the median error of the smear's length.
	BlurErrorPx  float64 `json:"blur_error_px"`
	Blur         float64 `json:"blur"`
	Tenengrad    float64 `json:"tenengrad"`
	Transmission float64 `json:"transmission"`
	// HeldOut is Transmission with weights fitted to the other sites alone, or
	// 0 if there is one site.
	HeldOut     float64 `json:"transmission_held_out"`
	DarkChannel float64 `json:"dark_channel"`
}

const allSites = "all"

// forms are the ways in which a camera may deliver a picture.
var forms = []struct {
	name string
	// levelled is whether the ground is first brought to a usual reflectance, as
	// if every photograph had been exposed alike.
	levelled bool
	deliver  func(*image.RGBA) (image.Image, error)
}{
	{"colour", false, func(p *image.RGBA) (image.Image, error) { return p, nil }},
	{"grey", false, func(p *image.RGBA) (image.Image, error) { return greyOf(p), nil }},
	{"jpeg", false, func(p *image.RGBA) (image.Image, error) {
		var file bytes.Buffer
		if err := jpeg.Encode(&file, p, &jpeg.Options{Quality: 90}); err != nil {
			return nil, err
		}
		return picture.Decode(file.Bytes())
	}},
	{"levelled", true, func(p *image.RGBA) (image.Image, error) { return p, nil }},
}

func greyOf(p *image.RGBA) *image.Gray {
	grey := image.NewGray(p.Rect)
	draw.Draw(grey, grey.Rect, p, p.Rect.Min, draw.Src)
	return grey
}

// trial is one spoilt picture in one form.
type trial struct {
	form, site             string
	truth                  weather
	reading                quality.Reading
	tones                  quality.Tones
	heldOut                float64
	tenengrad, darkChannel float64
}

// Rank spoils each photograph below dir several times, with random smear,
// haze, automatic exposure and noise together. Each folder is a site.
func Rank(ctx context.Context, dir string, repeats int, seed uint64) (Accuracy, error) {
	files, err := picture.FilesIn(dir)
	if err != nil {
		return Accuracy{}, err
	}
	byFile := make([][]trial, len(files))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				byFile[i], err = try(file, repeats, rand.New(rand.NewPCG(seed, uint64(i))))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return Accuracy{}, err
	}
	return score(slices.Concat(byFile...))
}

func try(file string, repeats int, rng *rand.Rand) ([]trial, error) {
	ground, err := readScene(file)
	if err != nil {
		return nil, err
	}
	var measure quality.Spectral
	var trials []trial
	for range repeats {
		t := trial{site: filepath.Base(filepath.Dir(file)), truth: drawWeather(rng)}
		var spoilt *image.RGBA
		for i, form := range forms {
			if i == 0 || form.levelled != t.truth.levelled {
				t.truth.levelled = form.levelled
				spoilt = ground.photograph(t.truth, rng)
				t.tenengrad, t.darkChannel = tenengrad(spoilt), darkChannel(spoilt)
			}
			delivered, err := form.deliver(spoilt)
			if err != nil {
				return nil, err
			}
			frame := quality.FromImage(delivered)
			t.form, t.reading = form.name, measure.Measure(&frame, quality.Hints{})
			t.tones = measure.Tones()
			trials = append(trials, t)
		}
	}
	return trials, nil
}

func score(trials []trial) (a Accuracy, err error) {
	var sites []string
	for _, t := range trials {
		if !slices.Contains(sites, t.site) {
			sites = append(sites, t.site)
		}
	}
	for _, site := range sites {
		others := where(trials, func(t trial) bool { return t.site != site })
		if len(others) == 0 {
			break
		}
		weights, err := fitHaze(others)
		if err != nil {
			return a, err
		}
		for i, t := range trials {
			if t.site == site {
				trials[i].heldOut = t.tones.Transmission(weights)
			}
		}
	}
	for _, form := range forms {
		for _, site := range append(sites, allSites) {
			row := rank(where(trials, func(t trial) bool { return t.form == form.name && (t.site == site || site == allSites) }))
			row.Form, row.Site = form.name, site
			a.Rows = append(a.Rows, row)
		}
	}
	a.HazeWeights, err = fitHaze(trials)
	return a, err
}

func where(trials []trial, keep func(trial) bool) []trial {
	return slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return !keep(t) })
}

// fitHaze finds the weights of least squared error in transmission.
func fitHaze(trials []trial) (quality.Tones, error) {
	result, err := optimize.Minimize(optimize.Problem{Func: func(weights []float64) (sum float64) {
		for _, t := range trials {
			miss := t.tones.Transmission(quality.Tones(weights)) - t.truth.transmission
			sum += miss * miss
		}
		return sum
	}}, make([]float64, len(quality.Tones{})), nil, &optimize.NelderMead{SimplexSize: 1})
	if err != nil {
		return quality.Tones{}, fmt.Errorf("fitting the haze weights: %w", err)
	}
	return quality.Tones(result.X), nil
}

func rank(trials []trial) Ranking {
	column := func(of func(trial) float64) []float64 {
		values := make([]float64, len(trials))
		for i, t := range trials {
			values[i] = of(t)
		}
		return values
	}
	smear := column(func(t trial) float64 { return t.truth.smearPx })
	haze := column(func(t trial) float64 { return t.truth.transmission })
	misses := column(func(t trial) float64 { return math.Abs(t.reading.BlurPx.Value - t.truth.smearPx) })
	slices.Sort(misses)
	return Ranking{
		Pictures:     len(trials),
		BlurErrorPx:  stat.Quantile(0.5, stat.Empirical, misses, nil),
		Blur:         spearman(smear, column(func(t trial) float64 { return t.reading.BlurPx.Value })),
		Tenengrad:    spearman(smear, column(func(t trial) float64 { return -t.tenengrad })),
		Transmission: spearman(haze, column(func(t trial) float64 { return t.reading.Transmission })),
		HeldOut:      spearman(haze, column(func(t trial) float64 { return t.heldOut })),
		DarkChannel:  spearman(haze, column(func(t trial) float64 { return -t.darkChannel })),
	}
}

// spearman is the rank correlation, and 0 where either side never varies.
func spearman(x, y []float64) float64 {
	if r := stat.Correlation(ranks(x), ranks(y), nil); !math.IsNaN(r) {
		return r
	}
	return 0
}

// ranks gives tied values the mean of their places.
func ranks(values []float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	places := make([]float64, len(values))
	for i, v := range values {
		first, _ := slices.BinarySearch(sorted, v)
		past, _ := slices.BinarySearchFunc(sorted, v, func(a, b float64) int { return cmp.Or(cmp.Compare(a, b), -1) })
		places[i] = float64(first+past) / 2
	}
	return places
}
