package mission

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"

	"harrier/algo/field"
)

// parseKMZ reads the first KML file in a zip archive, as Google Earth does.
func parseKMZ(data []byte) (*drawing, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("the KMZ is damaged: %w", err)
	}
	i := slices.IndexFunc(archive.File, func(f *zip.File) bool {
		return strings.EqualFold(path.Ext(f.Name), ".kml") && !strings.HasPrefix(f.Name, "__MACOSX/")
	})
	if i < 0 {
		return nil, errors.New("the zip archive holds no .kml file")
	}
	file, err := archive.File[i].Open()
	if err == nil {
		defer file.Close()
		data, err = readAll(file)
	}
	if err != nil {
		return nil, fmt.Errorf("the KML in the KMZ: %w", err)
	}
	return parseKML(asText(data))
}

func parseKML(text []byte) (*drawing, error) {
	area, err := kmlPolygons(text)
	if start := bytes.TrimSpace(text); !bytes.HasPrefix(start, []byte("<")) {
		// The decoder would let this pass.
		err = errors.Join(errors.New("it is not well-formed XML: there is text before the first tag"), err)
	}
	if err != nil {
		return nil, err
	}
	if len(area) == 0 {
		return nil, errors.New("the KML has no Polygon: draw the field as a polygon, not as a path or placemarks")
	}
	return &drawing{format: "KML", area: area}, nil
}

// kmlPolygons reads every Polygon, in whatever folder or MultiGeometry.
func kmlPolygons(text []byte) (orb.MultiPolygon, error) {
	tokens := xml.NewDecoder(bytes.NewReader(text))
	tokens.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var (
		area        orb.MultiPolygon
		polygon     = orb.Polygon{nil}
		open        []string
		coordinates []byte
	)
	within := func(names ...string) bool { return slices.Equal(open[max(0, len(open)-len(names)):], names) }
	for {
		token, err := tokens.Token()
		if errors.Is(err, io.EOF) {
			return area, nil
		} else if err != nil {
			return nil, fmt.Errorf("it is not well-formed XML: %w", err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if open, coordinates = append(open, strings.ToLower(token.Name.Local)), coordinates[:0]; len(open) > MaxDepth {
				return nil, errTooDeep
			}
		case xml.CharData:
			coordinates = append(coordinates, token...)
		case xml.EndElement:
			var hole orb.Ring
			switch {
			case within("polygon", "outerboundaryis", "linearring", "coordinates"):
				polygon[0], err = kmlRing(coordinates)
			case within("polygon", "innerboundaryis", "linearring", "coordinates"):
				hole, err = kmlRing(coordinates)
				polygon = append(polygon, hole)
			case within("innerboundaryis", "coordinates"), within("outerboundaryis", "coordinates"):
				err = errors.New("the coordinates of a Polygon's boundary are not inside a LinearRing")
			case within("polygon") && len(polygon[0]) == 0:
				err = errors.New("a Polygon has no coordinates in outerBoundaryIs")
			case within("polygon"):
				area, polygon = append(area, polygon), orb.Polygon{nil}
			}
			if err != nil {
				line, _ := tokens.InputPos()
				return nil, fmt.Errorf("line %d: %w", line, err)
			}
			open = open[:len(open)-1]
		}
	}
}

// spacedComma is not KML, but Google Earth takes it and so people type it.
var spacedComma = regexp.MustCompile(`\s*,\s*`)

func kmlRing(coordinates []byte) (orb.Ring, error) {
	var ring orb.Ring
	for tuple := range strings.FieldsSeq(string(spacedComma.ReplaceAll(coordinates, []byte(",")))) {
		cells := append(strings.SplitN(strings.TrimSuffix(tuple, ","), ",", 4), "")
		lon, lonErr := strconv.ParseFloat(cells[0], 64)
		lat, latErr := strconv.ParseFloat(cells[1], 64)
		if lonErr != nil || latErr != nil || len(cells) > 4 {
			return nil, fmt.Errorf("the coordinates %.60q are not longitude,latitude or longitude,latitude,altitude", tuple)
		}
		if ring = append(ring, orb.Point{lon, lat}); len(ring) > field.MaxVertices {
			return nil, errManyCorners
		}
	}
	return ring, nil
}
