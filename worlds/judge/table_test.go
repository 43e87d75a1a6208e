package judge

import (
	"math"
	"testing"

	"harrier/algo/flight"
	"harrier/worlds/camera"
	"harrier/worlds/ground"
	"harrier/worlds/scenario"
)

func newTable() *Table { return &Table{Camera: standard, Ground: ground.Countryside(), Limits: limits} }

// The references are the benchmark's, from a coarse trial of its model in steps of 10 m.
// In poor light the peak is flat, so it is the rate of coverage that is compared.
func TestTheBestSteadySettingsAreNearTheReferences(t *testing.T) {
	table := newTable()
	for i, c := range []struct {
		weather scenario.Weather
		want    flight.Setting
	}{
		{fine, flight.Setting{SpeedMps: 15, AltitudeM: 120}},
		{scenario.Weather{VisibilityM: 150, LightLux: 10000, WindMps: 2}, flight.Setting{SpeedMps: 15, AltitudeM: 50}},
		{scenario.Weather{VisibilityM: 80, LightLux: 8000, WindMps: 1}, flight.Setting{SpeedMps: 15, AltitudeM: 30}},
		{scenario.Weather{VisibilityM: 15000, LightLux: 300, WindMps: 2}, flight.Setting{SpeedMps: 12, AltitudeM: 70}},
		{scenario.Weather{VisibilityM: 15000, LightLux: 150, WindMps: 2}, flight.Setting{SpeedMps: 4, AltitudeM: 80}},
	} {
		if i >= 2 && testing.Short() {
			break
		}
		got := table.Best(c.weather)
		if ratio := got.SpeedMps * got.AltitudeM / (c.want.SpeedMps * c.want.AltitudeM); ratio < 0.85 || ratio > 1+10/c.want.AltitudeM {
			t.Errorf("%+v: %+v covers ground %.2f times as fast as %+v", c.weather, got, ratio, c.want)
		}
	}
}

func TestTheCeilingIsWhere97PercentOfOtherMarkersAreRead(t *testing.T) {
	table, mist := newTable(), scenario.Weather{VisibilityM: 150, LightLux: 10000, WindMps: 2}
	ceiling := table.Ceiling(15, Steady(mist))
	const trials, unused = 4000, 100_000
	var room camera.Darkroom
	var read float64
	for n := range trials {
		if table.Trial(ceiling, mist, unused+n, &room) {
			read += 1.0 / trials
		}
	}
	if math.Abs(read-TablePass) > 0.01 {
		t.Errorf("%.3f are read at %+v", read, ceiling)
	}
	for factor, want := range map[float64]bool{0.9: true, 1.1: false} {
		if s := (flight.Setting{SpeedMps: 15, AltitudeM: factor * ceiling.AltitudeM}); table.Passes(s, Steady(mist), TablePass) != want {
			t.Errorf("at %g of the ceiling, passes is %v", factor, !want)
		}
	}
}

func TestAWhiteoutPassesAtNoSettingThatCanBeFlown(t *testing.T) {
	if newTable().Passes(flight.Setting{SpeedMps: 2, AltitudeM: 20}, Steady(scenario.Weather{VisibilityM: 10, LightLux: 10000}), PassIdentified) {
		t.Error("it passes")
	}
}
