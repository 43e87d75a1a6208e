package camera

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"harrier/algo/flight"
	"harrier/algo/srgb"
	"harrier/worlds/scenario"
)

// The expected numbers are worked from the camera's definition in docs/simulator.md.
var (
	standard = Model{Geometry: flight.Camera{WidthPx: 4000, HeightPx: 3000, FovDeg: 73}, Camera: scenario.StandardCamera}
	bright   = scenario.Weather{VisibilityM: 1e7, LightLux: 60000}
)

// pixelM is a pixel from 100 m: 2·100·tan(36.5°)/4000.
const pixelM = 0.036998

func near(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.5g, want %.5g", name, got, want)
	}
}

func random() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

// developed returns the linear light of a window, over ground whose reflectance
// depends on the column alone and has a mean of 0.2.
func developed(s Shot, width, height int, reflectance func(column int) float32) []float64 {
	s.MeanReflectance = 0.2
	var room Darkroom
	room.Load(&s)
	picture := image.NewGray(image.Rect(0, 0, width, height))
	negative, bounds := room.Negative(picture.Rect)
	for i := range negative {
		negative[i] = reflectance(bounds.Min.X + i%bounds.Dx())
	}
	room.Develop(picture, random())
	light := make([]float64, len(picture.Pix))
	for i, coded := range picture.Pix {
		light[i] = float64(srgb.Linear8[coded])
	}
	return light
}

func plain(reflectance float32) func(int) float32 { return func(int) float32 { return reflectance } }

func TestGainRisesToEightToHoldAThousandthAndThenTheExposureLengthens(t *testing.T) {
	for lux, want := range map[float64]struct{ exposureS, gain float64 }{
		60000: {1.0 / 3000, 1}, 20000: {0.001, 1}, 5000: {0.001, 4}, 2500: {0.001, 8}, 250: {0.01, 8},
	} {
		exposureS, gain := standard.Expose(lux)
		near(t, "the exposure", exposureS, want.exposureS, 1e-12)
		near(t, "the gain", gain, want.gain, 1e-12)
	}
}

func TestHazeVeilsTheGroundWithAirlightAndTheMeanStaysAt18Percent(t *testing.T) {
	for _, visibilityM := range []float64{1e7, 300, 100} {
		s := standard.Shoot(flight.State{HeightM: 100}, scenario.Weather{VisibilityM: visibilityM, LightLux: 60000}, random())
		through := math.Exp(-300 / visibilityM)
		near(t, "the transmission", s.Transmission, through, 1e-12)
		for _, r := range []float64{0.1, 0.2, 0.3} {
			want := 0.18 * (r*through + 0.6*(1-through)) / (0.2*through + 0.6*(1-through))
			near(t, "the light", stat.Mean(developed(s, 64, 64, plain(float32(r))), nil), want, 0.0005)
		}
	}
}

func TestNoiseIsShotAndReadNoiseOnAWellThatGainDivides(t *testing.T) {
	for _, c := range []struct{ lux, wellE, readE float64 }{{60000, 5000, 3}, {1000, 625, 3}, {1000, 625, 12}} {
		m := standard
		m.ReadNoiseE = c.readE
		s := m.Shoot(flight.State{HeightM: 100}, scenario.Weather{VisibilityM: 1e7, LightLux: c.lux}, random())
		want := math.Sqrt(0.18*c.wellE+c.readE*c.readE) / c.wellE
		near(t, "the noise", stat.StdDev(developed(s, 128, 128, plain(0.2)), nil), want, 0.03*want)
	}
}

func TestSmearIsTheExposureTimesTravelAndShake(t *testing.T) {
	// Northwards, nose first, at 10 m/s for 0.01 s, with a shake of 0.01·5 + 0.002·10 rad/s.
	state, rng := flight.State{HeightM: 100, Yaw: math.Pi / 2, Velocity: flight.Vec{Y: 10}}, random()
	var across, along []float64
	for range 4000 {
		s := standard.Shoot(state, scenario.Weather{VisibilityM: 1e7, LightLux: 250, WindMps: 5}, rng)
		across, along = append(across, s.SmearX), append(along, s.SmearY)
	}
	near(t, "the mean smear across", stat.Mean(across, nil), 0, 0.1)
	near(t, "the mean smear along", stat.Mean(along, nil), -0.1/pixelM, 0.1)
	near(t, "the shake across", stat.StdDev(across, nil), 0.07/pixelM, 0.07)
	near(t, "the shake along", stat.StdDev(along, nil), 0.07/pixelM, 0.07)
	near(t, "their correlation", stat.Correlation(across, along, nil), 0, 0.05)
}

func TestALineSpreadsByTheOpticsAndByTheSmearAcrossIt(t *testing.T) {
	const width, height, line = 21, 2000, 10
	for _, smear := range []struct{ x, y float64 }{{0, 0}, {6, 0}, {0, 6}, {-3, 4}} {
		s := standard.Shoot(flight.State{HeightM: 100}, bright, random())
		s.SmearX, s.SmearY, s.FullWellE = smear.x, smear.y, 1e6
		light := developed(s, width, height, func(column int) float32 {
			if column == line {
				return 1
			}
			return 0
		})
		var sum, moment float64
		for i, value := range light {
			sum, moment = sum+value, moment+value*math.Pow(float64(i%width-line), 2)
		}
		// The line is a pixel wide, and a box of length l has variance l²/12.
		want := 0.7*0.7 + smear.x*smear.x/12
		near(t, "the variance", moment/sum+1.0/12, want, 0.02*want)
		near(t, "the line's light", sum/height, 0.18/0.2, 0.01)
	}
}

func TestAPointingErrorMovesTheViewByItsAngle(t *testing.T) {
	unsteady, rng := standard, random()
	unsteady.PointingDeg = 1
	var eastM, yawRad []float64
	for range 2000 {
		s := unsteady.Shoot(flight.State{HeightM: 100}, bright, rng)
		s.Mispoint(rng)
		eastM, yawRad = append(eastM, s.State.Position.X), append(yawRad, s.State.Yaw)
	}
	near(t, "the scatter on the ground", stat.StdDev(eastM, nil), 1.745, 0.1)
	near(t, "the scatter of the yaw", stat.StdDev(yawRad, nil), 0.01745, 0.001)
}

func TestThePictureLooksDownWithTheNoseAtItsTop(t *testing.T) {
	s := standard.Shoot(flight.State{Position: flight.Vec{X: 50, Y: 70}, HeightM: 100}, bright, random())
	u, v := s.Project(50+1500*pixelM, 70+2000*pixelM)
	near(t, "the column of the corner ahead and to the left", u, 0, 0.1)
	near(t, "its row", v, 0, 0.1)

	s.State.Yaw = 2
	view := s.View(image.Rect(100, 200, 110, 210), 1)
	x, y := view.RowStart(3)
	u, v = s.Project(x+5*view.StepX, y+5*view.StepY)
	near(t, "the column of a view's pixel", u, 105.5, 1e-6)
	near(t, "its row", v, 203.5, 1e-6)
}
