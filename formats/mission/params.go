package mission

import (
	"fmt"
	"io"
	"path/filepath"

	"go.yaml.in/yaml/v3"

	"harrier/algo/flight"
)

// WriteParams writes a ROS parameter file that gives every node a mission's
// camera, limits and field.
func WriteParams(out io.Writer, file string, c flight.Camera, l flight.Limits) error {
	file, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	quoted, err := yaml.Marshal(&yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: file})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, `/**:
  ros__parameters:
    camera: {width_px: %d, height_px: %d, fov_deg: %.3f, period_s: %.2f}
    limits: {side_overlap: %.3f, forward_overlap: %.3f, max_altitude_m: %.1f, max_speed_mps: %.1f}
    field:
      # On a vehicle, add origin_latitude_deg and origin_longitude_deg: the place of the odometry's origin.
      file: %s`, c.WidthPx, c.HeightPx, c.FovDeg, c.PeriodS, l.SideOverlap, l.ForwardOverlap, l.MaxAltitudeM, l.MaxSpeedMps, quoted)
	return err
}
