package aircraft

import (
	"math"
	"strings"
	"testing"
	"time"

	"harrier/algo/flight"
	"harrier/algo/guard"
	"harrier/msgs"
	"harrier/ros"
	"harrier/ros/lockstep"
)

// sortie is one node that follows an aircraft, which it also plays.
type sortie struct {
	*Aircraft
	graph                      *lockstep.Graph
	at                         flight.Vec
	speedMps, turnRadps, climb float64
	status                     *ros.Publisher[msgs.SurveyStatus]
	verdicts                   *ros.Publisher[msgs.CameraQuality]
	shown                      int
	diagnosis                  string
}

func newSortie(t *testing.T, heightM float64) *sortie {
	s := &sortie{graph: lockstep.New(time.Unix(1000, 0)), at: flight.Vec{Z: heightM}, speedMps: 10}
	p, course := ros.Defaults[Params](), 0.0
	p.Odometry.Twist = "world"
	err := s.graph.Start("node", ros.Options{}, func(n *ros.Node) error {
		g, err := guard.New(p.GuardConfig(ros.Defaults[guard.Params]()))
		s.Aircraft = FollowSurvey(n, &p)
		s.ShowPictures(g, func(*msgs.CameraQuality) { s.shown++ })
		s.status = n.NewPublisher[msgs.SurveyStatus]("survey_status", ros.Reliable)
		s.verdicts = n.NewPublisher[msgs.CameraQuality]("camera_quality", ros.Reliable)
		n.Subscribe("/diagnostics", ros.Reliable, func(m *msgs.DiagnosticArray) { s.diagnosis = m.Status[0].Message })
		odom := n.NewPublisher[msgs.Odometry]("odom", ros.Sensor)
		n.Every(100*time.Millisecond, func() {
			course += s.turnRadps / 10
			v := msgs.Vector3{X: s.speedMps * math.Cos(course), Y: s.speedMps * math.Sin(course), Z: s.climb}
			s.at = flight.Vec{X: s.at.X + v.X/10, Y: s.at.Y + v.Y/10, Z: s.at.Z + v.Z/10}
			m := msgs.Odometry{Header: msgs.NewHeader(n.Now(), "map")}
			m.Pose.Pose.Position, m.Twist.Twist.Linear = msgs.Point(s.at), v
			odom.Publish(&m)
		})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *sortie) ago(d time.Duration) msgs.Time { return msgs.NewTime(s.graph.Now().Add(-d)) }

func TestOnlySteadyFlightIsSurveying(t *testing.T) {
	for name, c := range map[string]struct {
		heightM, speedMps, turnRadps, climbMps float64
		want                                   bool
	}{
		"a line":          {60, 10, 0, 0, true},
		"a climbing line": {60, 10, 0.03, 3, true},
		"take-off":        {30, 0, 0, 3, false},
		"a low run":       {5, 10, 0, 0, false},
		"a turn":          {60, 8, 0.25, 0, false},
	} {
		s := newSortie(t, c.heightM)
		s.speedMps, s.turnRadps, s.climb = c.speedMps, c.turnRadps, c.climbMps
		s.graph.Advance(3 * time.Second)
		if _, got := s.Surveying(s.ago(0)); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAPictureTakenInTransitIsNotOfTheSurveyEvenIfItArrivesOnALine(t *testing.T) {
	s := newSortie(t, 60)
	s.graph.Advance(3 * time.Second)
	for _, phase := range []uint8{msgs.SurveyStatusTransit, msgs.SurveyStatusLine} {
		s.status.Publish(&msgs.SurveyStatus{Phase: phase})
		s.graph.Advance(time.Second)
		if _, got := s.Surveying(s.ago(0)); got != (phase == msgs.SurveyStatusLine) {
			t.Errorf("phase %d: got %v", phase, got)
		}
	}
	if _, got := s.Surveying(s.ago(1500 * time.Millisecond)); got {
		t.Error("a picture from the transit was let in")
	}
}

func TestRepeatedAndLatePicturesCountAsMissed(t *testing.T) {
	for text, stamp := range map[string]func(*sortie) msgs.Time{
		"stuck": func(*sortie) msgs.Time { return msgs.NewTime(time.Unix(1002, 0)) },
		"late":  func(s *sortie) msgs.Time { return s.ago(4 * time.Second) },
	} {
		s := newSortie(t, 60)
		if s.graph.Advance(2 * time.Second); !strings.Contains(s.diagnosis, "waiting for verdicts on topic camera_quality") {
			t.Errorf("at first: %q", s.diagnosis)
		}
		for range 6 {
			s.verdicts.Publish(&msgs.CameraQuality{Header: msgs.Header{Stamp: stamp(s)}})
			s.graph.Advance(time.Second)
		}
		if s.shown > 1 || !strings.Contains(s.diagnosis, text) {
			t.Errorf("%s: %d shown, diagnosis %q", text, s.shown, s.diagnosis)
		}
	}
}

func TestAPoseNeedsARecentTwist(t *testing.T) {
	r := newRig()
	r.params.Source = "pose_twist"
	m := r.truth(r.now)
	pose := msgs.PoseStamped{Header: m.Header, Pose: m.Pose.Pose}
	if r.Pose(r.now, &pose); !strings.Contains(r.Problem(r.now), "topic twist") {
		t.Errorf("got %q", r.Problem(r.now))
	}
	r.Twist(r.now, &msgs.TwistStamped{Twist: m.Twist.Twist})
	r.Pose(r.now, &pose)
	if s, ok := r.State(r.now); !ok || s.Velocity.X != 10 || s.HeightM != 60 {
		t.Errorf("got %+v, %v", s, ok)
	}
}
