package quality

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"os"
	"path/filepath"
	"time"

	"harrier/formats/bag"
	"harrier/msgs"
	"harrier/survey/replay"
	"harrier/survey/report"
)

// Replay is the speed of replaying one kind of bag.
type Replay struct {
	Pictures string  `json:"pictures"`
	BagMB    float64 `json:"bag_mb"`
	RealTime float64 `json:"real_time"`
}

// TimeReplay records bags of a photograph below dir, and times their replay.
// The largest takes 1 GB of the temporary folder.
func TimeReplay(ctx context.Context, dir string) ([]Replay, error) {
	var rows []Replay
	for _, size := range []image.Point{{640, 480}, {1920, 1080}} {
		for _, format := range []string{"rgb8", "jpeg"} {
			messages, err := sampleMessages(dir, size, format)
			if err != nil {
				return nil, err
			}
			row, err := timeReplay(ctx, messages)
			if err != nil {
				return nil, err
			}
			row.Pictures = fmt.Sprintf("%d×%d %s", size.X, size.Y, format)
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// sampleMessages makes two pictures. They differ in their noise, or the camera would be found to be stuck.
func sampleMessages(dir string, size image.Point, format string) ([]msgs.Message, error) {
	messages := make([]msgs.Message, 2)
	for i := range messages {
		p, err := samplePicture(dir, uint64(i))
		if err == nil {
			messages[i], err = messageOf(tiled(p, size.X, size.Y), format)
		}
		if err != nil {
			return nil, err
		}
	}
	return messages, nil
}

// messageOf leaves the stamp unset, which stands for the time of arrival.
func messageOf(p *image.RGBA, format string) (msgs.Message, error) {
	if width := uint32(p.Rect.Dx()); format == "rgb8" {
		return &msgs.Image{Width: width, Height: uint32(p.Rect.Dy()), Step: 3 * width, Encoding: format, Data: rgb8(p)}, nil
	}
	data, err := compressed(p)
	return &msgs.CompressedImage{Format: format, Data: data}, err
}

func compressed(p *image.RGBA) ([]byte, error) {
	var file bytes.Buffer
	err := jpeg.Encode(&file, p, &jpeg.Options{Quality: 90})
	return file.Bytes(), err
}

const replayS = 180

func timeReplay(ctx context.Context, pictures []msgs.Message) (Replay, error) {
	scratch, err := os.MkdirTemp("", "harrier-bench-")
	if err != nil {
		return Replay{}, err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, "flight.mcap")
	if err := recordLine(path, pictures, replayS); err != nil {
		return Replay{}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return Replay{}, err
	}
	start := time.Now()
	err = replayLine(ctx, path, replayS)
	return Replay{BagMB: float64(info.Size()) / 1e6, RealTime: replayS / time.Since(start).Seconds()}, err
}

func replayLine(ctx context.Context, path string, seconds int) error {
	result, err := replay.Run(ctx, path, replay.Options{})
	if err != nil {
		return err
	}
	if result.Pictures != seconds {
		return fmt.Errorf("the replay judged %d of %d pictures: %q", result.Pictures, seconds, result.Notes)
	}
	return report.Write(io.Discard, result.Flight, nil)
}

// recordLine records a straight flight that takes the pictures in turn.
func recordLine(path string, pictures []msgs.Message, seconds int) error {
	const rateHz, speedMps, heightM = 50, 8, 60
	w, err := bag.Create(path)
	if err != nil {
		return err
	}
	var odom msgs.Odometry
	odom.Pose.Pose.Orientation.W, odom.Twist.Twist.Linear.X = 1, speedMps
	var data []byte
	for tick := range seconds * rateHz {
		now := time.Unix(1e9, 0).Add(time.Duration(tick) * time.Second / rateHz)
		write := func(topic string, m msgs.Message) {
			data = m.AppendCDR(data[:0])
			w.Write(bag.Message{Topic: topic, Time: now, Data: data}, bag.Offer{Type: m.MessageType()})
		}
		odom.Header, odom.Pose.Pose.Position = msgs.NewHeader(now, "map"), msgs.Point{X: speedMps * float64(tick) / rateHz, Z: heightM}
		if write("/odom", &odom); tick%rateHz == 0 {
			write("/image", pictures[tick/rateHz%len(pictures)])
		}
	}
	return w.Close()
}
