package replay

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"harrier/formats/bag"
	"harrier/msgs"
	"harrier/ros"
)

// listener notes the goals that the nodes give, and what they complain of.
type listener struct {
	result *Result
	start  time.Time
	// complaints counts the seconds for which each was made.
	complaints map[string]int
	recorded   []Goal
}

func listen(n *ros.Node, r *Result) *listener {
	l := &listener{result: r, start: n.Now(), complaints: map[string]int{}}
	n.Subscribe("goal", ros.Reliable, func(m *msgs.Goal) { r.Goals = append(r.Goals, l.goal(n.Now(), m)) })
	n.Subscribe("/diagnostics", ros.Sensor, func(m *msgs.DiagnosticArray) {
		for _, status := range m.Status {
			if status.Level != msgs.DiagnosticStatusOK {
				l.complaints[status.Name+": "+status.Message]++
			}
		}
	})
	return l
}

func (l *listener) goal(at time.Time, m *msgs.Goal) Goal {
	return Goal{at.Sub(l.start).Seconds(), m.SpeedMps, m.AltitudeM, m.Guard}
}

// compareWith has the player hand over the goals in the recording, if it has any.
func (l *listener) compareWith(f *finder, p *player) {
	topics := f.ofType(inputOf[msgs.Goal](false))
	if len(topics) == 0 {
		return
	}
	topic := slices.MaxFunc(topics, func(a, b bag.Topic) int { return f.kinship(a.Name) - f.kinship(b.Name) })
	var goal msgs.Goal
	p.feeders[topic.Name] = func(m bag.Message) error {
		// What the guide said after this goal has to arrive after it again.
		p.graph.Advance(0)
		err := goal.DecodeCDR(m.Data)
		if err == nil {
			l.recorded = append(l.recorded, l.goal(m.Time, &goal))
		}
		return err
	}
}

func (l *listener) close() {
	r := l.result
	r.RecordedGoals = len(l.recorded)
	for i := range min(len(l.recorded), len(r.Goals)) {
		if l.recorded[i] == r.Goals[i] {
			r.SameGoals++
		}
	}
	// Every node waits for its inputs at first, which is not worth a word.
	const leastS, most = 10, 5
	texts := slices.SortedFunc(maps.Keys(l.complaints), func(a, b string) int {
		return cmp.Or(l.complaints[b]-l.complaints[a], cmp.Compare(a, b))
	})
	for _, text := range texts[:min(len(texts), most)] {
		if l.complaints[text] >= leastS || len(r.Goals) == 0 {
			r.note("for %d s, %s", l.complaints[text], text)
		}
	}
}
