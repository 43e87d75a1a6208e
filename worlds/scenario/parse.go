package scenario

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	formatVersion = 1
	maxFileBytes  = 1 << 20
	maxEntries    = 1000
	maxSideM      = 20000
	maxTimeS      = 1e7
)

var unset = math.NaN()

// Parse reads a scenario file. Keys may be in any letter case.
func Parse(name string, r io.Reader) (*Scenario, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxFileBytes {
		return nil, errors.New("a scenario may be 1 MiB at most")
	}
	var doc yaml.Node
	if err := yaml.Unmarshal(text, &doc); err != nil {
		return nil, fmt.Errorf("%w (a scenario is YAML, indented with plain spaces and no tabs)", err)
	}
	s := &Scenario{Name: name, WindFromDeg: 270, Camera: StandardCamera}
	if len(doc.Content) > 0 {
		if err := s.keys().read(doc.Content[0]); err != nil {
			return nil, err
		}
	}
	switch {
	case s.WidthM == 0 || s.LengthM == 0:
		return nil, errors.New("a scenario needs a field with width_m and length_m")
	case len(s.Weather) == 0:
		return nil, errors.New("a scenario needs at least one weather entry")
	case s.RepeatS > 0 && s.RepeatS <= s.Weather[len(s.Weather)-1].AtS:
		return nil, errors.New("repeat_s must be later than the last at_s")
	}
	return s, nil
}

func (s *Scenario) keys() mapping {
	return mapping{
		"version":       number(new(float64), 1, formatVersion),
		"field":         mapping{"width_m": number(&s.WidthM, 10, maxSideM), "length_m": number(&s.LengthM, 10, maxSideM)}.read,
		"repeat_s":      number(&s.RepeatS, 0, maxTimeS),
		"wind_from_deg": number(&s.WindFromDeg, 0, 360),
		"weather":       list(s.readPeriod),
		"patches":       list(s.readPatch),
		"camera": mapping{
			"optics_sigma_px":  number(&s.Camera.OpticsSigmaPx, 0.3, 3),
			"airlight":         number(&s.Camera.Airlight, 0.05, 2),
			"full_well_e":      number(&s.Camera.FullWellE, 100, 1e6),
			"read_noise_e":     number(&s.Camera.ReadNoiseE, 0, 100),
			"delay_s":          number(&s.Camera.DelayS, 0, 10),
			"pointing_deg":     number(&s.Camera.PointingDeg, 0, 5),
			"reports_exposure": func(n *yaml.Node) error { return n.Decode(&s.Camera.ReportsExposure) },
		}.read,
	}
}

func (w *Weather) keys() mapping {
	*w = Weather{unset, unset, unset}
	return mapping{
		"visibility_m": number(&w.VisibilityM, 1, 1e7),
		"light_lux":    number(&w.LightLux, 1, 1e6),
		"wind_mps":     number(&w.WindMps, 0, 18),
	}
}

// readPeriod appends a period; a value that it leaves out stays as it was.
func (s *Scenario) readPeriod(n *yaml.Node) error {
	var p Period
	keys := p.keys()
	keys["at_s"], keys["ramp_s"] = number(&p.AtS, 0, maxTimeS), number(&p.RampS, 0, maxTimeS)
	if err := keys.read(n); err != nil {
		return err
	}
	if len(s.Weather) > 0 {
		before := s.Weather[len(s.Weather)-1]
		if p.AtS <= before.AtS {
			return fmt.Errorf("line %d: at_s must be later than the %g of the entry before", n.Line, before.AtS)
		}
		p.Weather = p.filledFrom(before.Weather)
	}
	if math.IsNaN(p.VisibilityM + p.LightLux + p.WindMps) {
		return fmt.Errorf("line %d: the first weather entry needs visibility_m, light_lux and wind_mps", n.Line)
	}
	s.Weather = append(s.Weather, p)
	return nil
}

func (s *Scenario) readPatch(n *yaml.Node) error {
	p := Patch{XM: unset, YM: unset, RadiusM: unset}
	keys := p.keys()
	keys["x_m"], keys["y_m"] = number(&p.XM, -maxSideM, 2*maxSideM), number(&p.YM, -maxSideM, 2*maxSideM)
	keys["radius_m"], keys["edge_m"] = number(&p.RadiusM, 0, 2*maxSideM), number(&p.EdgeM, 0, maxSideM)
	if err := keys.read(n); err != nil {
		return err
	}
	if math.IsNaN(p.XM + p.YM + p.RadiusM) {
		return fmt.Errorf("line %d: a patch needs x_m, y_m and radius_m", n.Line)
	}
	s.Patches = append(s.Patches, p)
	return nil
}

// A mapping gives the reader of each key that is allowed.
type mapping map[string]func(*yaml.Node) error

func (m mapping) read(n *yaml.Node) error {
	allowed := func() string { return strings.Join(slices.Sorted(maps.Keys(m)), ", ") }
	if n.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: expected the keys %s", n.Line, allowed())
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := strings.ToLower(pair[0].Value), pair[1]
		read, known := m[key]
		if !known {
			return fmt.Errorf("line %d: unknown key %q: choose from %s", pair[0].Line, pair[0].Value, allowed())
		}
		if seen[key] {
			return fmt.Errorf("line %d: %s is given twice", pair[0].Line, key)
		}
		seen[key] = true
		if value.Alias != nil {
			value = value.Alias
		}
		if err := read(value); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

func number(into *float64, low, high float64) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		value, err := strconv.ParseFloat(strings.TrimSpace(n.Value), 64)
		if err != nil || !(value >= low && value <= high) {
			return fmt.Errorf("line %d: %q is not a number from %g to %g", n.Line, n.Value, low, high)
		}
		*into = value
		return nil
	}
}

func list(read func(*yaml.Node) error) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		if n.Kind != yaml.SequenceNode && n.Tag != "!!null" || len(n.Content) > maxEntries {
			return fmt.Errorf("line %d: expected a list of at most %d entries", n.Line, maxEntries)
		}
		for _, entry := range n.Content {
			if err := read(entry); err != nil {
				return err
			}
		}
		return nil
	}
}
