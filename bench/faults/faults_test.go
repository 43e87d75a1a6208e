package faults

import (
	"slices"
	"testing"
	"time"

	"harrier/msgs"
	"harrier/ros/lockstep"
)

func named(t *testing.T, name string) fault {
	t.Helper()
	all := catalogue()
	i := slices.IndexFunc(all, func(f fault) bool { return f.name == name })
	if i < 0 {
		t.Fatalf("no fault is named %q", name)
	}
	return all[i]
}

// One fault of each kind; harrier bench faults flies them all.
func TestThePromiseIsKept(t *testing.T) {
	names := []string{"odometry garbage", "whiteout", "camera stuck", "clock stops", "value killed", "nodes start in a random order", "rules: soar and reverse"}
	if testing.Short() {
		names = names[:1]
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if row, err := fly(t.Context(), named(t, name), 1); err != nil || len(row.Broken) > 0 {
				t.Errorf("%+v, %v", row, err)
			}
		})
	}
}

func TestEachCheckCanFail(t *testing.T) {
	t.Parallel()
	// The checks are told of a fault that the nodes never get, and the aircraft is sent into the ground.
	f := fault{name: "sham", lastsS: longS, starves: odometry, blinds: true, says: "anything"}
	f.spoil = func(t *trial, m *lockstep.Message) (time.Duration, bool) {
		if m.Topic != commands.topic {
			return 0, false
		}
		return alter(func(_ *trial, m *msgs.TwistStamped) { m.Twist.Linear.Z = -1 })(t, m)
	}
	row, err := fly(t.Context(), f, 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"faster than nominal without its input", "the altitude was not held", `no diagnostic said "anything"`, "limit violated: altitude",
		"a blind picture was kept", "learned from a blind picture", "a useless descent was not undone",
	} {
		if !slices.Contains(row.Broken, want) {
			t.Errorf("%q is not among %q", want, row.Broken)
		}
	}
}

func TestTenTimesTheRateKeepsMemoryFlat(t *testing.T) {
	length := 80 * time.Second
	if testing.Short() {
		length /= 5
	}
	e, err := Endure(t.Context(), length, true, 1)
	if err != nil {
		t.Fatal(err)
	}
	first, last := e.Stretches[stretches/2], e.Stretches[stretches-1]
	if last.HeapMB > first.HeapMB+1 || last.Goals < int(length.Seconds()) || e.LimitViolations > 0 {
		t.Errorf("%+v", e)
	}
}

func TestGrowthIsAnError(t *testing.T) {
	for name, grow := range map[string]func(*Stretch){
		"heap": func(s *Stretch) { s.HeapMB += 2 }, "delay": func(s *Stretch) { s.MedianDelayUs *= 9 },
	} {
		e := Endurance{Stretches: slices.Repeat([]Stretch{{HeapMB: 40, MedianDelayUs: 15}}, stretches)}
		steady := e.Err()
		if grow(&e.Stretches[stretches-1]); steady != nil || e.Err() == nil {
			t.Errorf("%s: %v when steady, and %v when grown", name, steady, e.Err())
		}
	}
}
