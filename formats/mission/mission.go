// Package mission reads the field and mission files that survey teams have,
// and writes what a survey leaves for them: its gaps and its pictures.
package mission

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"harrier/algo/field"
)

// Limits past which a file is refused. field.MaxVertices and field.MaxExtentM
// also apply.
const (
	// MaxBytes bounds a file, and what a KMZ unpacks to.
	MaxBytes = 8 << 20
	MaxDepth = 100
	// MaxValues bounds the numbers, names and brackets in a JSON file.
	MaxValues = 500_000
)

// Mission is what a file says of a survey.
type Mission struct {
	Format   string
	Field    *field.Field
	Settings Settings
	// Notes tell the operator what was assumed.
	Notes []string
}

// Open is Read for a named file.
func Open(path string, origin *field.Origin) (*Mission, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	m, err := Read(file, origin)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// Read tells a file's format from its content. The field is in metres from
// origin or, if that is nil, from the south-west corner of its own bounds.
func Read(in io.Reader, origin *field.Origin) (*Mission, error) {
	data, err := readAll(in)
	if err != nil {
		return nil, err
	}
	d, err := parse(data)
	if err != nil {
		return nil, err
	}
	f, err := d.place(origin)
	if err != nil {
		return nil, err
	}
	return &Mission{Format: d.format, Field: f, Settings: d.settings, Notes: d.notes}, nil
}

func readAll(in io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(in, MaxBytes+1))
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", MaxBytes>>20)
	}
	return data, err
}

// asText gives UTF-8. Bytes of other code pages can only be in names, which
// are not used, and are replaced.
func asText(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // decoders replace, and do not fail
	return text
}

func parse(data []byte) (*drawing, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return parseKMZ(data)
	}
	text := asText(data)
	start := bytes.TrimSpace(text)
	switch {
	case len(start) == 0:
		return nil, errors.New("the file is empty")
	case bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("it is not text: " + knownFormats)
	case start[0] == '{' || start[0] == '[' || start[0] != '<' && bytes.Contains(text, []byte(`":`)):
		return parseJSON(text)
	case start[0] == '<' || bytes.Contains(text, []byte("<kml")):
		return parseKML(text)
	case bytes.Contains(bytes.ToUpper(text), []byte(waypointsMark)):
		return parseWaypoints(text)
	}
	return parsePoly(text)
}

const knownFormats = "give a QGroundControl .plan, Mission Planner .waypoints or .poly, KML, KMZ or GeoJSON file"

var (
	errTooDeep     = fmt.Errorf("it is nested more than %d deep", MaxDepth)
	errManyCorners = fmt.Errorf("an outline has more than the limit of %d corners", field.MaxVertices)
)
