package quality

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"harrier/algo/flight"
	"harrier/msgs"
	"harrier/ros"
	"harrier/ros/lockstep"
	"harrier/worlds/camera"
	"harrier/worlds/ground"
	"harrier/worlds/scenario"
)

// narrow has the benchmark camera's pixels, and fewer of them.
var narrow = camera.Model{Geometry: flight.Camera{WidthPx: 320, HeightPx: 240, FovDeg: 6.78}, Camera: scenario.StandardCamera}

var (
	fine = scenario.Weather{VisibilityM: 20000, LightLux: 60000, WindMps: 2}
	fog  = scenario.Weather{VisibilityM: 40, LightLux: 10000, WindMps: 2}
	dark = scenario.Weather{VisibilityM: 20000, LightLux: 100, WindMps: 2}
)

// rig flies east past a quality node, at 60 m and 10 m/s.
type rig struct {
	t     *testing.T
	graph *lockstep.Graph
	state flight.State
	rng   *rand.Rand
	// lost stops the odometry.
	lost bool

	exposures     *ros.Publisher[msgs.CameraExposure]
	raw           *ros.Publisher[msgs.Image]
	compressed    *ros.Publisher[msgs.CompressedImage]
	detector      *ros.Publisher[msgs.Float32]
	probabilities *ros.Publisher[msgs.Float32MultiArray]

	verdicts  []msgs.CameraQuality
	diagnoses string
}

func newRig(t *testing.T, source string) *rig {
	r := &rig{t: t, graph: lockstep.New(time.Unix(1e9, 0)), rng: rand.New(rand.NewPCG(1, 1))}
	r.state = flight.State{Position: flight.Vec{X: 300, Y: 300, Z: 60}, Velocity: flight.Vec{X: 10}, HeightM: 60}
	t.Cleanup(func() { r.must(r.graph.Close()) })
	r.must(r.graph.Start("rig", ros.Options{}, r.build))
	g := narrow.Geometry
	r.must(r.graph.Start("quality", ros.Options{Params: map[string]any{
		"camera.width_px": g.WidthPx, "camera.height_px": g.HeightPx, "camera.fov_deg": g.FovDeg, "source": source,
	}}, New))
	r.graph.Advance(time.Second)
	return r
}

func (r *rig) build(n *ros.Node) error {
	r.exposures = n.NewPublisher[msgs.CameraExposure]("camera/exposure", ros.Sensor)
	r.raw = n.NewPublisher[msgs.Image]("camera/image_raw", ros.Sensor)
	r.compressed = n.NewPublisher[msgs.CompressedImage]("camera/image_raw/compressed", ros.Sensor)
	r.detector = n.NewPublisher[msgs.Float32]("detector/quality", ros.Sensor)
	r.probabilities = n.NewPublisher[msgs.Float32MultiArray]("detector/probabilities", ros.Sensor)
	odom := n.NewPublisher[msgs.Odometry]("odom", ros.Sensor)
	n.Every(200*time.Millisecond, func() {
		r.state.Position.X += 2
		m := &msgs.Odometry{Header: r.header()}
		if m.Pose.Pose.Position, m.Twist.Twist.Linear = msgs.Point(r.state.Position), msgs.Vector3(r.state.Velocity); !r.lost {
			odom.Publish(m)
		}
	})
	n.Subscribe("camera_quality", ros.Reliable, func(m *msgs.CameraQuality) { r.verdicts = append(r.verdicts, *m) })
	n.Subscribe("/diagnostics", ros.Sensor, func(m *msgs.DiagnosticArray) { r.diagnoses += m.Status[0].Message + "\n" })
	return nil
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) header() msgs.Header { return msgs.NewHeader(r.graph.Now(), "") }

// shoot reports the exposure, and returns the picture.
func (r *rig) shoot(w scenario.Weather) *image.Gray {
	shot := narrow.Shoot(r.state, w, r.rng)
	r.exposures.Publish(&msgs.CameraExposure{Header: r.header(), ExposureS: float32(shot.ExposureS), Gain: float32(shot.Gain)})
	var room camera.Darkroom
	room.Load(&shot)
	negative, bounds := room.Negative(shot.Frame())
	ground.Countryside().Fill(negative, shot.View(bounds, 1))
	shot.MeanReflectance = camera.Mean(negative)
	picture := image.NewGray(shot.Frame())
	room.Develop(picture, r.rng)
	return picture
}

// send publishes rows with padding. In pixel, g stands for the grey level.
func (r *rig) send(picture *image.Gray, encoding, pixel string) {
	var data []byte
	for row := range slices.Chunk(picture.Pix, picture.Stride) {
		for _, grey := range row {
			for _, b := range []byte(pixel) {
				if b == 'g' {
					b = grey
				}
				data = append(data, b)
			}
		}
		data = append(data, 0, 255, 0, 255)
	}
	size := picture.Rect.Size()
	r.raw.Publish(&msgs.Image{Header: r.header(), Width: uint32(size.X), Height: uint32(size.Y), Encoding: encoding, Step: uint32(len(data) / size.Y), Data: data})
}

// after lets a second pass, and returns the verdicts given since it was last called.
func (r *rig) after() []msgs.CameraQuality {
	r.graph.Advance(time.Second)
	verdicts := r.verdicts
	r.verdicts = nil
	return verdicts
}

func (r *rig) verdict() msgs.CameraQuality {
	r.t.Helper()
	verdicts := r.after()
	if len(verdicts) != 1 {
		r.t.Fatalf("%d verdicts, after the diagnoses\n%s", len(verdicts), r.diagnoses)
	}
	return verdicts[0]
}

// fly returns the verdict on the last of some pictures.
func (r *rig) fly(pictures int, w scenario.Weather) (last msgs.CameraQuality) {
	r.t.Helper()
	for range pictures {
		r.send(r.shoot(w), "mono8", "g")
		last = r.verdict()
	}
	return last
}

func (r *rig) refuses(why string) {
	r.t.Helper()
	r.diagnoses = ""
	if verdicts := r.after(); len(verdicts) > 0 || !strings.Contains(r.diagnoses, why) {
		r.t.Errorf("want %q, but got %+v and the diagnoses\n%s", why, verdicts, r.diagnoses)
	}
}

func TestAClearPictureIsUsableAndOneInFogOrSmearedByDarknessIsNot(t *testing.T) {
	if v := newRig(t, "auto").fly(3, fine); !v.Usable || v.Transmission < 0.7 || v.BlurPx > 2 {
		t.Errorf("in clear air: %+v", v)
	}
	if v := newRig(t, "auto").fly(3, fog); v.Usable || v.Transmission > 0.1 {
		t.Errorf("in fog: %+v", v)
	}
	if v := newRig(t, "auto").fly(3, dark); v.Usable || math.Abs(float64(v.ExposureS)-0.025) > 0.005 {
		t.Errorf("in the dark: %+v", v)
	}
}

func TestEveryEncodingOfAPictureGivesItsVerdictAndStamp(t *testing.T) {
	want := newRig(t, "auto").fly(1, fine)
	for encoding, pixel := range map[string]string{
		"mono16": "gg", "rgb8": "ggg", "bgr8": "ggg", "rgba8": "ggg\xff", "bgra8": "ggg\xff", "bayer_rggb8": "g", "yuv422_yuy2": "g\x80", "png": "", "jpeg": "",
	} {
		r := newRig(t, "auto")
		picture, file := r.shoot(fine), new(bytes.Buffer)
		switch encoding {
		case "png":
			r.must(png.Encode(file, picture))
		case "jpeg":
			r.must(jpeg.Encode(file, picture, &jpeg.Options{Quality: 95}))
		default:
			r.send(picture, encoding, pixel)
		}
		if file.Len() > 0 {
			r.compressed.Publish(&msgs.CompressedImage{Header: r.header(), Format: encoding, Data: file.Bytes()})
		}
		if got := r.verdict(); got.Header != want.Header || !got.Usable || math.Abs(float64(got.Quality-want.Quality)) > 0.01 || math.Abs(float64(got.Contrast/want.Contrast-1)) > 0.2 {
			t.Errorf("%s gave\n%+v, and mono8\n%+v", encoding, got, want)
		}
	}
}

func TestAPictureThatCannotBeReadGetsADiagnosisAndNoVerdict(t *testing.T) {
	r := newRig(t, "auto")
	r.send(r.shoot(fine), "mono9", "g")
	r.refuses(`"mono9"`)
	r.raw.Publish(&msgs.Image{Header: r.header(), Width: 320, Height: 240, Step: 320, Encoding: "mono8", Data: make([]byte, 100)})
	r.refuses("cannot be read")
	r.compressed.Publish(&msgs.CompressedImage{Header: r.header(), Data: []byte("\xff\xd8\xff")})
	r.refuses("cannot be read")
	r.fly(1, fine)
}

func TestAStuckCamerasRepeatsAreNotJudged(t *testing.T) {
	r := newRig(t, "auto")
	picture := r.shoot(fine)
	r.send(picture, "mono8", "g")
	r.verdict()
	r.send(picture, "mono8", "g")
	r.refuses("the camera is stuck")
	r.fly(1, fine)
}

func TestACoveredLensIsBlankAndNotUsable(t *testing.T) {
	r := newRig(t, "auto")
	r.fly(3, fine)
	for range 3 {
		r.send(r.shoot(fine), "mono8", "\x00")
		if v := r.verdict(); v.Usable || !v.Blank {
			t.Errorf("%+v", v)
		}
	}
}

func TestWithNoHeightNoPictureIsUsable(t *testing.T) {
	r := newRig(t, "auto")
	r.lost = true
	if v := r.fly(2, fine); v.Usable {
		t.Errorf("%+v", v)
	}
}

func TestAVideoStreamIsJudgedTwiceAPeriod(t *testing.T) {
	r := newRig(t, "auto")
	for range 20 {
		r.send(r.shoot(fine), "mono8", "g")
		r.graph.Advance(100 * time.Millisecond)
	}
	if got := len(r.after()); got != 4 {
		t.Errorf("%d verdicts in two periods", got)
	}
}

func TestADetectorTakesThePlaceOfThePixelsWhileItSpeaks(t *testing.T) {
	// The verdicts on a detector's word, on a picture a second later, and on one after three missed periods.
	for source, want := range map[string][3]int{"auto": {1, 0, 1}, "pictures": {0, 1, 1}, "detector": {1, 0, 0}} {
		r := newRig(t, source)
		r.detector.Publish(&msgs.Float32{Data: 0.5})
		got := [3]int{len(r.after())}
		for i := 1; i < 3; i++ {
			r.send(r.shoot(fine), "mono8", "g")
			got[i] = len(r.after())
			r.graph.Advance(2 * time.Second)
		}
		if got != want {
			t.Errorf("source %s gave %v verdicts, want %v", source, got, want)
		}
	}
}

func TestClassProbabilitiesGiveTheChanceOfTheLikeliest(t *testing.T) {
	r := newRig(t, "auto")
	for _, c := range []struct {
		given []float32
		want  float32
	}{
		{[]float32{0.05, 0.9, 0.05}, 0.9}, {[]float32{5, 90, 5}, 0.9}, {[]float32{0.9, 0.9}, 0.5},
		{[]float32{0.3}, 0.3}, {[]float32{30}, 0.3}, {[]float32{0.02, 0, 0}, 0.02}, {[]float32{0, 0}, 0},
	} {
		r.probabilities.Publish(&msgs.Float32MultiArray{Data: c.given})
		if v := r.verdict(); math.Abs(float64(v.Quality-c.want)) > 1e-6 || v.Usable != (c.want == 0.9) {
			t.Errorf("%v gave %+v", c.given, v)
		}
	}
}

func TestADetectorsNonsenseGetsADiagnosisAndNoVerdict(t *testing.T) {
	r, nan := newRig(t, "auto"), float32(math.NaN())
	for _, quality := range []float32{-0.1, 1.1, nan} {
		r.detector.Publish(&msgs.Float32{Data: quality})
		r.refuses("not a number from 0 to 1")
	}
	for _, probabilities := range [][]float32{nil, {3, -1}, {0.9, nan}, {float32(math.Inf(1))}} {
		r.probabilities.Publish(&msgs.Float32MultiArray{Data: probabilities})
		r.refuses("not a number from 0 to 1")
	}
}
