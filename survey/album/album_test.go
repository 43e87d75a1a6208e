package album_test

import (
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"harrier/algo/flight"
	"harrier/algo/quality"
	"harrier/internal/shared"
	"harrier/msgs"
	"harrier/nodes"
	node "harrier/nodes/quality"
	"harrier/ros"
	"harrier/ros/lockstep"
	"harrier/survey/album"
	"harrier/worlds/camera"
	"harrier/worlds/ground"
	"harrier/worlds/scenario"
)

const heightM, speedMps = 30, 10

var lens = flight.Camera{WidthPx: 384, HeightPx: 288, FovDeg: 20}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func aerial(t *testing.T) ground.Ground {
	land, err := ground.Photographs(shared.Path(t, "data/aerial/brighton_beach"))
	must(t, err)
	return land
}

// photograph is taken so many seconds into a flight to the east.
func photograph(land ground.Ground, second int, weather scenario.Weather) *image.Gray {
	rng := rand.New(rand.NewPCG(1, uint64(second)))
	state := flight.State{Position: flight.Vec{X: speedMps * float64(second)}, Velocity: flight.Vec{X: speedMps}, HeightM: heightM}
	shot := camera.Model{Geometry: lens, Camera: scenario.StandardCamera}.Shoot(state, weather, rng)
	shot.Meter(land, 32)
	var room camera.Darkroom
	room.Load(&shot)
	negative, bounds := room.Negative(shot.Frame())
	land.Fill(negative, shot.View(bounds, 1))
	p := image.NewGray(shot.Frame())
	room.Develop(p, rng)
	return p
}

func save(t *testing.T, path string, p image.Image) string {
	file, err := os.Create(path)
	must(t, err)
	defer file.Close()
	must(t, png.Encode(file, p))
	return path
}

func calibrate(t *testing.T, paths ...string) (album.Calibration, error) {
	pictures, err := album.Measure(t.Context(), paths, quality.DefaultMeasure, true)
	must(t, err)
	return album.Calibrate(pictures, lens, ros.Defaults[node.Params]().Scene, heightM)
}

// kept is the share of a flight's pictures that the quality node finds usable.
func kept(t *testing.T, land ground.Ground, paramFile string, weather scenario.Weather) (share float64) {
	const pictures = 15
	g := lockstep.New(time.Unix(1000, 0))
	must(t, g.Start("quality", ros.Options{ParamFiles: []string{paramFile}, Known: nodes.Parameters()}, node.New))
	must(t, g.Start("aircraft", ros.Options{}, func(n *ros.Node) error {
		odom, images, tick := n.NewPublisher[msgs.Odometry]("odom", ros.Sensor), n.NewPublisher[msgs.Image]("camera/image_raw", ros.Sensor), 0
		n.Every(100*time.Millisecond, func() {
			m := msgs.Odometry{Header: msgs.NewHeader(n.Now(), "map")}
			m.Pose.Pose = msgs.Pose{Position: msgs.Point{X: speedMps * float64(tick) / 10, Z: heightM}, Orientation: msgs.Quaternion{W: 1}}
			m.Twist.Twist.Linear.X = speedMps
			if odom.Publish(&m); tick%10 == 0 {
				images.Publish(&msgs.Image{Header: m.Header, Width: 384, Height: 288, Step: 384, Encoding: "mono8", Data: photograph(land, tick/10, weather).Pix})
			}
			tick++
		})
		n.Subscribe("camera_quality", ros.Reliable, func(m *msgs.CameraQuality) {
			if m.Usable {
				share += 1.0 / pictures
			}
		})
		return nil
	}))
	g.Advance(pictures * time.Second)
	must(t, g.Close())
	return share
}

func TestCalibrationKeepsPicturesLikeTheAcceptedOnesAndNotWorse(t *testing.T) {
	// From better to worse: smears of 0.4, 3 and 9 px.
	weathers := []scenario.Weather{{VisibilityM: 5000, LightLux: 20_000}, {VisibilityM: 5000, LightLux: 300}, {VisibilityM: 5000, LightLux: 100}}
	land := aerial(t)
	for accepted := range 2 {
		dir := t.TempDir()
		for second, name := range []string{"a.png", "b\n.png", "c.png", "d.png"} {
			save(t, filepath.Join(dir, name), photograph(land, 4*second, weathers[accepted]))
		}
		c, err := calibrate(t, dir)
		must(t, err)
		var text strings.Builder
		must(t, c.Print(&text))
		file := filepath.Join(dir, "params.yaml")
		must(t, os.WriteFile(file, []byte(text.String()), 0o600))
		for i, weather := range weathers {
			if share := kept(t, land, file, weather); i <= accepted && share < 0.85 || i > accepted && share > 0.25 {
				t.Errorf("calibrated at %v lux, it keeps %.2f at %v lux\n%s", weathers[accepted].LightLux, share, weather.LightLux, &text)
			}
		}
	}
}

func TestPicturesThatCannotServeAreNamed(t *testing.T) {
	dir := t.TempDir()
	p := photograph(aerial(t), 0, scenario.Weather{VisibilityM: 5000, LightLux: 20_000})
	good := save(t, filepath.Join(dir, "good.png"), p)
	for want, path := range map[string]string{
		"black.png shows no ground": save(t, filepath.Join(dir, "black.png"), image.NewGray(p.Rect)),
		"from one camera":           save(t, filepath.Join(dir, "cropped.png"), p.SubImage(image.Rect(0, 0, 200, 200))),
		"too few to judge":          save(t, filepath.Join(dir, "icon.png"), p.SubImage(image.Rect(0, 0, 16, 16))),
		"absent.png":                filepath.Join(dir, "absent.png"),
		"holds no JPEG or PNG":      t.TempDir(),
	} {
		if _, err := calibrate(t, good, path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
