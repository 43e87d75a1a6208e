package quality

import (
	"fmt"
	"math"
	"time"

	"harrier/algo/flight"
	measure "harrier/algo/quality"
	"harrier/algo/sight"
	"harrier/formats/picture"
	"harrier/msgs"
	"harrier/nodes/aircraft"
	"harrier/ros"
)

// frames gathers the messages of one picture, which may come in any order.
type frames struct {
	exposureS  float64
	gain       float64
	exposureAt time.Time
	luminance  float64 // Of the last picture's scene, in any unit.

	header  msgs.Header
	picture sight.Picture
	placed  bool // Whether the picture's state is known.
	pending bool // Whether it waits for its preview.

	preview, lastPreview sight.Preview
	previewStamp         msgs.Time
	lens                 string // How CameraInfo disagrees with the parameters.
}

func (q *node) subscribeToCamera() {
	n, newest := q.ros, ros.Sensor.Keep(1)
	n.Subscribe("camera/exposure", ros.Sensor, func(m *msgs.CameraExposure) {
		if m.ExposureS > 0 && m.ExposureS < 10 {
			q.frames.exposureS, q.frames.gain, q.frames.exposureAt = float64(m.ExposureS), float64(m.Gain), n.Now()
		}
	})
	n.Subscribe("camera/camera_info", newest, q.onInfo)
	aircraft.SubscribeToPictures(n, &q.params.Camera, "camera/image_raw", func(m *msgs.Image) {
		q.take(m.Header, 0, func() (measure.Frame, error) { return frameOf(m) })
	})
	aircraft.SubscribeToPictures(n, &q.params.Camera, "camera/image_raw/compressed", func(m *msgs.CompressedImage) {
		q.take(m.Header, picture.LeastNoise(m.Data), func() (measure.Frame, error) {
			decoded, err := picture.Decode(m.Data)
			if err != nil {
				return measure.Frame{}, err
			}
			return measure.FromImage(decoded), nil
		})
	})
	if q.params.WindowPx > 0 {
		n.Subscribe("camera/preview", newest, func(m *msgs.Image) {
			if frame, err := frameOf(m); err == nil {
				q.preview(&frame, m.Header.Stamp)
			}
		})
	}
}

func frameOf(m *msgs.Image) (measure.Frame, error) {
	return measure.NewFrame(m.Encoding, int(m.Width), int(m.Height), int(m.Step), m.IsBigendian != 0, m.Data)
}

// onInfo checks the stated camera, on which every node's overlap and resolution rest.
func (q *node) onInfo(m *msgs.CameraInfo) {
	q.frames.lens = ""
	fovDeg := m.FovDeg()
	if m.K[0] > 0 && math.Abs(fovDeg/q.params.Camera.FovDeg-1) > 0.05 {
		q.frames.lens = fmt.Sprintf("camera/camera_info gives a field of view of %.0f°: set camera.fov_deg to that on every node", fovDeg)
	}
}

// take measures a picture. Of a stream faster than camera.period_s it takes
// two pictures a period, so that the node cannot fall behind.
func (q *node) take(header msgs.Header, leastNoise float64, decode func() (measure.Frame, error)) {
	f, camera := &q.frames, q.params.Camera
	if header.Stamp == (msgs.Time{}) {
		header.Stamp = msgs.NewTime(q.ros.Now())
	}
	// One that has been overtaken is left out too, unless the clock has gone back.
	const overtakenS = 10
	if sinceS := header.Stamp.Time().Sub(f.header.Stamp.Time()).Seconds(); q.deferring() || sinceS > -overtakenS && sinceS < camera.PeriodS/2 {
		return
	}
	// The state comes first, since odometry waits while a picture is decoded.
	state, placed := q.craft.At(header.Stamp)
	frame, err := decode()
	if err != nil {
		q.fault = "a picture cannot be read: " + err.Error()
		return
	}
	f.header, f.placed, f.pending = header, placed, true
	f.picture = sight.Picture{State: state, Preview: &f.preview}
	if !q.stale(f.exposureAt) {
		f.picture.ExposureS = f.exposureS
	}

	// A stream of another size stands for the camera's pictures, scaled.
	scale := 1.0
	q.caveat = f.lens
	if width, _ := frame.Size(); q.params.WindowPx == 0 && width != camera.WidthPx && width > 0 {
		scale = float64(camera.WidthPx) / float64(width)
		q.caveat = "the pictures are not camera.width_px wide, so they are judged as a scaled copy of the survey's"
	}
	hints := measure.Hints{WindowPx: q.params.WindowPx}
	if placed {
		hints.SmearPx, hints.TravelRad = travel(state, camera, f.picture.ExposureS/scale)
	}
	f.picture.Reading = scaled(q.measure.Measure(&frame, hints), scale)
	if r := &f.picture.Reading; !r.Blank {
		r.Noise = max(r.Noise, leastNoise, q.params.LeastNoise)
	}
	if q.params.WindowPx == 0 {
		q.preview(&frame, header.Stamp)
	} else {
		q.judge()
	}
}

// travel is the smear that the aircraft's motion gives, and its direction in the picture.
func travel(s flight.State, camera flight.Camera, exposureS float64) (px, rad float64) {
	course := math.Atan2(s.Velocity.Y, s.Velocity.X)
	return exposureS * s.SpeedMps() / camera.ResolutionM(max(s.HeightM, 1)), s.Yaw - course - math.Pi/2
}

func scaled(r measure.Reading, by float64) measure.Reading {
	r.BlurPx = measure.Estimate{Value: by * r.BlurPx.Value, Err: by * r.BlurPx.Err}
	r.SoftnessPx = measure.Estimate{Value: by * r.SoftnessPx.Value, Err: r.SoftnessPx.Err}
	r.Noise *= by
	return r
}

func (q *node) preview(frame *measure.Frame, stamp msgs.Time) {
	measure.Preview(frame, &q.frames.preview)
	q.frames.previewStamp = stamp
	q.judge()
}

// featureless reports a whole view that varies little more than its noise does.
// The measure sees too few pixels to be sure of that in every white picture.
func featureless(preview *sight.Preview, noise float64) bool {
	// A bin is the mean of 400 pixels, and so has a twentieth of their noise.
	const phantom = 1.5 / 20
	var sum, squares float64
	for _, light := range preview {
		sum, squares = sum+float64(light), squares+float64(light)*float64(light)
	}
	contrast2 := squares*float64(len(preview))/(sum*sum) - 1
	return contrast2 < phantom*phantom*noise*noise
}

// whitened reports a blank picture that is suddenly much brighter than the last.
// Over a lake, which shows nothing either, that is the only sign of a whiteout.
func (f *frames) whitened() bool {
	const sudden = 1.2
	before := f.luminance
	f.luminance = f.picture.Reading.Brightness / (f.picture.ExposureS * f.gain) // Infinite when not reported.
	return f.picture.Reading.Blank && f.luminance > sudden*before && !math.IsInf(f.luminance, 0)
}

// judge gives the verdict, once both a picture and its preview are in.
func (q *node) judge() {
	f := &q.frames
	if !f.pending || f.previewStamp != f.header.Stamp {
		return
	}
	r := &f.picture.Reading
	r.Blank = r.Blank || featureless(&f.preview, r.Noise)
	if f.whitened() {
		f.picture.Preview = nil
	}
	// Pure black or white repeats without being stuck.
	repeated := f.preview == f.lastPreview && (r.Noise > 0 || !r.Blank)
	if f.pending, f.lastPreview = false, f.preview; repeated {
		q.fault = "the camera is stuck: its pictures are all the same"
		return
	}
	// With no height there is no scale, and so no telling whether the detail shows.
	q.verdict = msgs.CameraQuality{
		Header: f.header, Quality: float32(r.Quality), BlurPx: float32(r.BlurPx.Value),
		Transmission: float32(r.Transmission), Noise: float32(r.Noise), Contrast: float32(r.Contrast),
	}
	if f.placed {
		q.eye.Camera, q.eye.Scene = q.params.Camera, q.params.Scene
		v := q.eye.See(f.picture)
		q.verdict.Quality, q.verdict.Usable = float32(v.Quality), v.Usable
		if v.Quality > 0 || !r.Blank && v != (sight.Verdict{}) {
			aircraft.SetConditions(&q.verdict, v, f.picture.State.HeightM)
		}
	}
	q.verdict.Blank = r.Blank && !q.verdict.Usable
	q.send()
}
