package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"harrier/survey/logbook"
)

// The policies.
const (
	Adaptive   = "adaptive"
	Fixed      = "fixed"
	FixedRefly = "fixed-refly"
	Reactive   = "reactive"
	Thesis     = "thesis"
	Oracle     = "oracle"
)

// Policies lists them all.
var Policies = []string{Adaptive, Fixed, FixedRefly, Reactive, Thesis, Oracle}

// CheckPolicy refuses a name that is not one of Policies, in any letter case.
func CheckPolicy(name string) error {
	if slices.Contains(Policies, strings.ToLower(name)) {
		return nil
	}
	return fmt.Errorf("unknown policy %q: choose one of %s", name, strings.Join(Policies, ", "))
}

// The nodes that fly with and without a value estimate and a learner.
var (
	allNodes    = []string{"quality", "value", "planner", "anytime", "guide", "vehicle"}
	valuedNodes = []string{"quality", "value", "planner", "guide", "vehicle"}
	plainNodes  = []string{"quality", "planner", "guide", "vehicle"}
)

// Fly flies the survey under a policy and has it judged. The fixed policies try
// several settings, and return the best flight; watch sees each that is flown
// in the chosen simulator.
func (s *Survey) Fly(ctx context.Context, policy string, watch Watch) (*logbook.Flight, error) {
	c := crew{policy: strings.ToLower(policy)}
	switch c.policy {
	case Adaptive:
		c.nodes = allNodes
	case Fixed:
		return s.flyFixed(ctx, watch)
	case FixedRefly:
		return s.flyFixedRefly(ctx, watch)
	case Reactive:
		c.nodes, c.params = plainNodes, map[string]any{"method": Reactive, "use_value": false}
	case Thesis:
		c.nodes, c.params = valuedNodes, map[string]any{"method": Thesis}
	case Oracle:
		c = s.oracle()
	default:
		return nil, CheckPolicy(policy)
	}
	return s.fly(ctx, s.simulator, c, watch)
}
