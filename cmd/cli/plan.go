package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"harrier/algo/flight"
	"harrier/algo/guard"
	"harrier/formats/mission"
	"harrier/nodes/guide"
	"harrier/ros"
)

func init() { commands = append(commands, planCommand) }

type planOptions struct {
	camera                      string
	side, forward, resolutionCm float64
	setting                     flight.Setting
	json, params                bool
}

func planCommand() *cobra.Command {
	var o planOptions
	cmd := &cobra.Command{
		Use:   "plan FILE",
		Short: "Check a field or mission file, and estimate its survey",
		Long: "Plan reads a QGroundControl plan, Mission Planner waypoints or polygon, KML, KMZ or GeoJSON file,\n" +
			"and flies it on paper in clear, still air. Flags override what the file says.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return o.run(cmd, args[0]) },
	}
	var presets []string
	for _, c := range mission.Presets {
		presets = append(presets, c.Name)
	}
	flags := cmd.Flags()
	flags.StringVar(&o.camera, "camera", "", "one of "+strings.Join(presets, ", "))
	flags.Float64Var(&o.side, "side-overlap", 0, "side overlap, in per cent")
	flags.Float64Var(&o.forward, "forward-overlap", 0, "forward overlap, in per cent")
	flags.Float64Var(&o.resolutionCm, "ground-resolution", 0, "ground resolution, in cm to a pixel")
	flags.Float64Var(&o.setting.AltitudeM, "altitude", 0, "height above the ground, in m")
	flags.Float64Var(&o.setting.SpeedMps, "speed", 0, "ground speed, in m/s")
	flags.BoolVar(&o.json, "json", false, "print JSON, with the lines")
	flags.BoolVar(&o.params, "params", false, "print the camera, limits and field as a ROS parameter file")
	cmd.MarkFlagsMutuallyExclusive("ground-resolution", "altitude")
	cmd.MarkFlagsMutuallyExclusive("json", "params")
	return cmd
}

func (o *planOptions) run(cmd *cobra.Command, file string) error {
	m, err := mission.Open(file, nil)
	if err != nil {
		return err
	}
	p, setting, err := o.setUp(m.Settings, cmd.Flags().Changed)
	if err != nil {
		return err
	}
	if o.params {
		return mission.WriteParams(cmd.OutOrStdout(), file, p.Camera, p.Limits)
	}
	e := m.Estimate(p.RouteConfig(), setting)
	if o.json {
		return printJSON(cmd, e)
	}
	return printEstimate(cmd.OutOrStdout(), e)
}

// setUp lays the flags over the file's settings, and those over the defaults.
func (o *planOptions) setUp(s mission.Settings, given func(flag string) bool) (p guide.Params, setting flight.Setting, err error) {
	if o.camera != "" {
		if s.Camera, err = mission.Preset(o.camera); err != nil {
			return p, setting, err
		}
	}
	share := func(overlap float64) float64 {
		if math.Abs(overlap) < 1 { // typed as a share
			return overlap
		}
		return overlap / 100
	}
	s.SideOverlap, s.ForwardOverlap = cmp.Or(share(o.side), s.SideOverlap), cmp.Or(share(o.forward), s.ForwardOverlap)
	if err := s.Validate(); err != nil {
		return p, setting, err
	}
	p = ros.Defaults[guide.Params]()
	askedM := o.setting.AltitudeM
	if askedM != 0 || o.resolutionCm != 0 {
		s.AltitudeM = 0
	}
	s.Apply(&p.Camera, &p.Limits)
	// To Apply, an overlap of 0 is one that was left out.
	if given("side-overlap") && o.side == 0 {
		p.Limits.SideOverlap = 0
	}
	if given("forward-overlap") && o.forward == 0 {
		p.Limits.ForwardOverlap = 0
	}
	config := p.GuardConfig(ros.Defaults[guard.Params]())
	if err := config.Validate(); err != nil {
		return p, setting, err
	}
	lowestM, highestM := config.Band()
	askedM = cmp.Or(askedM, o.resolutionCm/100/p.Camera.ResolutionM(1))
	setting.AltitudeM = cmp.Or(askedM, min(highestM, max(lowestM, cmp.Or(s.AltitudeM, highestM))))
	setting.SpeedMps = cmp.Or(o.setting.SpeedMps, p.Limits.MaxSpeedMps)
	if allowed := setting.AltitudeM >= lowestM && setting.AltitudeM <= highestM; !allowed {
		return p, setting, fmt.Errorf("an altitude of %.1f m is outside the %.0f to %.0f m allowed with this camera", setting.AltitudeM, lowestM, highestM)
	}
	if allowed := setting.SpeedMps >= p.Limits.MinSpeedMps && setting.SpeedMps <= p.Limits.MaxSpeedMps; !allowed {
		return p, setting, fmt.Errorf("a speed of %g m/s is outside the %g to %g m/s allowed", setting.SpeedMps, p.Limits.MinSpeedMps, p.Limits.MaxSpeedMps)
	}
	p.Limits.MaxAltitudeM, p.Limits.MaxSpeedMps = cmp.Or(askedM, p.Limits.MaxAltitudeM), setting.SpeedMps
	return p, setting, nil
}

func printEstimate(out io.Writer, e mission.Estimate) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "format\t%s\n", e.Format)
	fmt.Fprintf(w, "area\t%.2f ha (%.0f m²)\n", e.AreaM2/1e4, e.AreaM2)
	fmt.Fprintf(w, "altitude and speed\t%g m, %g m/s\n", e.AltitudeM, e.SpeedMps)
	fmt.Fprintf(w, "ground resolution\t%g cm/px\n", e.GroundResolutionCm)
	fmt.Fprintf(w, "overlap\t%.0f%% side, %.0f%% forward\n", 100*e.SideOverlap, 100*e.ForwardOverlap)
	fmt.Fprintf(w, "lines\t%d, %g m apart\n", len(e.Lines), e.LineSpacingM)
	fmt.Fprintf(w, "trigger distance\t%g m, for %d pictures\n", e.TriggerDistanceM, e.Pictures)
	fmt.Fprintf(w, "flight\t%.1f km in %s\n", e.DistanceM/1000, time.Duration(e.FlightTimeS)*time.Second)
	fmt.Fprintf(w, "left\t%.0f m²\n", e.LeftM2)
	for _, note := range e.Notes {
		fmt.Fprintf(w, "note\t%s\n", note)
	}
	return w.Flush()
}
