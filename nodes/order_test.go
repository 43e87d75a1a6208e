package nodes_test

import (
	"testing"
	"time"

	"gonum.org/v1/gonum/stat/combin"

	"harrier/msgs"
	"harrier/nodes"
	"harrier/ros"
	"harrier/ros/lockstep"
	"harrier/worlds/stacks"
)

func detector(n *ros.Node) error {
	quality := n.NewPublisher[msgs.Float32]("detector/quality", ros.Reliable)
	n.Every(500*time.Millisecond, func() { quality.Publish(&msgs.Float32{Data: 1}) })
	return nil
}

func TestTheNodesFlyWhateverOrderTheyStartIn(t *testing.T) {
	options := ros.Options{Known: nodes.Parameters(), Params: map[string]any{
		"adapter": "twist_stamped", "guard.floor_m": 20, "camera.period_s": 0.5, "field.width_m": 200, "field.length_m": 200,
	}}
	for i, order := range combin.Permutations(len(nodes.All), len(nodes.All)) {
		if testing.Short() && i%24 != 0 {
			continue
		}
		g, aircraft := lockstep.New(time.Unix(1_700_000_000, 0)), &stacks.Controller{Stamped: true}
		start := func(name string, o ros.Options, build func(*ros.Node) error) {
			if err := g.Start(name, o, build); err != nil {
				t.Fatal(err)
			}
			g.Advance(300 * time.Millisecond)
		}
		start("aircraft", ros.Options{}, aircraft.Build)
		start("detector", ros.Options{}, detector)
		for _, j := range order {
			start(nodes.All[j].Name, options, nodes.All[j].New)
		}
		g.Advance(2 * time.Second)

		reports := 0
		g.Tap(func(m *lockstep.Message) {
			var d msgs.DiagnosticArray
			if m.Topic == "/diagnostics" && d.DecodeCDR(m.Data) == nil {
				if reports++; ros.Level(d.Status[0].Level) != ros.OK {
					t.Fatalf("order %v: %s: %s", order, d.Status[0].Name, d.Status[0].Message)
				}
			}
		})
		if g.Advance(time.Second); reports < len(order) || aircraft.Velocity.X == 0 && aircraft.Velocity.Y == 0 {
			t.Fatalf("order %v: %d reports, and the velocity is %v", order, reports, aircraft.Velocity)
		}
		if err := g.Close(); err != nil {
			t.Fatal(err)
		}
	}
}
