package lockstep_test

import (
	"testing"

	"harrier/ros/conformance"
	"harrier/ros/lockstep"
)

func TestConformance(t *testing.T) {
	conformance.Run(t, func() conformance.Graph { return lockstep.New(epoch) })
}
