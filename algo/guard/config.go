package guard

import (
	"fmt"

	"harrier/algo/field"
	"harrier/algo/flight"
	"harrier/algo/number"
)

// Params are the guard's own settings. The struct tags declare ROS parameters.
type Params struct {
	FloorM            float64 `param:"floor_m" default:"0" range:"0,500" unit:"m" doc:"Height that clears every obstacle. 0 means not set, and then the vehicle node never descends."`
	MinVisibilityM    float64 `param:"min_visibility_m" default:"0" range:"0,100000" unit:"m" doc:"Visibility below which the survey stops. 0 means no minimum."`
	LineSpacingM      float64 `param:"line_spacing_m" default:"0" range:"0,10000" unit:"m" doc:"Spacing of lines that were fixed before take-off. 0 means that the guide places them."`
	PixelsPerDetail   float64 `param:"pixels_per_detail" default:"1.5" range:"0.5,100" unit:"px" doc:"Fewest pixels across the smallest detail, which sets the coarsest ground resolution."`
	StepM             float64 `param:"step_m" default:"10" range:"1,100" unit:"m" doc:"Farthest that a goal may lie below the aircraft."`
	TrialShare        float64 `param:"trial_share" default:"0.33" range:"0.05,0.9" doc:"Share of its height that the aircraft may give up before an unusable picture has to improve."`
	RetryS            float64 `param:"retry_s" default:"10" range:"1,3600" unit:"s" doc:"Wait after a descent is undone. It doubles with each failure, up to 16 times."`
	SpeedDeadBandMps  float64 `param:"speed_dead_band_mps" default:"0.1" range:"0,5" unit:"m/s" doc:"Smaller rises in the speed goal are ignored."`
	AltitudeDeadBandM float64 `param:"altitude_dead_band_m" default:"0.5" range:"0,10" unit:"m" doc:"Smaller changes in the altitude goal are ignored."`
	ResponseS         float64 `param:"response_s" default:"1" range:"0.1,10" unit:"s" doc:"Time allowed for the aircraft to begin braking. Make it at least twice the lag of its velocity loop."`
}

// Config is everything that a guard holds the aircraft to.
type Config struct {
	Limits flight.Limits
	Camera flight.Camera
	Params
	// NeedsFloor forbids every descent while FloorM is not set. It is for the
	// guard whose output moves an aircraft.
	NeedsFloor bool
	Fence      field.Fence
}

// altitudeBound is a height that must not be passed, and why.
type altitudeBound struct {
	heightM float64
	why     Reason
}

// band is the range of heights that no input can widen.
func (c *Config) band() (low, high altitudeBound) {
	across, _ := c.Camera.FootprintM(1)
	low = altitudeBound{c.Limits.MinAltitudeM, Envelope}
	low.raise(c.FloorM, Floor)
	low.raise(c.LineSpacingM/(across*(1-c.Limits.SideOverlap)), SideOverlap)
	low.raise(c.Limits.MinSpeedMps/c.overlapSpeedMps(1), ForwardOverlap)
	high = altitudeBound{c.Limits.MaxAltitudeM, Envelope}
	if m := c.Camera.DetailM / c.PixelsPerDetail / c.Camera.ResolutionM(1); m < high.heightM {
		high = altitudeBound{m, Resolution}
	}
	return low, high
}

func (b *altitudeBound) raise(heightM float64, why Reason) {
	if heightM > b.heightM {
		*b = altitudeBound{heightM, why}
	}
}

// Band returns the lowest and the highest altitude that a goal can have.
func (c *Config) Band() (lowestM, highestM float64) {
	low, high := c.band()
	return low.heightM, high.heightM
}

// overlapSpeedMps is the fastest speed that keeps the forward overlap.
func (c *Config) overlapSpeedMps(heightM float64) float64 {
	return c.Camera.OverlapSpeedMps(heightM, c.Limits.ForwardOverlap)
}

// Validate reports settings that contradict one another. Its comparisons are
// written so that NaN fails them.
func (c *Config) Validate() error {
	l := c.Limits
	for _, positive := range []float64{l.MinSpeedMps, l.MinAltitudeM, l.ClimbMps, l.DescentMps, l.AccelerationMps2,
		c.overlapSpeedMps(1), c.Camera.DetailM, c.PixelsPerDetail, c.StepM, c.TrialShare, c.RetryS, c.ResponseS} {
		if !number.Finite(positive) || positive <= 0 {
			return fmt.Errorf("the limits, camera and guard settings hold %g where a positive number is needed", positive)
		}
	}
	if ordered := l.MinSpeedMps <= l.MaxSpeedMps && l.MinSpeedMps <= l.NominalSpeedMps; !ordered {
		return fmt.Errorf("limits.min_speed_mps (%g) must not exceed limits.max_speed_mps (%g) or limits.nominal_speed_mps (%g)",
			l.MinSpeedMps, l.MaxSpeedMps, l.NominalSpeedMps)
	}
	low, high := c.band()
	if room := low.heightM <= high.heightM; !room {
		return fmt.Errorf("no altitude is allowed: at least %.1f m (%s) but at most %.1f m (%s)",
			low.heightM, setBy(low.why, "limits.min_altitude_m"), high.heightM, setBy(high.why, "limits.max_altitude_m"))
	}
	return nil
}

// setBy names the parameters behind one end of the band.
func setBy(why Reason, envelope string) string {
	switch why {
	case Floor:
		return "guard.floor_m"
	case SideOverlap:
		return "limits.side_overlap at guard.line_spacing_m"
	case ForwardOverlap:
		return "limits.forward_overlap at limits.min_speed_mps and camera.period_s"
	case Resolution:
		return "camera.detail_m at guard.pixels_per_detail"
	}
	return envelope
}
