package report

import (
	"bytes"
	"context"
	"image"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"harrier/algo/field"
	"harrier/algo/flight"
	"harrier/internal/shared"
	"harrier/survey/logbook"
)

const markup = `</pre></title><img id=injected src=x>&amp;`

// mown is a flight up and down a field of 1,000 by 600 m, through a shower in every 300 s.
func mown(seconds int) *logbook.Flight {
	area, _ := field.Rectangle(1000, 600)
	f := &logbook.Flight{
		Name: "showers", Facts: []logbook.Fact{{Name: "Seed", Value: "1"}}, Field: area,
		Camera: flight.Camera{WidthPx: 4000, HeightPx: 3000, FovDeg: 73, PeriodS: 1, DetailM: 0.08},
		Limits: flight.Limits{SideOverlap: 0.3, ForwardOverlap: 0.3},
		Result: &logbook.Result{FlightTimeS: float64(seconds), Identified: 0.981, Photographed: 1, AreaM2: 6e5, Passed: true, SpeedMps: 10, AltitudeM: 40},
	}
	for i := range seconds {
		line, along := i/100, float64(i%100)*10
		if line%2 == 1 {
			along = 1000 - along
		}
		s := logbook.Sample{
			TimeS: float64(i), Goal: flight.Setting{SpeedMps: 10, AltitudeM: 100}, Quality: 0.99, Transmission: 0.9, Usable: true,
			State:  flight.State{Position: flight.Vec{X: along, Y: 50 + 100*float64(line%6)}, Velocity: flight.Vec{X: 10}, HeightM: 100},
			Reward: 1, Value: 0.9, Context: []float32{0.9, 0.1}, Fired: []logbook.Fired{{Rule: "if quality is high then climb", Strength: 0.5}},
		}
		if i%300 >= 240 {
			s.State.HeightM, s.Quality, s.Usable, s.Guard, s.Context = 50, 0.3, i%300 >= 270, "descent", []float32{0.1, 0.7, 0.2}
		}
		s.Kept = s.Usable
		if i%300 == 240 {
			f.Changes = append(f.Changes, logbook.Change{TimeS: s.TimeS, What: "visibility fell"})
			f.Rules = append(f.Rules, logbook.Rules{TimeS: s.TimeS, Text: "if quality is high then climb"})
			f.Pictures = append(f.Pictures, logbook.Picture{Sample: i, Frame: image.NewGray(image.Rect(0, 0, 192, 144)), Preview: image.NewGray16(image.Rect(0, 0, 64, 48))})
		}
		f.Samples = append(f.Samples, s)
	}
	return f
}

var (
	dataURLs = regexp.MustCompile(`"data:[^"]*`)
	leaks    = regexp.MustCompile(`.{20}(NaN|Inf|ZgotmplZ|%!)`)
)

func write(t *testing.T, f, fixed *logbook.Flight) string {
	t.Helper()
	var page bytes.Buffer
	if err := Write(&page, f, fixed); err != nil {
		t.Fatal(err)
	}
	if leak := leaks.FindString(dataURLs.ReplaceAllString(page.String(), "")); leak != "" {
		t.Errorf("the page has %s", leak)
	}
	return page.String()
}

func TestTheSentenceTellsTheTruth(t *testing.T) {
	with := func(seconds int, change func(*logbook.Flight)) *logbook.Flight {
		f := mown(seconds)
		change(f)
		return f
	}
	failed := with(600, func(f *logbook.Flight) {
		f.Result = &logbook.Result{FlightTimeS: 600, AreaM2: 6e5, Identified: 0.94999, Photographed: 0.9, Violations: map[string]int{"speed": 2}}
	})
	const surveyed = "Surveyed 60 ha in 10 min 0 s and identified 98.1% of the markers"
	for _, c := range []struct {
		flight, fixed *logbook.Flight
		want          string
	}{
		{mown(600), nil, surveyed + ", with no limit violated."},
		{mown(600), mown(1500), surveyed + ", 2.5× as fast as the best fixed setting."},
		{mown(600), mown(590), surveyed + "; the best fixed setting took 9 min 50 s."},
		{mown(600), failed, surveyed + ", where the best fixed setting failed."},
		{failed, mown(1500), "Surveyed 60 ha in 10 min 0 s and identified 94.9% of the markers, but failed: " +
			"95% must be identified; only 90% of the field was photographed; the limit on speed was violated (2×)."},
		{with(600, func(f *logbook.Flight) { f.Result, f.Field = nil, nil }), nil,
			"Of 600 pictures in 9 min 59 s, 90% were usable; Harrier's median advice was 10.0 m/s at 100 m."},
		{&logbook.Flight{}, nil, "The recording has no pictures to judge."},
	} {
		if got := Sentence(c.flight, c.fixed); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
		write(t, c.flight, c.fixed)
	}
}

func TestFiguresAreInASurveyTeamsWords(t *testing.T) {
	page := write(t, mown(200), nil)
	// From 100 m, 73° spans 148 m across and 111 m along.
	for _, want := range []string{"Ground resolution</th><td>3.7 cm/px", "Trigger distance</th><td>10.0 m", "Forward overlap</th><td>91%"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestTheMapTellsCoveredFromSpoiledFromMissed(t *testing.T) {
	f := mown(300)
	track := visits(f)
	a := newAtlas(f, [][]visit{track})
	ground := a.ground(f, track).(*image.Paletted)
	for at, want := range map[[2]float64]uint8{{500, 50}: covered, {550, 250}: spoiled, {500, 500}: missed, {-20, 50}: outside} {
		if p := a.pixel(at); ground.ColorIndexAt(int(p.X()), int(p.Y())) != want {
			t.Errorf("the ground at %v is not of colour %d", at, want)
		}
	}
}

func TestADaysFlightGivesASmallPageThatKeepsASpike(t *testing.T) {
	f := mown(86400)
	f.Samples[40000].State.Velocity.X = 33
	if size := len(write(t, f, f)); size > 300<<10 {
		t.Errorf("the page has %d bytes", size)
	}
	if ticks := drawCharts(f, nil).Panels[0].Ticks; ticks[len(ticks)-1].Label != "30" {
		t.Errorf("the speeds' ticks are %v", ticks)
	}
}

func TestNonsenseInARecordingIsLeftOut(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, -1e30, 1e30} {
		for _, seconds := range []int{1, 50} {
			f := mown(seconds)
			f.Result, f.Field = nil, nil
			s := &f.Samples[seconds/2]
			s.State = flight.State{Position: flight.Vec{X: bad}, Velocity: flight.Vec{Y: bad}, Yaw: bad, HeightM: bad}
			s.Quality, s.Value, s.Goal.AltitudeM, s.Context = bad, bad, bad, []float32{float32(bad)}
			write(t, f, nil)
		}
	}
}

func TestInABrowser(t *testing.T) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(shared.Program(t, "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(time.Minute))
	f := mown(600)
	f.Name, f.Facts[0].Value, f.Changes[0].What, f.Rules[1].Text, f.Result.Ending = markup, markup, markup, markup, markup
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(write(t, f, mown(1500))), 0o644); err != nil {
		t.Fatal(err)
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	defer stop()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(390, 800), chromedp.Navigate("file://"+path)); err != nil {
		t.Fatal(err)
	}
	const all = `const all = q => [...document.querySelectorAll(q)];`
	for claim, script := range map[string]string{
		"the result is shown":      `result.innerText.includes("2.5× as fast")`,
		"both tracks are drawn":    `all("#map .band5").filter(p => p.getTotalLength() > 1000).length == 2`,
		"five charts are drawn":    `all("#charts svg").filter(s => s.querySelector(".first, .area").getBBox().width > 800).length == 5`,
		"the changes are marked":   `all("#charts svg .change")[0].getTotalLength() == 220`,
		"the pictures decode":      `all("img").length == 4 && all("img").every(i => i.naturalWidth > 0)`,
		"the last rules are open":  `all("#rules details").map(d => d.open).join() == "false,true"`,
		"users' text stays text":   `!window.injected && document.body.textContent.split(` + "`" + markup + "`" + `).length == 6`,
		"it refers to nothing":     `all("[src], [href]").every(e => (e.getAttribute("src") ?? e.getAttribute("href")).startsWith("data:"))`,
		"it has loaded nothing":    `performance.getEntriesByType("resource").length == 0`,
		"it fits a phone's screen": `document.documentElement.scrollWidth <= 390`,
	} {
		if holds, err := chromedp.Run(ctx, chromedp.Evaluate[bool]("{"+all+script+"}")); err != nil || !holds {
			t.Errorf("not so: %s (%v)", claim, err)
		}
	}
}

func BenchmarkADaysFlight(b *testing.B) {
	f := mown(86400)
	for b.Loop() {
		if err := Write(io.Discard, f, nil); err != nil {
			b.Fatal(err)
		}
	}
}
