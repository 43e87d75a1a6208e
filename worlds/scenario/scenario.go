// Package scenario describes a simulated survey: the field, the weather over
// it, and the camera as it truly is. None of it is shown to the nodes.
package scenario

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Scenario is one survey to fly.
type Scenario struct {
	Name string
	// BuiltIn is false for a user's own file.
	BuiltIn bool
	// WidthM runs east and LengthM north.
	WidthM, LengthM float64
	// RepeatS loops the weather; zero does not.
	RepeatS float64
	Weather []Period
	Patches []Patch
	// WindFromDeg is the compass bearing that the wind blows from.
	WindFromDeg float64
	Camera      Camera
}

// Camera holds what a scenario may change about the simulated camera.
type Camera struct {
	OpticsSigmaPx   float64
	Airlight        float64
	FullWellE       float64
	ReadNoiseE      float64
	DelayS          float64
	ReportsExposure bool
	// PointingDeg is the standard deviation, about each axis, of where a
	// photograph looks from where the odometry says that it does.
	PointingDeg float64
}

// StandardCamera is the benchmark's camera.
var StandardCamera = Camera{OpticsSigmaPx: 0.7, Airlight: 0.6, FullWellE: 5000, ReadNoiseE: 3, ReportsExposure: true}

//go:embed *.yaml further/*.yaml
var builtIn embed.FS

// Benchmark names the eight scenarios of the survey benchmark.
func Benchmark() []string { return namesIn(".") }

// Further names the other built-in scenarios.
func Further() []string { return namesIn("further") }

func namesIn(dir string) []string {
	files, _ := fs.Glob(builtIn, path.Join(dir, "*.yaml")) // The pattern is valid.
	for i, file := range files {
		files[i] = stem(file)
	}
	return files
}

func stem(file string) string {
	return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
}

// Load returns the built-in scenario of that name, or else reads that file.
func Load(nameOrFile string) (*Scenario, error) {
	name := strings.ToLower(nameOrFile)
	for _, dir := range []string{"", "further/"} {
		if file, err := builtIn.Open(dir + name + ".yaml"); err == nil {
			defer file.Close()
			s, err := Parse(name, file)
			if err == nil {
				s.BuiltIn = true
			}
			return s, err
		}
	}
	file, err := os.Open(nameOrFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("unknown scenario %q: give a YAML file or one of %s",
			nameOrFile, strings.Join(append(Benchmark(), Further()...), ", "))
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	s, err := Parse(stem(nameOrFile), file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", nameOrFile, err)
	}
	return s, nil
}
