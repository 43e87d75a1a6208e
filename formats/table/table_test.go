package table

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func read(text string, names ...string) (string, error) {
	t, err := Read(strings.NewReader(text), names...)
	return fmt.Sprint(t.Rows), err
}

func TestFilesAsPeopleSaveThemGiveTheSameNumbers(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("speed\tgain\r\n1.5\t1200\r\n-2\t4\r\n")
	for name, text := range map[string]string{
		"clean":            "speed,gain\n1.5,1200\n-2,4\n",
		"Windows":          "\ufeffspeed,gain\r\n1.5,1200.0\r\n-2,4",
		"old Mac":          "speed,gain\r1.5,1200\r-2,4\r",
		"UTF-16":           utf16,
		"decimal commas":   "sep=;\nSpeed;GAIN\n1,5;1.200\n-2;4\n",
		"thousands":        "speed,gain\n1.5,\"1,200\"\n−2,４\n",
		"title and units":  "Flight 7,\n,\n# by hand\nSpeed (m/s),gain\nm/s,-\n1.5,1200\n\n  \n-2,4\n,\n",
		"details above":    "Exported,2024\nspeed_mps,gain\n1.5,1.2e3\n-2,4\n",
		"text and a total": "site, speed, gain,\n\"a, b\", \"1.5\", 1200,\nc, -2, 4,\nTotal,-0.5,1204,\n",
		"ledger":           "speed,gain\n1.5,1200\n(2),4\n",
		"trailing minus":   "speed,gain\n1.5,1200\n2.0-,4\n",
		"NumPy's header":   "# speed,gain\n1.5,1200\n-2,4\n",
	} {
		for _, names := range [][]string{nil, {"speed", "gain"}} {
			if got, err := read(text, names...); err != nil || got != "[[1.5 1200] [-2 4]]" {
				t.Errorf("%s, columns %v: got %s, %v", name, names, got, err)
			}
		}
	}
}

func TestASingleColumnNeedsNoHeaderAndMayHaveDecimalCommas(t *testing.T) {
	for _, text := range []string{"1.5\n2\n3.25\n", "x\n1,5\n2\n3,25\n", "A title\n\nx\n1.5\n2\n3.25\n"} {
		if got, err := read(text); err != nil || got != "[[1.5] [2] [3.25]]" {
			t.Errorf("%q: got %s, %v", text, got, err)
		}
	}
}

func TestARowOfUnitsIsNotTheHeader(t *testing.T) {
	for _, units := range []string{"m/s,lux", "-,-"} {
		got, err := Read(strings.NewReader("Flight 7\nspeed,light\n" + units + "\n1,2\n3,4\n"))
		if err != nil || fmt.Sprint(got) != "{[speed light] [[1 2] [3 4]]}" {
			t.Errorf("%s: got %v, %v", units, got, err)
		}
	}
}

func TestASpoiltFirstCellIsNoLabel(t *testing.T) {
	for _, first := range []string{"#DIV/0!", "about 0.8"} {
		if _, err := read("x\n" + first + "\n1\n2\n3\n"); err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%s: got %v", first, err)
		}
	}
}

func TestMissingValuesKeepTheirRows(t *testing.T) {
	got, err := read("a,b\nNA,\n1\n#N/A,2\n", "a", "b")
	if err != nil || got != "[[NaN NaN] [1 NaN] [NaN 2]]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestFilesFromPandasKeepTheirRows(t *testing.T) {
	for text, want := range map[string]string{
		"x\n1\n\"\"\n\n  \n2\n": "[[1] [NaN] [2]]",
		",0,1\n0,5,6\n1,7,8\n":  "[[0 5 6] [1 7 8]]",
	} {
		if got, err := read(text); err != nil || got != want {
			t.Errorf("%q: got %s, %v", text, got, err)
		}
	}
}

func TestAColumnThatBeginsEmptyIsRead(t *testing.T) {
	got, err := read("late,x,remark\n" + strings.Repeat(",1,\n", 2*headLines) + "5,2,landed\n")
	if err != nil || !strings.HasSuffix(got, "[1 NaN NaN] [2 5 NaN]]") {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                               "empty",
		"speed_goal,b\n1,2\n":            "no column named speed",
		"speed_mps,speed_kt,b\n1,2,3\n":  `both "speed_mps" and "speed_kt"`,
		"speed,b\n1,2\nfast,3\n":         `line 3: column "speed": "fast" is not a number`,
		"speed,b\n1,2\n#DIV/0!,3\n":      "line 3",
		"speed,b\n1 m/s,2 m\n1,2\n":      "line 2",
		"speed;b\n1,234;2\n":             "decimal comma or a thousands comma",
		"speed,b\n1,5,2,5\n":             "4 fields where the table has 2",
		"speed,b\n1,\"2\n3,4\n":          "not closed",
		strings.Repeat(",a", MaxColumns): "columns",
	} {
		if _, err := read(text, "speed", "b"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), len(p))), nil
}

func TestAnEndlessRowIsRefused(t *testing.T) {
	for start, rest := range map[string]endless{"a\n": "1", "a\n1\n\"": "1\n"} {
		_, err := Read(io.MultiReader(strings.NewReader(start), rest), "a")
		if err == nil || !strings.Contains(err.Error(), "longer than") {
			t.Errorf("%q: got %v", start, err)
		}
	}
}

func TestWrittenNumbersAreReadBackExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOfN(rapid.SliceOfN(rapid.Float64(), 2, 2), 1, 20).Draw(t, "rows")
		var file bytes.Buffer
		w := NewWriter(&file, "a", "b")
		for _, row := range rows {
			w.Numbers(row...)
		}
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		if got, err := read(file.String()); err != nil || got != fmt.Sprint(rows) {
			t.Fatalf("got %s, %v", got, err)
		}
	})
}

func TestTextIsNeverAFormula(t *testing.T) {
	var file bytes.Buffer
	w := NewWriter(&file, "file", "x")
	w.Row("=1+1", -2.5)
	w.Row("a,b.jpg", -3)
	if err := w.Flush(); err != nil || file.String() != "file,x\n'=1+1,-2.5\n\"a,b.jpg\",-3\n" {
		t.Errorf("got %q, %v", file.String(), err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("title\na;b\n1,5;\"2\"\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, names := range [][]string{nil, {"a"}} {
			table, _ := Read(strings.NewReader(text), names...)
			for _, row := range table.Rows {
				if len(row) != len(table.Columns) {
					t.Fatalf("a row of %d under %d columns", len(row), len(table.Columns))
				}
			}
		}
	})
}
