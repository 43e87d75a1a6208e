package quality_test

import (
	"cmp"
	"image"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"harrier/algo/quality"
	"harrier/algo/srgb"
	"harrier/formats/picture"
	"harrier/internal/shared"
	"harrier/worlds/camera"
	"harrier/worlds/scenario"
)

// terrain is the reflectance at a pixel.
type terrain func(x, y float64) float64

// texture is a sum of waves with the spectrum of natural ground, of mean 0 and
// standard deviation 1. It repeats every 512 pixels.
var texture = func() terrain {
	const side, waves = 512, 1500
	rng := rand.New(rand.NewPCG(5, 5))
	var sines [side]float32
	for i := range sines {
		sines[i] = float32(math.Sin(2*math.Pi*float64(i)/side) * math.Sqrt(2.0/waves))
	}
	field := new([side][side]float32)
	for range waves {
		sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
		cycles := 6 * math.Pow(50, rng.Float64())
		kx, ky, phase := int(math.Round(cycles*cos)), int(math.Round(cycles*sin)), rng.IntN(side)
		for y := range field {
			for x := range field[y] {
				field[y][x] += sines[(kx*x+ky*y+phase)&(side-1)]
			}
		}
	}
	return func(x, y float64) float64 { return float64(field[int(y)&(side-1)][int(x)&(side-1)]) }
}()

func rough(x, y float64) float64 { return 0.15 * math.Exp(0.6*texture(x, y)) }

type conditions struct{ smearPx, smearRad, transmission, gain float64 }

// shoot photographs terrain with the simulator's camera.
func shoot(ground terrain, width, height int, c conditions) *image.Gray {
	sin, cos := math.Sincos(c.smearRad)
	shot := camera.Shot{
		Model: camera.Model{Camera: scenario.StandardCamera},
		Gain:  cmp.Or(c.gain, 1), Transmission: cmp.Or(c.transmission, 1), SmearX: c.smearPx * cos, SmearY: c.smearPx * sin,
	}
	var room camera.Darkroom
	room.Load(&shot)
	p := image.NewGray(image.Rect(0, 0, width, height))
	negative, bounds := room.Negative(p.Rect)
	for i := range negative {
		negative[i] = float32(ground(float64(i%bounds.Dx()), float64(i/bounds.Dx())))
	}
	shot.MeanReflectance = camera.Mean(negative)
	room.Develop(p, rand.New(rand.NewPCG(1, 2)))
	return p
}

// tinted gives a grey picture the colour of grass.
func tinted(grey *image.Gray) *image.RGBA {
	p := image.NewRGBA(grey.Rect)
	for i, v := range grey.Pix {
		copy(p.Pix[4*i:], []byte{v - v/16, v, v - v/6, 255})
	}
	return p
}

func measure(p image.Image) quality.Reading {
	f := quality.FromImage(p)
	return new(quality.Spectral).Measure(&f, quality.Hints{})
}

func TestSmearIsMeasuredInAnyDirection(t *testing.T) {
	for i, want := range []float64{0, 2, 3, 4, 6, 8, 12, 16} {
		r := measure(shoot(rough, 384, 288, conditions{smearPx: want, smearRad: 0.5 * float64(i), transmission: 0.7, gain: 2}))
		if math.Abs(r.BlurPx.Value-want) > max(0.12*want, 1) || want <= 8 && math.Abs(r.SoftnessPx.Value-0.7) > 0.25 {
			t.Errorf("a smear of %v px behind optics of 0.7 px reads %+v and %+v", want, r.BlurPx, r.SoftnessPx)
		}
	}
}

func TestNoiseIsThatOfTheSensor(t *testing.T) {
	for _, gain := range []float64{1, 3, 8} {
		electrons := 0.18 * scenario.StandardCamera.FullWellE / gain
		got := measure(shoot(rough, 384, 288, conditions{transmission: 0.6, gain: gain})).Noise
		if want := 1 / math.Sqrt(electrons); math.Abs(got/want-1) > 0.15 {
			t.Errorf("at gain %v the noise is %.3f, want %.3f", gain, got, want)
		}
	}
}

func TestCropRowsAndFurrowsAreNotSmear(t *testing.T) {
	for _, pitchPx := range []float64{5, 9, 17, 40} {
		for _, rad := range []float64{0, 0.5, 1.9} {
			sin, cos := math.Sincos(rad)
			rows := func(x, y float64) float64 {
				return 0.15 * math.Exp(0.25*texture(x, y)) * (1 + 0.5*math.Tanh(2*math.Sin(2*math.Pi*(x*cos+y*sin)/pitchPx)))
			}
			sharp := measure(shoot(rows, 288, 192, conditions{}))
			// A smear along the rows leaves them as they were.
			smeared := measure(shoot(rows, 288, 192, conditions{smearPx: 6, smearRad: rad + math.Pi/2}))
			if sharp.BlurPx.Value > 2 || smeared.BlurPx.Value < 4.5 {
				t.Errorf("rows %v px apart at %v rad: %.1f px when sharp, %.1f px when smeared by 6", pitchPx, rad, sharp.BlurPx.Value, smeared.BlurPx.Value)
			}
		}
	}
}

func TestFineRowsOverAlmostPlainGroundAreNeitherSmearNorBlank(t *testing.T) {
	for _, grain := range []float64{0, 0.03} {
		rows := func(x, y float64) float64 {
			return 0.15 * math.Exp(grain*texture(x, y)) * (1 + 0.3*math.Sin(2*math.Pi*(0.8*x+0.6*y)/4.5))
		}
		if r := measure(shoot(rows, 288, 192, conditions{})); r.Blank || r.BlurPx.Value > 2 {
			t.Errorf("with a grain of %v they read %+v", grain, r)
		}
	}
}

func TestPlainGroundGivesADoubtfulSmearAndNotALongOne(t *testing.T) {
	lake := func(x, y float64) float64 { return 0.06 * math.Exp(0.015*texture(x, y)) }
	plain, bold := measure(shoot(lake, 384, 288, conditions{})), measure(shoot(rough, 384, 288, conditions{}))
	if plain.BlurPx.Err < 1.5*bold.BlurPx.Err || plain.BlurPx.Value > plain.BlurPx.Err {
		t.Errorf("the smear is %+v over a lake, and %+v over rough ground", plain.BlurPx, bold.BlurPx)
	}
}

func TestALakeWithAShoreIsAsGoodAsRoughGround(t *testing.T) {
	shore := func(x, y float64) float64 {
		if x < 110 {
			return rough(x, y)
		}
		return 0.06
	}
	got, want := measure(shoot(shore, 640, 480, conditions{})), measure(shoot(rough, 640, 480, conditions{}))
	if got.Quality < want.Quality-0.07 || got.BlurPx.Value > 1.5 {
		t.Errorf("the lake reads %+v, and rough ground %+v", got, want)
	}
}

func TestAPictureOfNothingIsBlank(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	filled := func(side int, pixel func() int) image.Image {
		p := image.NewGray(image.Rect(0, 0, side, side))
		for i := range p.Pix {
			p.Pix[i] = byte(pixel())
		}
		return p
	}
	for name, p := range map[string]image.Image{
		"covered":  filled(200, func() int { return rng.IntN(4) }),
		"dazzled":  filled(200, func() int { return 255 }),
		"even":     filled(200, func() int { return 120 }),
		"garbage":  filled(200, func() int { return rng.IntN(256) }),
		"whiteout": shoot(rough, 384, 288, conditions{transmission: 1e-4}),
		"tiny":     shoot(rough, 47, 47, conditions{}),
	} {
		if r := measure(p); !r.Blank || r.Quality != 0 {
			t.Errorf("%s reads %+v", name, r)
		}
	}
}

func TestMeasuringAllocatesNothing(t *testing.T) {
	f := quality.FromImage(shoot(rough, 480, 384, conditions{smearPx: 5}))
	var m quality.Spectral
	var preview [quality.PreviewWidth * quality.PreviewHeight]float32
	if n := testing.AllocsPerRun(3, func() { m.Measure(&f, quality.Hints{}); quality.Preview(&f, &preview) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func read(t *testing.T, name string) image.Image {
	p, err := picture.Read(filepath.Join(shared.Path(t, "data"), name))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestRealSharpPicturesRankAboveTheirBlurredOnes(t *testing.T) {
	for _, scene := range []string{"blur/106", "blur/176", "blur/180"} {
		sharp := measure(read(t, scene+"_sharp.jpg"))
		for _, kind := range []string{"_motion.jpg", "_defocus.jpg"} {
			if r := measure(read(t, scene+kind)); r.Quality > sharp.Quality-0.03 || r.BlurPx.Value <= sharp.BlurPx.Value {
				t.Errorf("%s reads %+v, and the sharp one %+v", scene+kind, r, sharp)
			}
		}
	}
}

// Unlike the simulator's haze, real fog seen at a slant thickens with distance,
// and is not quite grey.
func TestFogThatThickensWithDistanceRanksByVisibility(t *testing.T) {
	for _, name := range []string{"blur/106_sharp.jpg", "aerial/caliterra/IMG_9393.jpg"} {
		clear, last := read(t, name), quality.Reading{Transmission: 1, Quality: 1}
		foggy := image.NewRGBA(image.Rect(0, 0, 400, 280))
		for _, visibilityM := range []float64{2000, 600, 300, 150, 80, 40} {
			for i := 0; i < len(foggy.Pix); i += 4 {
				x, y := i/4%400, i/4/400
				passed := math.Exp(-3 * (100 - 0.3*float64(y)) / visibilityM)
				r, g, b, _ := clear.At(3*x, 3*y).RGBA()
				for c, v := range []uint32{r, g, b} {
					foggy.Pix[i+c] = byte(255*srgb.Encode(float64(srgb.Linear8[v>>8])*passed+(1-passed)*(0.5+0.03*float64(c))) + 0.5)
				}
			}
			r := measure(foggy)
			if r.Transmission >= last.Transmission {
				t.Errorf("%s at %v m reads %+v, after %+v", name, visibilityM, r, last)
			}
			last = r
		}
	}
}
