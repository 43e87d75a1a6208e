// Package report writes the record of a flight as one HTML page that runs no
// script and refers to nothing outside itself. Its size does not grow with the
// length of the flight.
package report

import (
	"bytes"
	_ "embed"
	"html/template"
	"io"
	"os"
	"sync"

	"harrier/survey/logbook"
)

// The page shows no more than the last of these.
const (
	maxChanges   = 40
	maxRuleBases = 5
)

//go:embed page.html
var pageSource string

//go:embed page.css
var style string

var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{"clock": clock, "percent": percent}).Parse(pageSource))
})

// Write writes the report of a flight, beside that of the best fixed setting
// unless fixed is nil.
func Write(w io.Writer, flight, fixed *logbook.Flight) error {
	flights := []*logbook.Flight{flight}
	if fixed != nil {
		flights = append(flights, fixed)
	}
	maps, err := drawMaps(flights)
	if err != nil {
		return err
	}
	pictures, err := samplePictures(flight)
	if err != nil {
		return err
	}
	return page().Execute(w, map[string]any{
		"Style": template.CSS(style), "Flight": flight,
		"Sentence": Sentence(flight, fixed), "Times": timeBars(flights), "Figures": figures(flights),
		"Maps": maps, "Charts": drawCharts(flight, fixed), "Pictures": pictures,
		"Changes": last(flight.Changes, maxChanges), "Rules": last(flight.Rules, maxRuleBases),
		"Fired": firing(flight), "Guard": guarding(flight),
	})
}

// Save writes the report to a file.
func Save(path string, flight, fixed *logbook.Flight) error {
	var page bytes.Buffer
	if err := Write(&page, flight, fixed); err != nil {
		return err
	}
	return os.WriteFile(path, page.Bytes(), 0o644)
}

func last[T any](items []T, count int) []T { return items[max(0, len(items)-count):] }

// counts says whether a picture counts as covering its ground. In a recording nobody kept or discarded any.
func counts(f *logbook.Flight, s *logbook.Sample) bool { return s.Kept || f.Result == nil && s.Usable }

func durationS(f *logbook.Flight) float64 {
	switch {
	case f.Result != nil:
		return f.Result.FlightTimeS
	case len(f.Samples) > 0:
		return f.Samples[len(f.Samples)-1].TimeS
	}
	return 0
}
