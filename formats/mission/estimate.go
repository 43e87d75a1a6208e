package mission

import (
	"math"
	"time"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
	"github.com/paulmach/orb/project"
	"github.com/paulmach/orb/simplify"

	"harrier/algo/flight"
	"harrier/algo/route"
)

// longestEstimate bounds the flight that an estimate follows to its end.
const longestEstimate = 48 * time.Hour

// Estimate is a mission flown at one setting in still air, with every picture
// usable, in survey teams' words.
type Estimate struct {
	Format string  `json:"format"`
	AreaM2 float64 `json:"area_m2"`
	// LeftM2 is the ground that the flight does not reach.
	LeftM2             float64 `json:"left_m2"`
	AltitudeM          float64 `json:"altitude_m"`
	SpeedMps           float64 `json:"speed_mps"`
	GroundResolutionCm float64 `json:"ground_resolution_cm"`
	SideOverlap        float64 `json:"side_overlap"`
	ForwardOverlap     float64 `json:"forward_overlap"`
	LineSpacingM       float64 `json:"line_spacing_m"`
	TriggerDistanceM   float64 `json:"trigger_distance_m"`
	Pictures           int     `json:"pictures"`
	DistanceM          float64 `json:"distance_m"`
	FlightTimeS        float64 `json:"flight_time_s"`
	// Lines are in longitude and latitude, or in metres if the file was.
	Lines orb.MultiLineString `json:"lines"`
	Notes []string            `json:"notes"`
}

// Estimate rehearses the mission with the guide's own steering.
func (m *Mission) Estimate(c route.Config, setting flight.Setting) Estimate {
	across, along := c.Camera.FootprintM(setting.AltitudeM)
	setting.SpeedMps = min(setting.SpeedMps, c.Camera.OverlapSpeedMps(setting.AltitudeM, c.Limits.ForwardOverlap))
	survey, start := route.New(m.Field, c), m.Field.Start()
	flown := survey.Rehearse(flight.Vec{X: start[0], Y: start[1], Z: setting.AltitudeM},
		func(flight.State) (flight.Setting, bool) { return setting, true }, longestEstimate)
	triggerM := setting.SpeedMps * c.Camera.PeriodS
	e := Estimate{
		Format: m.Format, AreaM2: round(m.Field.AreaM2(), 1), LeftM2: math.Round(survey.Map().LeftM2()),
		AltitudeM: round(setting.AltitudeM, 1), SpeedMps: round(setting.SpeedMps, 1),
		GroundResolutionCm: round(100*c.Camera.ResolutionM(setting.AltitudeM), 2),
		SideOverlap:        c.Limits.SideOverlap, ForwardOverlap: round(1-triggerM/along, 2),
		LineSpacingM: round(across*(1-c.Limits.SideOverlap), 1), TriggerDistanceM: round(triggerM, 1),
		Pictures: len(flown.Track), DistanceM: math.Round(planar.Length(flown.Track)), FlightTimeS: math.Ceil(flown.Time.Seconds()),
		Lines: orb.MultiLineString{}, Notes: append([]string{}, m.Notes...),
	}
	if len(flown.Lines) == 0 && e.LeftM2 < e.AreaM2/2 {
		// The pictures taken on the way in were enough.
		flown.Lines = orb.MultiLineString{{start, flown.Track[len(flown.Track)-1]}}
	}
	const straightM = 1
	for _, line := range flown.Lines {
		line, factor := simplify.DouglasPeucker(straightM).LineString(line), 100
		if origin := m.Field.Origin; origin != nil {
			line, factor = project.LineString(line, origin.Geographic), 1e7
		}
		e.Lines = append(e.Lines, orb.Round(line, factor).(orb.LineString))
	}
	switch {
	case !flown.Finished:
		e.Notes = append(e.Notes, "the flight is not over after 48 hours, where these figures end")
	case e.LeftM2 > c.Tuning.GapTolerance*e.AreaM2:
		e.Notes = append(e.Notes, "part of the field cannot be photographed from inside the fence")
	}
	return e
}
