package scene

import (
	"bytes"
	"embed"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"sync"
	"text/template"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/worlds/ground"
	"harrier/worlds/helicopter"
)

// Step is one step of the world's physics.
const Step = helicopter.MaxStep

// StandingM is the height of the helicopter's centre of mass when its skids are on the ground.
const StandingM = 0.25

//go:embed *.sdf
var sources embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"xyz": func(v r3.Vec) string { return fmt.Sprintf("%g %g %g", v.X, v.Y, v.Z) },
		"rgb": func(c colour) string { return fmt.Sprintf("%.4f %.4f %.4f", c[0], c[1], c[2]) },
	}).ParseFS(sources, "*.sdf"))
})

// Drive says who paces a world.
type Drive int

const (
	// Free runs in real time, and takes commands from Gazebo's topics.
	Free Drive = iota
	// Lockstep runs as fast as Harrier asks it to.
	Lockstep
	// Watched is Lockstep with what Gazebo's window needs.
	Watched
)

// A solid is a box that the helicopter cannot pass through.
type solid struct{ Centre, Angles, Size r3.Vec }

// Write writes the world and all that it refers to into a folder, and returns
// the path of the file to give to Gazebo.
func (s *Scene) Write(dir string, drive Drive) (string, error) {
	files := map[string]*bytes.Buffer{"world.sdf": {}}
	materials := make([]material, len(s.batches))
	for i, b := range s.batches {
		materials[i], files[fmt.Sprintf("mesh%d.obj", i)] = b.material, &b.obj
		if name := textureName(b.Cover); b.Textured && files[name] == nil {
			files[name] = new(bytes.Buffer)
			if err := writeTexture(files[name], b.Cover, s.swatch(b.Cover)); err != nil {
				return "", err
			}
		}
	}
	err := templates().ExecuteTemplate(files["world.sdf"], "world.sdf", map[string]any{
		"Name": s.Name, "Materials": materials, "Solids": s.solids(), "StepS": float64(Step) / float64(time.Second),
		"Lockstep": drive != Free, "Watchable": drive != Lockstep,
		"Home": above(s.Home, StandingM), "Airframe": airframe,
		"Camera": s.camera, "CameraHz": 1 / s.camera.PeriodS, "FovRad": s.camera.FovDeg * math.Pi / 180,
	})
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content.Bytes(), 0o644); err != nil {
			return "", err
		}
	}
	return filepath.Join(dir, "world.sdf"), nil
}

func textureName(c ground.Cover) string { return fmt.Sprintf("cover%d.png", c) }

// Texture is the file of a textured material.
func (m material) Texture() string { return textureName(m.Cover) }

// solids are the level ground, the slope and the barns.
func (s *Scene) solids() []solid {
	const thickM = 2
	extent := s.extent()
	slab := func(fromM, toM, slope float64) solid {
		top := s.onGround((fromM+toM)/2, extent.Center().Y())
		stretch := math.Hypot(1, slope)
		return solid{
			Centre: above(top, -thickM/2*stretch), Angles: r3.Vec{Y: -math.Atan(slope), Z: bearingRad},
			Size: r3.Vec{X: (toM - fromM) * stretch, Y: extent.Top() - extent.Bottom(), Z: thickM},
		}
	}
	solids := []solid{slab(extent.Left(), 0, 0), slab(0, extent.Right(), s.Slope)}
	for _, at := range s.barns {
		solids = append(solids, solid{Centre: at, Size: r3.Vec{X: barnSideM, Y: barnSideM, Z: barnHeightM}})
	}
	return solids
}

var airframe = map[string]any{
	"MassKg":         helicopter.MassKg,
	"Inertia":        r3.Vec{X: helicopter.RollInertiaKgM2, Y: helicopter.PitchInertiaKgM2, Z: helicopter.YawInertiaKgM2},
	"GravityMps2":    helicopter.GravityMps2,
	"RotorHeightM":   helicopter.RotorHeightM,
	"RotorDiameterM": 2 * helicopter.RotorRadiusM,
	"Tail":           r3.Vec{X: -helicopter.TailArmM, Z: helicopter.TailHeightM},
	"TailDiameterM":  2 * helicopter.TailRadiusM,
}
