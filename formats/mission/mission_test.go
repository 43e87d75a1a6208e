package mission

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"golang.org/x/text/encoding/unicode"

	"harrier/algo/field"
	"harrier/algo/flight"
	"harrier/internal/shared"
	"harrier/ros"
)

// On WGS 84 at 45° a degree of latitude is 111,132 m, and one of longitude
// 78,847 m. Every sample is 0.001° of latitude by 0.002° of longitude.
const sampleM2 = 111.132 * 2 * 78.847

const (
	corners = `[[45,7],[45,7.002],[45.001,7.002],[45.001,7]]`
	kmlBox  = `<LinearRing><coordinates>7,45,0 7.002,45,0 7.002,45.001,0 7,45.001,0 7,45,0</coordinates></LinearRing>`
	kml     = `<?xml version="1.0" encoding="UTF-8"?>
<kml xmlns="http://www.opengis.net/kml/2.2"><Folder><Placemark><name>Pré</name>
<Polygon><outerBoundaryIs>` + kmlBox + `</outerBoundaryIs></Polygon></Placemark></Folder></kml>`
	geoJSON   = `{"type":"Feature","geometry":` + "\n" + `{"type":"Polygon","coordinates":[[[7,45],[7.002,45],[7.002,45.001],[7,45.001],[7,45]]]}}`
	poly      = "#saved by Mission Planner 1.3.80\n45 7\n45 7.002\n45.001 7.002\n45.001 7\n45 7\n"
	cameraA6k = `{"CameraName":"a6000","DistanceToSurface":80,"SensorWidth":23.5,"FocalLength":16,"ImageWidth":6000,"ImageHeight":4000,
"Landscape":true,"MinTriggerInterval":1.5,"SideOverlap":65,"FrontalOverlap":75}`
)

func planOf(item, fence string) string {
	return fmt.Sprintf("{\"fileType\":\"Plan\",\"version\":1,\n\"mission\":{\"items\":[%s]},\n\"geoFence\":{%s}}", item, fence)
}

func surveyOf(camera string) string {
	return `{"complexItemType":"survey","polygon":` + corners + `,"TransectStyleComplexItem":{"CameraCalc":` + camera + `}}`
}

func waypoints(rows ...string) string {
	text := "QGC WPL 110\n0\t1\t0\t16\t0\t0\t0\t0\t44.99\t7\t300\t1\n"
	for i, row := range rows {
		f := strings.Fields(row) // command, first param, latitude, longitude
		text += fmt.Sprintf("%d\t0\t3\t%s\t%s\t0\t0\t0\t%s\t%s\t50\t1\n", i+1, f[0], f[1], f[2], f[3])
	}
	return text
}

var grid = []string{"22 0 0 0", "16 0 44.995 7", "16 0 45 7", "206 20 0 0", "16 0 45 7.002", "16 0 45.001 7.002", "16 0 45.001 7", "206 0 0 0", "16 0 45.1 7"}

var samples = map[string]string{
	"plan": planOf(surveyOf(cameraA6k), ""), "waypoints": waypoints(grid...), "poly": poly, "KML": kml, "GeoJSON": geoJSON,
}

func zipped(name, content string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	file, _ := w.Create(name)
	fmt.Fprint(file, content)
	w.Close()
	return b.String()
}

func read(t *testing.T, text string) *Mission {
	t.Helper()
	m, err := Read(strings.NewReader(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func expectArea(t *testing.T, m *Mission, wantM2, within float64) {
	t.Helper()
	if got := m.Field.AreaM2(); math.Abs(got/wantM2-1) > within {
		t.Errorf("area %.1f m², want %.1f", got, wantM2)
	}
}

func TestEveryFormatAsWindowsSavesIt(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(s string) string {
			s, _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.Replace(s, "UTF-8", "UTF-16", 1))
			return s
		}
	}
	forms := map[string]func(string) string{
		"clean":      func(s string) string { return s },
		"BOM":        func(s string) string { return "\ufeff" + s },
		"CRLF":       strings.NewReplacer("\n", "\r\n").Replace,
		"CR":         strings.NewReplacer("\n", "\r").Replace,
		"empty rows": func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", "\n \n") },
		"Latin-1":    strings.NewReplacer("é", "\xe9", "UTF-8", "windows-1252").Replace,
		"upper case": strings.NewReplacer("Polygon", "POLYGON", "survey", "Survey").Replace,
		"UTF-16 LE":  utf16(unicode.LittleEndian),
		"UTF-16 BE":  utf16(unicode.BigEndian),
	}
	for format, text := range samples {
		for form, save := range forms {
			t.Run(format+" "+form, func(t *testing.T) { expectArea(t, read(t, save(text)), sampleM2, 1e-4) })
		}
	}
}

func TestFilesAsPeopleTypeThem(t *testing.T) {
	for name, text := range map[string]string{
		"KMZ":                  zipped("files/Doc.KML", kml),
		"spaces after commas":  strings.ReplaceAll(kml, ",", ", "),
		"decimal commas":       strings.ReplaceAll(poly, ".", ","),
		"commas":               strings.ReplaceAll(poly, " ", ","),
		"semicolons":           strings.NewReplacer(" ", ";", ".", ",").Replace(poly),
		"title and header":     "North field\nlat, lon\n" + strings.ReplaceAll(poly, " 7", ", 7"),
		"longitude first":      "Longitude,Latitude\n7,45\n7.002,45\n7.002,45.001\n7,45.001\n",
		"waypoints in columns": "Flight 3\n" + strings.ReplaceAll(waypoints(grid...), "\t", ","),
		"an old survey":        planOf(`{"complexItemType":"survey","version":3,"polygon":`+corners+`}`, ""),
		"the same part twice":  planOf(surveyOf("{}")+","+surveyOf("{}"), ""),
	} {
		t.Run(name, func(t *testing.T) { expectArea(t, read(t, text), sampleM2, 1e-4) })
	}
}

func TestAHoleIsNotSurveyed(t *testing.T) {
	hole := `<innerBoundaryIs><LinearRing><coordinates>7.0005,45.00025 7.0015,45.00025 7.0015,45.00075 7.0005,45.00075</coordinates></LinearRing></innerBoundaryIs>`
	expectArea(t, read(t, strings.Replace(kml, "<Polygon>", "<Polygon>"+hole, 1)), 0.75*sampleM2, 1e-4)
}

func TestACorridorIsItsLengthByItsWidth(t *testing.T) {
	m := read(t, planOf(`{"complexItemType":"CorridorScan","CorridorWidth":20,"polyline":[[45,7],[45,7.01],[45.01,7.01]]}`, ""))
	expectArea(t, m, 20*(788.47+1111.32), 0.003)
}

func TestWaypointsOutsideTheFenceAreNotSurveyed(t *testing.T) {
	west := []string{"5001 4 44.9 6.9", "5001 4 44.9 7.001", "5001 4 45.1 7.001", "5001 4 45.1 6.9"}
	expectArea(t, read(t, waypoints(append(west, grid...)...)), sampleM2/2, 1e-3)
}

func TestAFieldMayCrossThe180thMeridian(t *testing.T) {
	expectArea(t, read(t, "45 179.999\n45 -179.999\n45.001 -179.999\n45.001 179.999\n"), sampleM2, 1e-4)
}

func TestFencesAreKept(t *testing.T) {
	for name, text := range map[string]string{
		"plan": planOf(surveyOf("{}"), `"polygons":[{"inclusion":true,"polygon":`+corners+`}],
			"circles":[{"inclusion":false,"circle":{"center":[45.0005,7.001],"radius":20}}]`),
		"waypoints": waypoints(append([]string{"5001 4 45 7", "5001 4 45 7.002", "5001 4 45.001 7.002", "5001 4 45.001 7", "5004 20 45.0005 7.001"}, grid...)...),
	} {
		fence := read(t, text).Field.Fence
		for p, want := range map[orb.Point]bool{{10, 10}: true, {-1, 10}: false, {78.85 + 19.9, 55.57}: false, {78.85 + 20.2, 55.57}: true} {
			if fence.Contains(p) != want {
				t.Errorf("%s: may fly at %v is %v", name, p, !want)
			}
		}
	}
}

// QGroundControl has resolution = height × sensor width / (pixels × focal length).
func TestAPlansCameraAndOverlapsApply(t *testing.T) {
	for landscape, acrossM := range map[string]float64{"true": 117.5, "false": 117.5 * 2 / 3} {
		camera, limits := ros.Defaults[flight.Camera](), ros.Defaults[flight.Limits]()
		read(t, planOf(surveyOf(strings.Replace(cameraA6k, "true", landscape, 1)), "")).Settings.Apply(&camera, &limits)
		across, _ := camera.FootprintM(80)
		if math.Abs(across-acrossM) > 1e-6 || math.Abs(camera.ResolutionM(80)-80*23.5/(6000*16)) > 1e-9 || camera.PeriodS != 1.5 ||
			limits.SideOverlap != 0.65 || limits.ForwardOverlap != 0.75 || limits.MaxAltitudeM != 80 {
			t.Errorf("landscape %s: %+v, %+v", landscape, camera, limits)
		}
	}
}

func TestABadFileIsRefusedWithItsCause(t *testing.T) {
	for cause, text := range map[string]string{
		"empty":                         " \n",
		"not text":                      "\xff\xd8\x00\x10JFIF",
		"no known format":               "hello\n",
		"line 3 is not a latitude":      "45 7\n45 8\n45 x\n",
		"crosses itself":                "45 7\n45.001 7.002\n45 7.002\n45.001 7\n",
		"fewer than three":              "45 7\n45.001 7\n",
		"are they swapped":              "149 -35\n149.1 -35\n149 -35.1\n",
		"at most 50 km":                 "45 7\n46 7\n45 8\n",
		"line 3 of the waypoints":       waypoints() + "1\t0\t3\t16\n",
		"waypoints enclose none":        waypoints("16 0 45 7", "16 0 45.1 7"),
		"line 2 is not valid JSON":      geoJSON[:50],
		"corner 2 lacks":                strings.Replace(geoJSON, "[7.002,45]", "[7.002,null]", 1),
		"not rings":                     `{"type":"Polygon","coordinates":[[7,45]]}`,
		"no Polygon or MultiPolygon":    `{"type":"Point","coordinates":[7,45]}`,
		"export it in WGS 84":           `{"crs":{"properties":{"name":"EPSG:32632"}},` + geoJSON[1:],
		"version 2":                     strings.Replace(samples["plan"], `"version":1`, `"version":2`, 1),
		"whether it is an":              planOf(surveyOf("{}"), `"polygons":[{"polygon":`+corners+`}]`),
		"radius of 0":                   planOf(surveyOf("{}"), `"circles":[{"inclusion":false,"circle":{"center":[45,7]}}]`),
		"overlap of 165%":               strings.Replace(samples["plan"], ":65", ":165", 1),
		"behind a 0 mm lens":            strings.Replace(samples["plan"], `"FocalLength":16`, `"FocalLength":0`, 1),
		"unexpected EOF":                kml[:len(kml)-20],
		"are not longitude,latitude":    strings.Replace(kml, "7.002,45,0", "7.002", 1),
		"no .kml file":                  zipped("a.txt", kml),
		"it is larger than the limit":   strings.Repeat(" ", MaxBytes+1),
		"KMZ: it is larger than":        zipped("doc.kml", strings.Repeat(" ", 4*MaxBytes)),
		"nested more than 100":          strings.Repeat("[", 1e6),
		"it is nested more":             strings.Repeat("<a>", 1e6),
		"more than the limit of 500000": `{"features":[` + strings.Repeat("{},", 1e6),
		"limit of 5000 corners":         strings.Repeat("45 7\n", 6000),
	} {
		if _, err := Read(strings.NewReader(text), nil); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestEveryPublicFileIsReadOrRefusedWithItsCause(t *testing.T) {
	refused := map[string]string{
		"qgroundcontrol_sample_without_mission.plan": "no mission", "PolygonMissingNode.kml": "no Polygon",
		"PolygonBadXml.kml": "not well-formed XML", "PolygonBadCoordinatesNode.kml": "LinearRing",
	}
	files, _ := filepath.Glob(filepath.Join(shared.Path(t, "data/missions"), "[^l]*", "*"))
	if len(files) < 19 {
		t.Fatalf("only %d files", len(files))
	}
	for _, file := range files {
		m, err := Open(file, nil)
		if cause := refused[filepath.Base(file)]; (err == nil) != (cause == "") || err != nil && !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", file, err, cause)
		} else if filepath.Base(file) == "ring.geojson" {
			expectArea(t, m, 10*10-8*8, 1e-9)
		}
	}
}

func TestANodeMustBeToldWhereItsOriginIs(t *testing.T) {
	source := Source{File: shared.Path(t, "data/missions/qgc/PolygonGood.kml")}
	if _, err := source.Load(); err == nil || !strings.Contains(err.Error(), "field.origin_latitude_deg") {
		t.Errorf("with no origin: %v", err)
	}
	source.LatitudeDeg, source.LongitudeDeg = 47.65965281788451, -122.1059149362712 // its first corner
	if f, err := source.Load(); err != nil || f.Area[0][0][0] != (orb.Point{}) {
		t.Errorf("with an origin: %v, %v", f, err)
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range samples {
		f.Add([]byte(text))
	}
	f.Add([]byte(zipped("doc.kml", kml)))
	f.Add([]byte(waypoints(append([]string{"5001 3 45 7", "5001 3 45 7.002", "5001 3 45.001 7", "5004 20 45 7"}, grid...)...)))
	f.Add([]byte(planOf(`{"complexItemType":"CorridorScan","CorridorWidth":20,"polyline":[[45,7],[45,7.01],[45.01,7.01]]}`,
		`"circles":[{"inclusion":true,"circle":{"center":[45,7],"radius":900}}]`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Read(bytes.NewReader(data), nil)
		if err != nil {
			return
		}
		if area := m.Field.AreaM2(); !(area > 0 && area <= 4*field.MaxExtentM*field.MaxExtentM) || m.Settings.Validate() != nil {
			t.Errorf("accepted an area of %g m² with %+v", area, m.Settings)
		}
	})
}
