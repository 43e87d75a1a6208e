package replay

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"harrier/algo/number"
	"harrier/algo/quality"
	"harrier/formats/bag"
	"harrier/formats/picture"
	"harrier/msgs"
)

// The topics on which the nodes take their inputs.
const (
	odom          = "odom"
	pose          = "pose"
	twist         = "twist"
	rangefinder   = "range"
	rawPictures   = "camera/image_raw"
	packedPicture = "camera/image_raw/compressed"
	cameraInfo    = "camera/camera_info"
	detector      = "detector/quality"
	probabilities = "detector/probabilities"
)

// An input is a topic that the nodes take.
type input struct {
	messageType string
	feed        func(*player, string) feeder
	// Of several recorded topics of the type, the one with the earliest of these
	// in its name is taken. With strict, one that has none of them is not.
	hints  []string
	strict bool
}

func inputOf[M any, P msgs.Pointer[M]](strict bool, hints ...string) input {
	return input{P(nil).MessageType().Name, feed[M, P], hints, strict}
}

var pictureHints = []string{"survey", "nadir", "down", "camera/image_raw"}

var inputs = map[string]input{
	// MAVROS's global_position/local is Odometry too, with the wrong sign of climb.
	odom:          inputOf[msgs.Odometry](false, "local_position/odom", "odometry/filtered", "odom"),
	px4Odometry:   {"px4_msgs/msg/VehicleOdometry", feedPX4, []string{"out/vehicle_odometry"}, false},
	pose:          inputOf[msgs.PoseStamped](true, "local_position/pose", "self_localization/pose", "/pose"),
	twist:         inputOf[msgs.TwistStamped](true, "local_position/velocity_body", "local_position/velocity_local", "self_localization/twist", "/twist"),
	rangefinder:   inputOf[msgs.Range](true, "down", "rangefinder", "/range", "altimeter"),
	rawPictures:   inputOf[msgs.Image](false, pictureHints...),
	packedPicture: inputOf[msgs.CompressedImage](false, pictureHints...),
	cameraInfo:    inputOf[msgs.CameraInfo](true),
	detector:      inputOf[msgs.Float32](true, detector),
	probabilities: inputOf[msgs.Float32MultiArray](true, probabilities),

	"camera/exposure": inputOf[msgs.CameraExposure](false),
	"camera/preview":  inputOf[msgs.Image](true, "camera/preview"),
	"survey_status":   inputOf[msgs.SurveyStatus](false),
	"on_survey":       inputOf[msgs.Bool](true, "on_survey"),
}

// Inputs lists the names that Options.Topics may map.
func Inputs() []string { return slices.Sorted(maps.Keys(inputs)) }

// rank is lower for a likelier name, and len(hints) for one with no hint.
func (in input) rank(topic string) int {
	if i := slices.IndexFunc(in.hints, func(hint string) bool { return strings.Contains(strings.ToLower(topic), hint) }); i >= 0 {
		return i
	}
	return len(in.hints)
}

// finder chooses the recorded topic for each input.
type finder struct {
	bag *bag.Bag
	// topics maps inputs to recorded topics.
	topics  map[string]string
	missing []string
	note    func(format string, args ...any)
	// size is that of the pictures, or zero. leastNoise is what their compression is worth.
	size       image.Point
	leastNoise float64
}

// find keeps the user's choices, and makes the rest.
func (f *finder) find(ctx context.Context) error {
	if err := f.checkChoices(); err != nil {
		return err
	}
	if err := f.findPictures(ctx); err != nil {
		return err
	}
	if !f.findOdometry() {
		f.missing = append(f.missing, "odometry: no nav_msgs/msg/Odometry or px4_msgs/msg/VehicleOdometry, nor a PoseStamped with a TwistStamped")
	}
	for _, name := range Inputs() {
		if !slices.Contains([]string{odom, px4Odometry, pose, twist, rawPictures, packedPicture, cameraInfo}, name) {
			f.take(name)
		}
	}
	if f.size == (image.Point{}) && f.topics[detector] == "" && f.topics[probabilities] == "" {
		f.missing = append(f.missing, "pictures: no sensor_msgs/msg/Image or CompressedImage that can be judged, nor detector/quality")
	}
	return nil
}

func (f *finder) findOdometry() bool {
	chosen := f.odometry() != ""
	if !chosen && (f.take(odom) || f.take(px4Odometry)) || chosen && f.topics[pose] == "" {
		return true
	}
	return f.take(pose) && f.take(twist)
}

// odometry is the recorded topic that has the aircraft's position, or "".
func (f *finder) odometry() string {
	return cmp.Or(f.topics[odom], f.topics[px4Odometry], f.topics[pose])
}

func (f *finder) checkChoices() error {
	for _, name := range slices.Sorted(maps.Keys(f.topics)) {
		in, known := inputs[name]
		if !known {
			return fmt.Errorf("the nodes take no topic %q: they take %s", name, strings.Join(Inputs(), ", "))
		}
		var offered []string
		for _, t := range f.ofType(in) {
			offered = append(offered, t.Name)
		}
		i := slices.IndexFunc(offered, func(o string) bool { return path.Join("/", o) == path.Join("/", f.topics[name]) })
		if i < 0 {
			return fmt.Errorf("the bag has no %s on %s; it has them on: %s", in.messageType, f.topics[name], cmp.Or(strings.Join(offered, ", "), "no topic"))
		}
		f.topics[name] = offered[i]
	}
	return nil
}

func (f *finder) ofType(in input) []bag.Topic {
	return slices.DeleteFunc(slices.Clone(f.bag.Topics), func(t bag.Topic) bool { return t.Type != in.messageType || t.Count == 0 })
}

// candidates lists the topics that may serve as an input, the likeliest first:
// in a bag of several aircraft, those of the same one as the topics found so far.
func (f *finder) candidates(name string) []bag.Topic {
	in := inputs[name]
	found := f.ofType(in)
	if chosen := f.topics[name]; chosen != "" {
		return slices.DeleteFunc(found, func(t bag.Topic) bool { return t.Name != chosen })
	}
	found = slices.DeleteFunc(found, func(t bag.Topic) bool { return in.strict && in.rank(t.Name) == len(in.hints) })
	slices.SortStableFunc(found, func(a, b bag.Topic) int {
		return cmp.Or(f.kinship(b.Name)-f.kinship(a.Name), in.rank(a.Name)-in.rank(b.Name), cmp.Compare(b.Count, a.Count))
	})
	return found
}

// kinship is 1 for a topic whose first namespace is that of an input already found.
func (f *finder) kinship(topic string) int {
	first := func(topic string) string { return strings.Split(strings.TrimPrefix(topic, "/"), "/")[0] }
	for _, found := range f.topics {
		// A camera's own namespace holds its visual odometry, not the aircraft's.
		if first(found) == first(topic) && !strings.Contains(first(found), "cam") {
			return 1
		}
	}
	return 0
}

func (f *finder) take(name string) bool {
	found := f.candidates(name)
	if len(found) > 0 {
		f.topics[name] = found[0].Name
	}
	return len(found) > 0
}

// findPictures takes the likeliest topic whose pictures can be judged, raw
// before compressed, and the CameraInfo beside it.
func (f *finder) findPictures(ctx context.Context) error {
	type choice struct{ name, topic string }
	var choices []choice
	chosen := f.topics[rawPictures] != "" || f.topics[packedPicture] != ""
	for _, name := range []string{rawPictures, packedPicture} {
		for _, t := range f.candidates(name) {
			if !chosen || f.topics[name] != "" {
				choices = append(choices, choice{name, t.Name})
			}
		}
	}
	slices.SortStableFunc(choices, func(a, b choice) int {
		return cmp.Or(f.kinship(b.topic)-f.kinship(a.topic), inputs[a.name].rank(a.topic)-inputs[b.name].rank(b.topic))
	})
	const mostTried = 16
	for _, c := range choices[:min(len(choices), mostTried)] {
		if !chosen && (strings.Contains(strings.ToLower(c.topic), "depth") || strings.HasSuffix(c.topic, "camera/preview")) {
			continue
		}
		var fault error
		err := firstFew(ctx, f.bag, c.topic, func(m bag.Message) bool {
			fault = f.look(c.name, m.Data)
			return fault != nil
		})
		if err != nil {
			return err
		}
		if fault != nil {
			f.note("%s was passed over: %v", c.topic, fault)
			continue
		}
		f.topics[c.name] = c.topic
		for _, t := range f.ofType(inputs[cameraInfo]) {
			if f.topics[cameraInfo] == "" && path.Dir(t.Name) == path.Dir(strings.TrimSuffix(c.topic, "/compressed")) {
				f.topics[cameraInfo] = t.Name
			}
		}
		break
	}
	return nil
}

// look takes the size of a picture, or says why it cannot be judged.
func (f *finder) look(name string, data []byte) (err error) {
	var size image.Point
	var raw msgs.Image
	var packed msgs.CompressedImage
	if name == rawPictures {
		if err = raw.DecodeCDR(data); err == nil {
			size = image.Pt(int(raw.Width), int(raw.Height))
			_, err = quality.NewFrame(raw.Encoding, size.X, size.Y, int(raw.Step), false, raw.Data)
		}
	} else if err = packed.DecodeCDR(data); err == nil {
		size, err = picture.Size(packed.Data)
	}
	if err != nil {
		return err
	}
	if min(size.X, size.Y) < quality.MinSidePx {
		return fmt.Errorf("%d×%d pixels are too few to judge", size.X, size.Y)
	}
	f.size, f.leastNoise = size, picture.LeastNoise(packed.Data)
	return nil
}

// firstFew shows a topic's first messages to more, for as long as it wants them.
func firstFew(ctx context.Context, b *bag.Bag, topic string, more func(bag.Message) bool) error {
	const few = 12
	seen := 0
	for m, err := range b.Messages(ctx, topic) {
		if seen++; err != nil || !more(m) || seen == few {
			return err
		}
	}
	return nil
}

// usualGapS is the median time between a topic's first messages, or 0.
func usualGapS(ctx context.Context, b *bag.Bag, topic string) (float64, error) {
	var gaps []float64
	var last time.Time
	err := firstFew(ctx, b, topic, func(m bag.Message) bool {
		if !last.IsZero() {
			gaps = append(gaps, m.Time.Sub(last).Seconds())
		}
		last = m.Time
		return true
	})
	if len(gaps) == 0 {
		return 0, err
	}
	return number.Median(gaps), err
}
