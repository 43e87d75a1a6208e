package mission

// Mission Planner's two text formats.

import (
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/paulmach/orb"

	"harrier/algo/field"
)

const waypointsMark = "QGC WPL"

// rows yields the lines that hold anything but a comment, with their numbers.
func rows(text []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n", `"`, "").Replace(string(text))) {
			number++
			line, _, _ = strings.Cut(line, "#")
			if line = strings.TrimFunc(line, separates); line != "" && !yield(number, line) {
				return
			}
		}
	}
}

func blank(r rune) bool     { return unicode.IsSpace(r) || r == ';' || r == '|' }
func separates(r rune) bool { return blank(r) || r == ',' }

// numbers reads a row of between least and most numbers. Mission Planner
// writes decimal commas where Windows does, so a comma parts two numbers only
// if nothing else does.
func numbers(line string, least, most int) ([]float64, error) {
	const longest = 1000
	if len(line) > longest {
		return nil, fmt.Errorf("it is longer than %d characters", longest)
	}
	cells := strings.FieldsFunc(line, blank)
	if len(cells) == 1 {
		cells = strings.Split(line, ",")
	}
	values := make([]float64, len(cells))
	for i, cell := range cells {
		var err error
		values[i], err = strconv.ParseFloat(strings.Replace(strings.TrimSuffix(cell, ","), ",", ".", 1), 64)
		if err != nil || math.IsInf(values[i], 0) {
			return nil, fmt.Errorf("%.40q is not a number", cell)
		}
	}
	if len(values) < least || len(values) > most {
		return nil, fmt.Errorf("it has %d numbers, where %d are expected", len(values), least)
	}
	return values, nil
}

// parseWaypoints reads rows of index, current, frame, command, seven params
// and autocontinue.
func parseWaypoints(text []byte) (*drawing, error) {
	var commands []command
	begun := false
	for number, line := range rows(text) {
		if !begun {
			begun = strings.Contains(strings.ToUpper(line), waypointsMark)
			continue
		}
		v, err := numbers(line, 12, 12)
		if err != nil {
			return nil, fmt.Errorf("line %d of the waypoints: %w", number, err)
		}
		// Item 0 is the home position, unless the file is a fence.
		if c := (command{id: int(v[3]), frame: int(v[2]), params: [7]float64(v[4:11])}); v[0] != 0 || c.id >= inclusionVertex {
			commands = append(commands, c)
		}
	}
	d := &drawing{format: "waypoints"}
	d.follow(commands)
	return d, nil
}

// parsePoly reads a latitude and a longitude on each line, below any titles.
func parsePoly(text []byte) (*drawing, error) {
	var ring orb.Ring
	lat, lon := 0, 1
	for number, line := range rows(text) {
		v, err := numbers(line, 2, 3)
		switch {
		case len(ring) > field.MaxVertices:
			return nil, errManyCorners
		case err == nil:
			ring = append(ring, orb.Point{v[lon], v[lat]})
		case len(ring) > 0 || strings.ContainsAny(line[:1], "+-0123456789"):
			return nil, fmt.Errorf("line %d is not a latitude and a longitude: %w", number, err)
		case strings.HasPrefix(strings.ToLower(line), "lon") && strings.Contains(strings.ToLower(line), "lat"):
			lat, lon = 1, 0
		}
	}
	if len(ring) == 0 {
		return nil, fmt.Errorf("it is in no known format: %s", knownFormats)
	}
	return &drawing{format: "Mission Planner polygon", area: orb.MultiPolygon{{ring}}}, nil
}
