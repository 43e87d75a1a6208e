package replay_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"harrier/algo/flight"
	"harrier/formats/bag"
	"harrier/internal/shared"
	"harrier/msgs"
	"harrier/ros/lockstep"
	"harrier/ros/param"
	"harrier/survey"
	"harrier/survey/replay"
	"harrier/survey/report"
	"harrier/worlds/camera"
	"harrier/worlds/ground"
	"harrier/worlds/rig"
	"harrier/worlds/scenario"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, path string, o replay.Options) *replay.Result {
	t.Helper()
	r, err := replay.Run(t.Context(), path, o)
	must(t, err)
	return r
}

// record flies the first minutes of a survey, and returns its bag.
func record(t *testing.T, name, policy string, params map[string]any) string {
	weather, err := scenario.Load(name)
	must(t, err)
	s, err := survey.Prepare(survey.Options{Scenario: weather, Seed: 3, Params: params})
	must(t, err)
	path := filepath.Join(t.TempDir(), "bag")
	recorder, err := replay.NewRecorder(path)
	must(t, err)
	length := 480 * time.Second
	if testing.Short() {
		length /= 4
	}
	_, err = s.Fly(t.Context(), policy, survey.Watch{
		Begin: func(g *lockstep.Graph, _ *rig.Rig) error { g.Tap(recorder.See); return nil },
		Step: func(_ *lockstep.Graph, r *rig.Rig) error {
			if r.Flown() > length {
				return survey.ErrEnough
			}
			return nil
		},
	})
	must(t, err)
	must(t, recorder.Close())
	return path
}

func TestReplayingARecordingGivesTheSameGoals(t *testing.T) {
	dir := t.TempDir()
	cases, model := filepath.Join(dir, "cases"), filepath.Join(dir, "model")
	params := map[string]any{"learning.case_file": cases, "model": model, "limits.max_speed_mps": 13}
	// The second flight starts from what the first one learned.
	bags := []string{record(t, "showers", survey.Adaptive, params), record(t, "showers", survey.Adaptive, params), record(t, "paddock", survey.Reactive, nil)}
	must(t, os.Remove(cases))
	must(t, os.Remove(model))
	for i, path := range bags {
		if r := run(t, path, replay.Options{}); r.RecordedGoals < 100 || r.SameGoals != r.RecordedGoals || len(r.Goals) != r.RecordedGoals {
			t.Errorf("flight %d: %d of %d goals are the same, and the replay gave %d", i, r.SameGoals, r.RecordedGoals, len(r.Goals))
		}
	}
	if left, _ := os.ReadDir(dir); slices.ContainsFunc(left, func(e os.DirEntry) bool { return e.Name() == "cases" || e.Name() == "model" }) {
		t.Errorf("the replay wrote to the paths that the bag names: %v", left)
	}
	r := run(t, bags[0], replay.Options{Params: map[string]any{"limits.max_speed_mps": 9}})
	if r.SameGoals > r.RecordedGoals/2 || r.Advised.SpeedMps > 9 {
		t.Errorf("under a lower limit, %d goals are the same and the mean is %v", r.SameGoals, r.Advised)
	}
}

// The flight of another team's aircraft: east at 8 m/s and 60 m, into fog and out.
const flightS, fogFromS, fogToS, speedMps, heightM = 60, 25, 40, 8, 60

var lens = flight.Camera{WidthPx: 320, HeightPx: 240, FovDeg: 60}

var pictures []*image.Gray

// shoot takes the pictures over real photographs, spread to a pixel for a pixel.
func shoot(t *testing.T) (all []*image.Gray) {
	rng := rand.New(rand.NewPCG(1, 1))
	photographs, err := ground.Photographs(shared.Path(t, "data/aerial/boruszyn"))
	must(t, err)
	land := spread{photographs, ground.TexelM / lens.ResolutionM(heightM)}
	var room camera.Darkroom
	for s := range flightS {
		weather := scenario.Weather{VisibilityM: 5000, LightLux: 20_000}
		if s >= fogFromS && s < fogToS {
			weather.VisibilityM = 60
		}
		state := flight.State{Position: flight.Vec{X: speedMps * float64(s)}, Velocity: flight.Vec{X: speedMps}, HeightM: heightM}
		shot := camera.Model{Geometry: lens, Camera: scenario.StandardCamera}.Shoot(state, weather, rng)
		shot.Meter(land, 32)
		room.Load(&shot)
		negative, bounds := room.Negative(shot.Frame())
		land.Fill(negative, shot.View(bounds, 1))
		all = append(all, image.NewGray(shot.Frame()))
		room.Develop(all[s], rng)
	}
	return all
}

type spread struct {
	ground.Ground
	shrink float64
}

func (s spread) Fill(dst []float32, v ground.View) {
	v.X, v.Y, v.StepX, v.StepY = s.shrink*v.X, s.shrink*v.Y, s.shrink*v.StepX, s.shrink*v.StepY
	s.Ground.Fill(dst, v)
}

// foreign is how that flight was recorded.
type foreign struct {
	jpeg, poseAndTwist, px4 bool
	// upsideDown is a camera that is mounted back to front.
	upsideDown bool
	// clockSetS is when the recorder's clock jumped by decades, if not 0.
	clockSetS int
	// first is written before the flight.
	first map[string]msgs.Message
}

func (f foreign) record(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "flight.mcap")
	w, err := bag.Create(path)
	must(t, err)
	if pictures == nil {
		pictures = shoot(t)
	}
	now := time.Unix(1000, 0)
	write := func(topic string, m msgs.Message) {
		w.Write(bag.Message{Topic: topic, Time: now.Add(30 * time.Millisecond), Data: m.AppendCDR(nil)}, bag.Offer{Type: m.MessageType()})
	}
	for topic, m := range f.first {
		write(topic, m)
	}
	for tick := range 10 * flightS {
		if now = now.Add(100 * time.Millisecond); tick == 10*f.clockSetS && tick > 0 {
			now = now.AddDate(55, 0, 0)
		}
		odom := msgs.Odometry{Header: msgs.NewHeader(now, "map")}
		odom.Pose.Pose = msgs.Pose{Position: msgs.Point{X: speedMps * float64(tick) / 10, Z: heightM}, Orientation: msgs.Quaternion{W: 1}}
		odom.Twist.Twist.Linear.X = speedMps
		lost := odom
		lost.Pose.Pose.Position.Z = math.NaN()
		if f.px4 {
			// North, east, down; nose to the east; the velocity along the body.
			write("/fmu/out/vehicle_odometry", &msgs.VehicleOdometry{
				Position: [3]float32{0, speedMps * float32(tick) / 10, -heightM}, Q: [4]float32{math.Sqrt2 / 2, 0, 0, math.Sqrt2 / 2},
				VelocityFrame: 3, Velocity: [3]float32{speedMps},
			})
		} else if f.poseAndTwist {
			write("/uav/mavros/local_position/velocity_local", &msgs.TwistStamped{Header: odom.Header, Twist: odom.Twist.Twist})
			write("/uav/mavros/local_position/pose", &msgs.PoseStamped{Header: odom.Header, Pose: odom.Pose.Pose})
		} else {
			write("/uav/mavros/local_position/odom", &odom)
			write("/uav/mavros/global_position/local", &lost)
		}
		write("/uav/aligned/image", &msgs.Image{Header: odom.Header, Width: 64, Height: 64, Step: 256, Encoding: "32FC1", Data: make([]byte, 256*64)})
		if tick%10 != 0 {
			continue
		}
		p := pictures[tick/10]
		if f.upsideDown {
			p = &image.Gray{Pix: slices.Clone(p.Pix), Stride: p.Stride, Rect: p.Rect}
			slices.Reverse(p.Pix)
		}
		write("/uav/belly/camera_info", &msgs.CameraInfo{Width: 320, Height: 240, K: [9]float64{160 / math.Tan(math.Pi/6)}})
		if f.jpeg {
			var file bytes.Buffer
			must(t, jpeg.Encode(&file, p, &jpeg.Options{Quality: 92}))
			write("/uav/belly/image/compressed", &msgs.CompressedImage{Header: odom.Header, Format: "jpeg", Data: file.Bytes()})
		} else {
			write("/uav/belly/image", &msgs.Image{Header: odom.Header, Width: 320, Height: 240, Step: 320, Encoding: "mono8", Data: p.Pix})
		}
	}
	must(t, w.Close())
	return path
}

func TestAnotherTeamsBagShowsTheFogAndAdvisesADescentInIt(t *testing.T) {
	for _, f := range []foreign{{}, {jpeg: true}, {poseAndTwist: true}, {px4: true}, {upsideDown: true}} {
		r := run(t, f.record(t), replay.Options{})
		if r.Pictures != flightS || len(r.Unusable) != 1 {
			t.Fatalf("%+v: %d pictures, unusable %+v, missing %q, notes %q", f, r.Pictures, r.Unusable, r.Missing, r.Notes)
		}
		fog := r.Unusable[0]
		if math.Abs(fog.StartS-fogFromS) > 1 || math.Abs(fog.EndS-fogToS) > 3 || fog.Cause != "haze" || math.Abs(fog.From[0]-speedMps*fogFromS) > 10 {
			t.Errorf("%+v: the fog is %+v", f, fog)
		}
		if clear := r.Flight.Samples[fogFromS-2].Goal; fog.Advised.AltitudeM >= heightM || clear.AltitudeM <= heightM || clear.SpeedMps <= speedMps {
			t.Errorf("%+v: the advice is %v in fog and %v before it", f, fog.Advised, clear)
		}
		if c := r.Flight.Camera; c.WidthPx != lens.WidthPx || c.FovDeg != lens.FovDeg || r.Flown != (replay.Setting{SpeedMps: speedMps, AltitudeM: heightM}) {
			t.Errorf("%+v: the camera is %+v, and flew at %v", f, c, r.Flown)
		}
		var text, page strings.Builder
		must(t, r.Print(&text))
		must(t, report.Write(&page, r.Flight, nil))
		if !strings.Contains(text.String(), "haze") || !strings.Contains(text.String(), `"32FC1"`) || len(r.Flight.Pictures) == 0 {
			t.Errorf("%+v: %d sample pictures, and the text is\n%s", f, len(r.Flight.Pictures), &text)
		}
	}
}

func TestAClockThatIsSetInFlightCostsAFewPictures(t *testing.T) {
	if r := run(t, foreign{clockSetS: 10}.record(t), replay.Options{}); r.Pictures < flightS-4 || len(r.Missing) > 0 {
		t.Errorf("%d pictures, missing %q", r.Pictures, r.Missing)
	}
}

func TestACutBagIsAdvisedOnUpToTheCut(t *testing.T) {
	path := foreign{}.record(t)
	info, err := os.Stat(path)
	must(t, err)
	must(t, os.Truncate(path, info.Size()/2))
	if r := run(t, path, replay.Options{}); r.Pictures < flightS/3 || r.Pictures >= flightS || len(r.Damage) != 1 {
		t.Errorf("%d pictures, damage %q", r.Pictures, r.Damage)
	}
}

func TestAReplaySeedsTheCaseBase(t *testing.T) {
	cases := filepath.Join(t.TempDir(), "cases.json")
	run(t, foreign{}.record(t), replay.Options{CaseFile: cases})
	if saved, err := os.ReadFile(cases); err != nil || !bytes.Contains(bytes.ToUpper(saved), []byte("THEN")) {
		t.Errorf("the case base holds no rules: %v\n%s", err, saved)
	}
}

func TestTheUsersWordOverridesWhatIsInferred(t *testing.T) {
	path, file := foreign{}.record(t), filepath.Join(t.TempDir(), "params.yaml")
	must(t, os.WriteFile(file, []byte("/**:\n  ros__parameters:\n    camera: {detail_m: 0.2}\n"), 0o600))
	r := run(t, path, replay.Options{ParamFiles: []string{file}})
	if r.Usable != 0 || r.Unusable[0].Cause != "too high for the detail" {
		t.Errorf("a detail of one pixel: %d usable, %+v", r.Usable, r.Unusable)
	}
	r = run(t, path, replay.Options{Topics: map[string]string{"odom": "uav/mavros/global_position/local"}})
	if len(r.Missing) != 1 || !slices.ContainsFunc(r.Notes, func(n string) bool { return strings.Contains(n, "numbers that no aircraft could have") }) {
		t.Errorf("lost odometry: missing %q, notes %q", r.Missing, r.Notes)
	}
	for want, o := range map[string]replay.Options{
		"it has them on: /uav/mavros/global": {Topics: map[string]string{"odom": "/odom"}},
		`no topic "odometry"`:                {Topics: map[string]string{"odometry": "/odom"}},
		"camera.detial_m":                    {Params: map[string]any{"camera.detial_m": 1}},
	} {
		if _, err := replay.Run(t.Context(), path, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestABagCannotChooseWhereTheReplayWrites(t *testing.T) {
	target := filepath.Join(t.TempDir(), "cases")
	event := &msgs.ParameterEvent{Node: "/uav/anytime"}
	for name, value := range map[string]any{"Learning.Case_File": target, "camera.detail_m": 0.8, "camera.width_px": 320, "camera.height_px": 240} {
		event.NewParameters = append(event.NewParameters, msgs.Parameter{Name: name, Value: param.Encode(value)})
	}
	r := run(t, foreign{first: map[string]msgs.Message{"/parameter_events": event, "/\x1b[2J": &msgs.Bool{}}}.record(t), replay.Options{})
	var text strings.Builder
	must(t, r.Print(&text))
	if _, err := os.Stat(target); err == nil || r.Flight.Camera.DetailM != 0.8 || strings.Contains(text.String(), "\x1b") {
		t.Errorf("stat: %v; camera %+v; text %q", err, r.Flight.Camera, &text)
	}
}

func TestABagWithoutTheInputsListsItsTopicsAndWhatIsMissing(t *testing.T) {
	bags, err := filepath.Glob(filepath.Join(shared.Path(t, "data/bags"), "*_*"))
	must(t, err)
	if len(bags) == 0 {
		t.Fatal("no bags")
	}
	for _, path := range bags {
		if r := run(t, path, replay.Options{}); len(r.Topics) == 0 || len(r.Missing) == 0 || r.Flight != nil {
			t.Errorf("%s: %+v", path, r)
		}
	}
}
