//go:build dds

package cyclone

import (
	"testing"

	"harrier/internal/ddstest"
	"harrier/ros/conformance"
)

func TestConformance(t *testing.T) {
	ddstest.Isolate(t)
	conformance.Run(t, conformance.RealTime(Open))
}
