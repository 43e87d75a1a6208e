package speed

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"harrier/bench/timing"
	"harrier/internal/shared"
	"harrier/ros"
)

func noTransport(ros.Identity) (ros.Transport, error) { return nil, ros.ErrNoTransport }

func TestEveryJobAndPeerIsTimed(t *testing.T) {
	o := Options{Repeats: 2, Program: filepath.Join(t.TempDir(), "harrier"), Ground: shared.Path(t, "data/aerial")}
	if out, err := exec.Command("go", "build", "-ldflags=-w", "-o", o.Program, "harrier/cmd/harrier").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	peers := map[string]bool{}
	for _, f := range o.features() {
		rows, err := o.at(t.Context(), 1, f.measure)
		if err != nil || len(rows) == 0 {
			t.Fatalf("%s: %v, %v", f.name, rows, err)
		}
		for _, row := range rows {
			if row.Absent != "" {
				shared.Missing(t, fmt.Sprintf("%s (%s)", row.Peer, row.Absent))
			}
			if row.Ms <= 0 || row.Size == "" || (row.Peer != "") != (row.PeerMs > 0) {
				t.Errorf("%+v", row)
			}
			peers[row.Peer] = true
		}
	}
	for _, peer := range []string{"statsmodels", "scikit-learn", "OpenCV", "DEAP", "fuzzylite", "gonum CMA-ES"} {
		if !peers[peer] {
			t.Errorf("nothing is timed beside %s", peer)
		}
	}
}

func TestWhatIsAbsentIsNamedAndStopsNothing(t *testing.T) {
	t.Setenv("PATH", "")
	o := Options{Parts: []string{"rules", "quality", "topics"}, Repeats: 1, Ground: "nowhere", Transport: noTransport, Span: time.Second}
	table, err := Run(t.Context(), o, func(string) {})
	if err != nil || len(table) != 3 {
		t.Fatalf("%v, %v", table, err)
	}
	for i, want := range []string{"needs Debian's fuzzylite", "--ground", "no ROS transport"} {
		if row := strings.Join(table[i].cells(), "|"); !strings.Contains(row, "not timed: ") || !strings.Contains(row, want) {
			t.Errorf("%s does not say %q", row, want)
		}
	}
	if rules := table[0]; rules.Usual.Ms <= 0 || rules.Tenfold.Size != strings.Replace(rules.Usual.Size, " ", "0 ", 1) {
		t.Errorf("%+v, then %+v", rules.Usual, rules.Tenfold)
	}
}

func TestTheTableIsMarkdown(t *testing.T) {
	usual := timing.Row{Job: "sort", Via: timing.API, Size: "1 card", Ms: 0.05}
	tenfold := timing.Row{Job: "sort", Via: timing.API, Size: "10 cards", Ms: 1500}.Beside("hand", 750, nil)
	var text strings.Builder
	err := Table{{usual.Beside("hand", 0.2, nil), &tenfold}, {Usual: usual.Beside("foot", 0, errors.New("a|b"))}}.Print(&text)
	want := "| sort | Go API | 1 card | 50 µs | 10 cards | 1.5 s | 30000.0× | hand | 4.0×, 0.5× |\n" +
		"| sort | Go API | 1 card | 50 µs |  |  |  | foot | not timed: a\\|b |\n"
	if err != nil || !strings.HasSuffix(text.String(), want) {
		t.Errorf("%v\n%s", err, &text)
	}
}
