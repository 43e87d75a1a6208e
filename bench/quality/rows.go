package quality

import (
	"context"
	"fmt"
	"image"
	"os"
	"slices"

	"harrier/algo/quality"
	"harrier/bench/timing"
	node "harrier/nodes/quality"
	"harrier/ros"
	"harrier/survey/album"
)

// Ground is a folder of photographs, from the first of which the timed pictures are made.
type Ground string

// TimeFrames times one picture, raw and as a JPEG file, beside OpenCV. The usual size is 1080p.
func (g Ground) TimeFrames(ctx context.Context, s timing.Setup) ([]timing.Row, error) {
	spoilt, err := samplePicture(string(g), 1)
	if err != nil {
		return nil, err
	}
	raw := Timing{Width: 1920, Height: 1080}
	if s.Scale > 1 {
		raw = Timing{Width: 6000, Height: raw.Width * raw.Height * s.Scale / 6000}
	}
	frame, size := tiled(spoilt, raw.Width, raw.Height), fmt.Sprintf("%d×%d", raw.Width, raw.Height)
	data := rgb8(frame)
	if err := raw.timeOurs(data, s.Repeats); err != nil {
		return nil, err
	}
	absent := raw.timeOpenCV(ctx, data, s.Repeats)
	row := timing.Row{Job: "quality of a raw frame", Via: timing.API, Size: size, Ms: raw.MeasureMs + raw.PreviewMs}
	rows := []timing.Row{row.Beside("OpenCV", raw.OpenCVMs, absent), row.Beside("OpenCV, tuned", raw.OpenCVTunedMs, absent)}

	if data, err = saveJPEG(s.Path("frame.jpg"), frame); err != nil {
		return nil, err
	}
	file, err := s.Both(ctx, "quality of a JPEG", size, []string{"quality", "frame.jpg"}, func() error {
		pictures, err := album.Measure(ctx, []string{s.Path("frame.jpg")}, quality.DefaultMeasure, false)
		if err != nil {
			return err
		}
		return pictures[0].Err
	})
	if err != nil {
		return nil, err
	}
	peer := Timing{Width: raw.Width, Height: raw.Height}
	absent = peer.timeOpenCV(ctx, data, s.Repeats)
	return append(rows, file[0], file[1].Beside("OpenCV", peer.OpenCVMs, absent), file[1].Beside("OpenCV, tuned", peer.OpenCVTunedMs, absent)), nil
}

// TimeCalibration times calibrating from 1080p JPEG files.
func (g Ground) TimeCalibration(ctx context.Context, s timing.Setup) ([]timing.Row, error) {
	const heightM = 60
	spoilt, err := samplePicture(string(g), 1)
	if err != nil {
		return nil, err
	}
	if _, err := saveJPEG(s.Path("good.jpg"), tiled(spoilt, 1920, 1080)); err != nil {
		return nil, err
	}
	files, p := slices.Repeat([]string{s.Path("good.jpg")}, 3*s.Scale), ros.Defaults[node.Params]()
	args := append([]string{"calibrate", fmt.Sprint("--altitude=", heightM)}, files...)
	return s.Both(ctx, "calibrate", fmt.Sprint(len(files), " pictures"), args, func() error {
		pictures, err := album.Measure(ctx, files, p.Measure, true)
		if err == nil {
			_, err = album.Calibrate(pictures, p.Camera, p.Scene, heightM)
		}
		return err
	})
}

// TimeBag times the replay of a bag with a small JPEG each second, report included.
func (g Ground) TimeBag(ctx context.Context, s timing.Setup) ([]timing.Row, error) {
	pictures, err := sampleMessages(string(g), image.Pt(640, 480), "jpeg")
	if err != nil {
		return nil, err
	}
	seconds, path := 30*s.Scale, s.Path("flight.mcap")
	if err := recordLine(path, pictures, seconds); err != nil {
		return nil, err
	}
	return s.Both(ctx, "replay", fmt.Sprint(seconds, " s"), []string{"replay", path}, func() error { return replayLine(ctx, path, seconds) })
}

func saveJPEG(path string, p *image.RGBA) ([]byte, error) {
	data, err := compressed(p)
	if err != nil {
		return nil, err
	}
	return data, os.WriteFile(path, data, 0o600)
}
