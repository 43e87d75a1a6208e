package mission

import (
	"errors"
	"fmt"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/project"

	"harrier/algo/field"
)

// plan is a QGroundControl .plan file. Its positions are latitude first.
type plan struct {
	FileType string
	Version  float64
	Mission  *struct{ Items []planItem }
	GeoFence struct {
		Polygon  [][]*float64 // the only one, in version 1
		Polygons []struct {
			Inclusion *bool
			Polygon   [][]*float64
		}
		Circles []struct {
			Inclusion *bool
			Circle    struct {
				Center []*float64
				Radius float64
			}
		}
	}
}

type planItem struct {
	Command, Frame float64
	Params         []float64
	Coordinate     []float64 // where older files have the last three params

	ComplexItemType          string
	Polygon, Polyline        [][]*float64
	CorridorWidth            float64
	TransectStyleComplexItem *struct{ CameraCalc cameraCalc }
	// A survey of version 3 or less has these instead.
	ManualGrid bool
	Grid       *struct{ Altitude float64 }
	Camera     *struct {
		Name                                  string
		SensorWidth, FocalLength              float64
		ResolutionWidth, ResolutionHeight     float64
		ImageSideOverlap, ImageFrontalOverlap float64
		MinTriggerInterval                    float64
		OrientationLandscape                  *bool
	}
}

// cameraCalc has lengths in millimetres and overlaps in per cent. A manual
// camera has only a name and a distance.
type cameraCalc struct {
	CameraName                  string
	DistanceToSurface           float64
	SensorWidth, FocalLength    float64
	ImageWidth, ImageHeight     float64
	Landscape                   *bool
	MinTriggerInterval          float64
	SideOverlap, FrontalOverlap float64
}

func parsePlan(text []byte) (*drawing, error) {
	var p plan
	if err := decode(text, &p); err != nil {
		return nil, err
	}
	switch {
	case !strings.EqualFold(p.FileType, "Plan"):
		return nil, fmt.Errorf(`its "fileType" is %.40q, where a QGroundControl plan has "Plan"`, p.FileType)
	case p.Version > 1:
		return nil, fmt.Errorf("the plan is of version %g, and only version 1 is known", p.Version)
	case p.Mission == nil || len(p.Mission.Items) == 0:
		return nil, errors.New("the plan has no mission: add a survey to it in QGroundControl")
	}
	d := &drawing{format: "QGroundControl plan"}
	var commands []command
	for i, item := range p.Mission.Items {
		if item.ComplexItemType == "" {
			c := command{id: int(item.Command), frame: int(item.Frame)}
			copy(c.params[:], item.Params)
			copy(c.params[4:], item.Coordinate)
			commands = append(commands, c)
		} else if err := item.draw(d); err != nil {
			return nil, fmt.Errorf("mission item %d (%.40s): %w", i+1, item.ComplexItemType, err)
		}
	}
	if len(d.area) == 0 {
		d.follow(commands)
	}
	if err := p.drawFence(d); err != nil {
		return nil, fmt.Errorf("the geofence: %w", err)
	}
	return d, nil
}

func (item *planItem) draw(d *drawing) error {
	switch kind := strings.ToLower(item.ComplexItemType); kind {
	case "survey", "structurescan":
		ring, err := pairs(item.Polygon, 1, 0)
		if err != nil {
			return err
		}
		if len(ring) == 0 {
			return errors.New("it has no polygon")
		}
		d.area = append(d.area, orb.Polygon{ring})
		if kind == "structurescan" {
			d.note("a structure scan is surveyed from above: set the lowest altitude to clear the structure")
			return nil
		}
	case "corridorscan":
		if err := item.drawCorridor(d); err != nil {
			return err
		}
	default:
		d.note("mission items other than surveys and scans are passed over")
		return nil
	}
	settings, err := item.cameraCalc().settings()
	if d.settings == (Settings{}) {
		d.settings = settings
	} else if settings != d.settings {
		d.note("the surveys differ in camera, overlap or altitude, and the first one's are used")
	}
	return err
}

func (item *planItem) drawCorridor(d *drawing) error {
	line, err := pairs(item.Polyline, 1, 0)
	if err == nil {
		err = checkDegrees(line)
	}
	if err != nil {
		return err
	}
	if len(line) < 2 || len(line) > field.MaxVertices || !(item.CorridorWidth > 0) {
		return fmt.Errorf("a corridor needs a width and 2 to %d points", field.MaxVertices)
	}
	origin := southWest(line)
	for _, part := range field.Corridor(project.LineString(orb.LineString(line), origin.Local), item.CorridorWidth) {
		d.area = append(d.area, project.Polygon(part, origin.Geographic))
	}
	return nil
}

func (item *planItem) cameraCalc() cameraCalc {
	if item.TransectStyleComplexItem != nil {
		return item.TransectStyleComplexItem.CameraCalc
	}
	var calc cameraCalc
	if c := item.Camera; c != nil && !item.ManualGrid {
		calc = cameraCalc{
			CameraName: c.Name, SensorWidth: c.SensorWidth, FocalLength: c.FocalLength,
			ImageWidth: c.ResolutionWidth, ImageHeight: c.ResolutionHeight, Landscape: c.OrientationLandscape,
			MinTriggerInterval: c.MinTriggerInterval, SideOverlap: c.ImageSideOverlap, FrontalOverlap: c.ImageFrontalOverlap,
		}
	}
	if item.Grid != nil {
		calc.DistanceToSurface = item.Grid.Altitude
	}
	return calc
}

func (c cameraCalc) settings() (Settings, error) {
	s := Settings{AltitudeM: c.DistanceToSurface}
	if c.SensorWidth == 0 && c.FocalLength == 0 {
		return s, nil
	}
	s.Camera = Camera{
		Name: c.CameraName, SensorWidthMm: c.SensorWidth, FocalLengthMm: c.FocalLength,
		WidthPx: int(c.ImageWidth), HeightPx: int(c.ImageHeight),
		Portrait: c.Landscape != nil && !*c.Landscape, MinPeriodS: c.MinTriggerInterval,
	}
	s.SideOverlap, s.ForwardOverlap = c.SideOverlap/100, c.FrontalOverlap/100
	return s, s.Validate()
}

func (p *plan) drawFence(d *drawing) error {
	add := func(z zone, inclusion *bool, positions ...[]*float64) (err error) {
		if inclusion == nil {
			return errors.New(`a polygon or circle does not say whether it is an "inclusion"`)
		}
		z.inclusion = *inclusion
		z.points, err = pairs(positions, 1, 0)
		d.zones = append(d.zones, z)
		return err
	}
	if len(p.GeoFence.Polygon) > 0 {
		if err := add(zone{}, new(true), p.GeoFence.Polygon...); err != nil {
			return err
		}
	}
	for _, z := range p.GeoFence.Polygons {
		if err := add(zone{}, z.Inclusion, z.Polygon...); err != nil {
			return err
		}
	}
	for _, z := range p.GeoFence.Circles {
		if err := add(zone{circle: true, radiusM: z.Circle.Radius}, z.Inclusion, z.Circle.Center); err != nil {
			return err
		}
	}
	return nil
}
