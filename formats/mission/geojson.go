package mission

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"harrier/algo/field"
)

// geoObject is any object of RFC 7946. orb's own reader would take a position
// with a missing number for one with a zero.
type geoObject struct {
	Type        string
	Features    []geoObject
	Geometries  []geoObject
	Geometry    *geoObject
	Coordinates json.RawMessage
}

func parseGeoJSON(text []byte) (*drawing, error) {
	var file struct {
		geoObject
		Units string
		CRS   struct{ Properties struct{ Name string } }
	}
	if err := decode(text, &file); err != nil {
		return nil, err
	}
	crs := strings.ToUpper(file.CRS.Properties.Name)
	// ETRS89, NAD83, GDA94 and GDA2020 are degrees within 2 m of WGS 84.
	geographic := []string{"CRS84", ":4326", ":4979", ":4258", ":4269", ":4283", ":7844"}
	if crs != "" && !slices.ContainsFunc(geographic, func(code string) bool { return strings.HasSuffix(crs, code) }) {
		return nil, fmt.Errorf("its coordinates are in %.60q: export it in WGS 84 (EPSG:4326)", crs)
	}
	d := &drawing{format: "GeoJSON", inMetres: file.Units == "m"}
	if err := file.collect(d); err != nil {
		return nil, err
	}
	if len(d.area) == 0 {
		return nil, errors.New("the GeoJSON has no Polygon or MultiPolygon")
	}
	const degreeM = 111_000
	bound := orb.MultiPoint(slices.Concat(slices.Concat(d.area...)...)).Bound()
	if !d.inMetres && bound.Contains(orb.Point{}) && bound.Top()-bound.Bottom() > 2.0*field.MaxExtentM/degreeM {
		d.inMetres = true
		d.note("the coordinates lie round 0, 0 and span too much to be degrees, so they are taken for metres east and north")
	}
	return d, nil
}

func (o *geoObject) collect(d *drawing) error {
	var polygons [][][][]*float64
	var err error
	switch strings.ToLower(o.Type) {
	case "polygon":
		polygons = make([][][][]*float64, 1)
		err = json.Unmarshal(o.Coordinates, &polygons[0])
	case "multipolygon":
		err = json.Unmarshal(o.Coordinates, &polygons)
	case "point", "multipoint", "linestring", "multilinestring":
		d.note("points and lines are passed over")
	case "feature", "featurecollection", "geometrycollection":
	default:
		return fmt.Errorf("%.40q is not a type of GeoJSON", o.Type)
	}
	if err != nil {
		return fmt.Errorf("the coordinates of a %s are not rings of [longitude, latitude]", o.Type)
	}
	for _, rings := range polygons {
		polygon := make(orb.Polygon, len(rings))
		for i, positions := range rings {
			if polygon[i], err = pairs(positions, 0, 1); err != nil {
				return fmt.Errorf("polygon %d: %w", len(d.area)+1, err)
			}
		}
		d.area = append(d.area, polygon)
	}
	children := slices.Concat(o.Features, o.Geometries)
	if o.Geometry != nil {
		children = append(children, *o.Geometry)
	}
	for _, child := range children {
		if err := child.collect(d); err != nil {
			return err
		}
	}
	return nil
}

// pairs reads positions that have the longitude and latitude at those indices.
func pairs(positions [][]*float64, lon, lat int) (orb.Ring, error) {
	ring := make(orb.Ring, len(positions))
	for i, p := range positions {
		if len(p) < 2 || p[0] == nil || p[1] == nil {
			return nil, fmt.Errorf("corner %d lacks a latitude or longitude", i+1)
		}
		ring[i] = orb.Point{*p[lon], *p[lat]}
	}
	return ring, nil
}
