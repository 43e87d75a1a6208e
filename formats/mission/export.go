package mission

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
	"github.com/paulmach/orb/planar"
	"github.com/paulmach/orb/project"

	"harrier/algo/field"
	"harrier/algo/route"
	"harrier/formats/table"
)

// GapsGeoJSON writes ground that is left as a FeatureCollection, which Read
// takes as a field. With no origin its coordinates are metres, and it says so.
func GapsGeoJSON(gaps orb.MultiPolygon, origin *field.Origin) ([]byte, error) {
	collection := geojson.NewFeatureCollection()
	if origin == nil {
		collection.ExtraMembers = geojson.Properties{"units": "m"}
	}
	for _, gap := range gaps {
		areaM2 := planar.Area(gap)
		if areaM2 < leastGapM2 {
			continue
		}
		if origin != nil {
			gap = project.Polygon(gap.Clone(), origin.Geographic)
		}
		feature := geojson.NewFeature(gap)
		feature.Properties["area_m2"] = round(areaM2, 1)
		collection.Append(feature)
	}
	return collection.MarshalJSON()
}

// leastGapM2 is the area below which a gap is only rounding.
const leastGapM2 = 0.1

func round(x float64, decimals int) float64 {
	return math.Round(x*math.Pow10(decimals)) / math.Pow10(decimals)
}

var pictureColumns = []string{
	"survey", "camera", "time", "latitude_deg", "longitude_deg", "east_m", "north_m", "height_m", "heading_deg", "quality",
}

// PictureList writes pictures as rows of CSV, for AppendPictures.
type PictureList struct {
	rows   *table.Writer
	origin *field.Origin
}

// NewPictureList lists pictures in rows, which must be empty. With no origin,
// latitude and longitude are left blank.
func NewPictureList(rows *bytes.Buffer, origin *field.Origin) *PictureList {
	l := &PictureList{table.NewWriter(rows, pictureColumns...), origin}
	_ = l.rows.Flush() // a Buffer does not fail
	rows.Reset()
	return l
}

// Add lists one picture.
func (l *PictureList) Add(survey, camera string, p route.Picture) {
	var latitude, longitude any = "", ""
	if l.origin != nil {
		at := l.origin.Geographic(p.Position)
		latitude, longitude = round(at.Lat(), 7), round(at.Lon(), 7)
	}
	heading := math.Mod(round(450-math.Remainder(p.Yaw, 2*math.Pi)*180/math.Pi, 1), 360)
	l.rows.Row(survey, camera, p.Time.UTC().Format("2006-01-02T15:04:05.000Z"), latitude, longitude,
		round(p.Position[0], 2), round(p.Position[1], 2), round(p.HeightM, 2), round(heading, 1), round(p.Quality, 3))
	_ = l.rows.Flush()
}

// AppendPictures adds a PictureList's rows to a file, which is given a header
// if it is new, and returns how many of their bytes were written.
func AppendPictures(path string, rows []byte) (written int, err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return 0, err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err == nil && size == 0 {
		err = table.NewWriter(file, pictureColumns...).Flush()
	}
	if err == nil {
		written, err = file.Write(rows)
	}
	return written, errors.Join(err, file.Close())
}
