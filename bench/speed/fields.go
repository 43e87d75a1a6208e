package speed

import (
	"context"
	"fmt"
	"math"
	"os"
	"strings"

	"harrier/algo/flight"
	"harrier/bench/timing"
	"harrier/formats/mission"
	"harrier/nodes/guide"
	"harrier/ros"
	"harrier/survey"
	"harrier/survey/report"
	"harrier/worlds/scenario"
)

// timePlan reads and rehearses a five-lobed field, whose area and corners both grow.
func timePlan(ctx context.Context, s timing.Setup) ([]timing.Row, error) {
	const mPerDegree = 111_320 // at the equator
	areaHa, corners := 100*s.Scale, 20*s.Scale
	var outline strings.Builder
	for i := range corners {
		angle := 2 * math.Pi * float64(i) / float64(corners)
		radius := math.Sqrt(float64(areaHa)*1e4/math.Pi) * (1 + 0.15*math.Cos(5*angle)) / mPerDegree
		fmt.Fprintf(&outline, "%.8f %.8f\n", 1+radius*math.Sin(angle), 1+radius*math.Cos(angle))
	}
	path := s.Path("field.poly")
	if err := os.WriteFile(path, []byte(outline.String()), 0o600); err != nil {
		return nil, err
	}
	p := ros.Defaults[guide.Params]()
	setting := flight.Setting{SpeedMps: 15, AltitudeM: 100}
	args := []string{"plan", path, fmt.Sprint("--speed=", setting.SpeedMps), fmt.Sprint("--altitude=", setting.AltitudeM)}
	return s.Both(ctx, "plan", fmt.Sprintf("%d ha, %d corners", areaHa, corners), args, func() error {
		m, err := mission.Open(path, nil)
		if err == nil {
			m.Estimate(p.RouteConfig(), setting)
		}
		return err
	})
}

// showers is a scenario whose field is 600 m wide and has the length given.
// The weather repeats so often that flights of any length meet the same share of rain.
const showers = `field: {width_m: 600, length_m: %d}
repeat_s: 120
weather:
  - {at_s: 0, visibility_m: 15000, light_lux: 40000, wind_mps: 3, ramp_s: 15}
  - {at_s: 75, visibility_m: 200, light_lux: 6000, wind_mps: 5, ramp_s: 15}
`

// timeSurvey flies the embedded simulator with learning, and writes the report.
func timeSurvey(ctx context.Context, s timing.Setup) ([]timing.Row, error) {
	lengthM, path := 400*s.Scale, s.Path("showers.yaml")
	if err := os.WriteFile(path, fmt.Appendf(nil, showers, lengthM), 0o600); err != nil {
		return nil, err
	}
	s.Repeats = min(s.Repeats, 3) // A flight takes seconds.
	return s.Both(ctx, "survey", fmt.Sprint(600*lengthM/10_000, " ha"), []string{"survey", "--scenario", path, "--no-compare"}, func() error {
		weather, err := scenario.Load(path)
		if err != nil {
			return err
		}
		site, err := survey.Prepare(survey.Options{Scenario: weather, Seed: 1})
		if err != nil {
			return err
		}
		flown, err := site.Fly(ctx, survey.Adaptive, survey.Watch{})
		if err != nil {
			return err
		}
		return report.Save(s.Path("report.html"), flown, nil)
	})
}
