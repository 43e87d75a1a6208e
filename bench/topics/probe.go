package topics

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"harrier/msgs"
	"harrier/ros"
)

// The usual rates.
const (
	odometryPeriod = 20 * time.Millisecond
	setpointPeriod = 100 * time.Millisecond
	picturePeriod  = 200 * time.Millisecond
)

const speedMps, heightM = 10, 60

// probe is the node that stands for the aircraft and times the others.
type probe struct {
	node    *ros.Node
	haste   time.Duration
	started time.Time

	sentAt   time.Time // zero once answered
	sent     int
	delaysMs []float64
}

func startProbe(open ros.Open, l load) (*probe, error) {
	p := &probe{haste: time.Duration(l.haste), started: time.Now()}
	_, err := ros.Start("probe", ros.Options{}, open, func(n *ros.Node) error {
		p.node = n
		p.fly()
		l.feed(p)
		return nil
	})
	return p, err
}

// fly reports a straight and level flight.
func (p *probe) fly() {
	out, m := p.node.NewPublisher[msgs.Odometry]("odom", ros.Sensor), new(msgs.Odometry)
	m.Pose.Pose.Orientation.W, m.Twist.Twist.Linear.X = 1, speedMps
	p.node.Every(odometryPeriod/p.haste, func() {
		now := time.Now()
		m.Header, m.Pose.Pose.Position = msgs.NewHeader(now, "odom"), msgs.Point{X: speedMps * now.Sub(p.started).Seconds(), Z: heightM}
		out.Publish(m)
	})
}

// ask notes that an input is about to go, and returns its stamp.
func (p *probe) ask() msgs.Time {
	p.sent++
	p.sentAt = time.Now()
	return msgs.NewTime(p.sentAt)
}

// answered takes a result's stamp, which is the input's or later.
func (p *probe) answered(stamp msgs.Time) {
	if !p.sentAt.IsZero() && !stamp.Time().Before(p.sentAt) {
		p.delaysMs, p.sentAt = append(p.delaysMs, time.Since(p.sentAt).Seconds()*1000), time.Time{}
	}
}

// feedVerdicts stands for the quality node and the guide. Haze comes and goes,
// so that the learners have something to learn.
func (p *probe) feedVerdicts() {
	n, random := p.node, rand.New(rand.NewPCG(1, 1))
	verdicts := n.NewPublisher[msgs.CameraQuality]("camera_quality", ros.Reliable)
	m := &msgs.CameraQuality{
		Usable: true, BlurPx: 0.5, Noise: 0.03, Contrast: 0.2, VisibilityDoubt: 0.1,
		Airlight: 0.6, ExposureS: 0.001, SoftnessPx: 0.7, Clutter: 0.3, ShakeRadps: 0.04,
	}
	n.Every(picturePeriod/p.haste, func() {
		m.Quality, m.Transmission, m.VisibilityM = 0.99, 0.9, 2000
		if p.sent/100%2 == 1 {
			m.Quality, m.Transmission, m.VisibilityM = 0.8, 0.4, 200
		}
		m.Quality -= 0.05 * random.Float32()
		m.Header.Stamp = p.ask()
		verdicts.Publish(m)
	})
	n.Subscribe("goal", ros.Reliable, func(m *msgs.Goal) { p.answered(m.Header.Stamp) })

	setpoints, setpoint := n.NewPublisher[msgs.TwistStamped]("setpoint", ros.Reliable), new(msgs.TwistStamped)
	setpoint.Twist.Linear.X = speedMps
	n.Every(setpointPeriod/p.haste, func() {
		setpoint.Header.Stamp = msgs.NewTime(time.Now())
		setpoints.Publish(setpoint)
	})
	n.Subscribe("cmd_vel", ros.Sensor, func(*msgs.TwistStamped) {})
}

// feedPictures stands for a camera that slides over random texture.
func (p *probe) feedPictures() {
	const width, height, step = 1920, 1080, 3 * 1920
	ground := make([]byte, 2*height*step)
	_, _ = rand.NewChaCha8([32]byte{}).Read(ground)
	out := p.node.NewPublisher[msgs.Image]("camera/image_raw", ros.Reliable.Keep(1))
	m := &msgs.Image{Width: width, Height: height, Step: step, Encoding: "rgb8"}
	p.node.Every(picturePeriod/p.haste, func() {
		m.Data = ground[p.sent*50%height*step:][:height*step]
		m.Header.Stamp = p.ask()
		out.Publish(m)
	})
	p.node.Subscribe("camera_quality", ros.Reliable, func(m *msgs.CameraQuality) { p.answered(m.Header.Stamp) })
}

// warmUp waits until the nodes have found each other, and starts the count afresh.
func (p *probe) warmUp(ctx context.Context) error {
	const enough = 15
	for range 30 {
		if err := sleep(ctx, time.Second); err != nil {
			return err
		}
		warm := false
		p.node.Do(func() {
			if warm = len(p.delaysMs) >= enough*int(p.haste); warm {
				p.sent, p.delaysMs, p.sentAt = 0, nil, time.Time{}
			}
		})
		if warm {
			return nil
		}
	}
	return errors.New("the nodes do not answer; for pictures, net.core.rmem_max may be too small")
}
