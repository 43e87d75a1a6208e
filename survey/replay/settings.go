package replay

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"harrier/algo/flight"
	"harrier/formats/bag"
	"harrier/msgs"
	"harrier/nodes"
	"harrier/nodes/aircraft"
	"harrier/ros"
	"harrier/ros/param"
)

// settings gathers the nodes' parameters. The user's come first, then those that
// Harrier's nodes announced in the recording, then what its messages imply.
type settings struct {
	*finder
	files           []string
	given, inferred map[string]any
	// recorded is by node.
	recorded map[string]map[string]any
	// inFiles has the names that the user's files set.
	inFiles []string
}

func (s *settings) gather(ctx context.Context, scratch string) error {
	for _, file := range s.files {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		all, err := param.Parse(file, text)
		if err != nil {
			return err
		}
		for _, setting := range all {
			s.inFiles = append(s.inFiles, strings.ToLower(setting.Name))
		}
	}
	if err := s.readRecorded(ctx, scratch); err != nil || len(s.recorded) > 0 {
		return err
	}
	return s.infer(ctx)
}

// options are those of one node.
func (s *settings) options(node string) ros.Options {
	values := map[string]any{}
	maps.Copy(values, s.inferred)
	// A node that did not fly shares the others' camera and limits.
	for _, other := range advisers {
		for name, value := range s.recorded[other] {
			if _, shared := param.Find(sharedParameters(), name); shared {
				values[name] = value
			}
		}
	}
	maps.Copy(values, s.recorded[node])
	// The quality node is not shown that the pictures were JPEG.
	if was, _ := values["least_noise"].(float64); was < s.leastNoise {
		values["least_noise"] = s.leastNoise
	}
	maps.DeleteFunc(values, func(name string, _ any) bool { return s.stated(name) })
	maps.Copy(values, s.given)
	return ros.Options{ParamFiles: s.files, Params: values, Known: nodes.Parameters()}
}

var sharedParameters = sync.OnceValue(func() []param.Spec { return param.Describe(aircraft.SightParams{}) })

// exact reports whether the recording is of a flight in lockstep.
func (s *settings) exact() bool {
	_, marked := s.bag.Metadata[lockstepMark]
	return marked
}

// stated reports whether the user has set a parameter.
func (s *settings) stated(name string) bool {
	_, given := s.given[name]
	return given || slices.Contains(s.inFiles, name)
}

// shared resolves the parameters that the nodes agree on.
func (s *settings) shared() (p aircraft.SightParams, err error) {
	o := s.options("quality")
	set, err := param.NewSet("/quality", o.ParamFiles, o.Params)
	if err != nil {
		return p, err
	}
	err = set.Declare(&p, nil)
	return p, err
}

// readRecorded takes the parameters that the nodes announced as they started.
func (s *settings) readRecorded(ctx context.Context, scratch string) error {
	const events, startUp = "/parameter_events", 30 * time.Second
	s.recorded = map[string]map[string]any{}
	if !slices.ContainsFunc(s.bag.Topics, func(t bag.Topic) bool { return t.Name == events && t.Count > 0 }) {
		return nil
	}
	known := nodes.Parameters()
	// Odometry keeps the time moving when there are no more events.
	for m, err := range s.bag.Messages(ctx, events, s.odometry()) {
		if err != nil || m.Time.Sub(s.bag.Start) > startUp {
			return err
		}
		var event msgs.ParameterEvent
		if m.Topic != events || event.DecodeCDR(m.Data) != nil {
			continue
		}
		node := path.Base(event.Node)
		ours := slices.ContainsFunc(event.NewParameters, func(p msgs.Parameter) bool { return p.Name == "camera.detail_m" })
		if !ours || !slices.Contains(advisers, node) || s.recorded[node] != nil && s.kinship(event.Node) == 0 {
			continue
		}
		s.recorded[node] = map[string]any{}
		for _, p := range event.NewParameters {
			spec, ok := param.Find(known, p.Name)
			if !ok || spec.Name == "use_sim_time" {
				continue
			}
			value := param.Decode(p.Value)
			if namesFile(spec.Name) {
				if value, err = s.restore(spec.Name, value, scratch); err != nil {
					return err
				}
			}
			s.recorded[node][spec.Name] = value
		}
	}
	return nil
}

// restore writes out the recording's copy of a file, and returns its path.
func (s *settings) restore(parameter string, was any, scratch string) (string, error) {
	kept, ok := s.bag.Metadata[filePrefix+parameter]
	if !ok {
		if !s.exact() && was != "" && !s.stated(parameter) {
			s.note("the flight's %s is not in the bag, so the replay does without it", parameter)
		}
		return "", nil
	}
	contents, err := base64.StdEncoding.DecodeString(kept["base64"])
	if err != nil {
		return "", fmt.Errorf("the bag's copy of %s is damaged: %w", parameter, err)
	}
	file := filepath.Join(scratch, parameter)
	return file, os.WriteFile(file, contents, 0o600)
}

// infer describes the camera and the odometry of a flight without Harrier.
func (s *settings) infer(ctx context.Context) error {
	defaults := ros.Defaults[aircraft.Params]()
	s.inferred = map[string]any{}
	if s.topics[px4Odometry] != "" {
		s.inferred["odometry.frame"], s.inferred["odometry.twist"] = "ned", "world"
	} else if s.topics[odom] == "" {
		s.inferred["odometry.source"] = "pose_twist"
		if strings.HasSuffix(s.topics[twist], "velocity_local") {
			s.inferred["odometry.twist"] = "world"
		}
	}
	for name, rate := range map[string]struct {
		topic      string
		leastS, to float64
	}{
		"odometry.period_s": {s.odometry(), defaults.Odometry.PeriodS, 10},
		"camera.period_s":   {cmp.Or(s.topics[rawPictures], s.topics[packedPicture], s.topics[detector], s.topics[probabilities]), defaults.Camera.PeriodS, 60},
	} {
		gapS, err := usualGapS(ctx, s.bag, rate.topic)
		if err != nil {
			return err
		}
		s.inferred[name] = min(max(math.Round(10*gapS)/10, rate.leastS), rate.to)
	}
	if s.size.X == 0 {
		return nil
	}
	return s.inferCamera(ctx, defaults.Camera)
}

func (s *settings) inferCamera(ctx context.Context, usual flight.Camera) error {
	if !s.stated("camera.width_px") {
		s.inferred["camera.width_px"], s.inferred["camera.height_px"] = s.size.X, s.size.Y
	}
	if s.topics[cameraInfo] != "" {
		err := firstFew(ctx, s.bag, s.topics[cameraInfo], func(m bag.Message) bool {
			var info msgs.CameraInfo
			if info.DecodeCDR(m.Data) == nil && info.FovDeg() >= 1 && info.FovDeg() <= 170 {
				s.inferred["camera.fov_deg"] = math.Round(10*info.FovDeg()) / 10
			}
			return false
		})
		if err != nil {
			return err
		}
	}
	if s.inferred["camera.fov_deg"] == nil && !s.stated("camera.fov_deg") {
		s.note("no camera_info gives the field of view, so it is taken to be %g°: set camera.fov_deg", usual.FovDeg)
	}
	if s.stated("camera.detail_m") {
		return nil
	}
	// Only the operator knows the detail. As many pixels as the default camera
	// gives the default detail is a demand that this camera can meet.
	p, err := s.shared()
	if err != nil {
		return err
	}
	detailM := max(math.Round(1000*usual.DetailM*p.Camera.ResolutionM(1)/usual.ResolutionM(1))/1000, 0.001)
	s.inferred["camera.detail_m"] = detailM
	s.note("the smallest detail to read is taken to be %g m: set camera.detail_m, or use harrier calibrate", detailM)
	return nil
}
