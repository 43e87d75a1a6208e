package cases

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

const rules = "VERSION 1\nINPUT a RANGE 0 1\nTERM low ramp 1 0\nOUTPUT x RANGE 0 1\nTERM up constant 1\nIF a IS low THEN x IS up\n"

var today = time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC)

func at(context, score float64, daysAgo int) Case {
	return Case{Key: "camera", Context: []float64{context}, Rules: rules, Score: score, Time: today.AddDate(0, 0, -daysAgo)}
}

func holding(t *testing.T, all ...Case) *Base {
	t.Helper()
	b := new(Base)
	if _, err := b.Merge(all...); err != nil {
		t.Fatal(err)
	}
	return b
}

func wantScores(t *testing.T, got []Case, want ...float64) {
	t.Helper()
	var scores []float64
	for _, c := range got {
		scores = append(scores, c.Score)
	}
	if !slices.Equal(scores, want) {
		t.Errorf("cases %v, want %v", scores, want)
	}
}

func TestNearDuplicatesMergeIntoTheNewest(t *testing.T) {
	wantScores(t, holding(t, at(0, 1, 5), at(0.3, 2, 1), at(0.1, 3, 9), at(2, 4, 0)).All(), 2, 4)
}

func TestACaseJustLearnedWinsThoughTheClockWasSetBack(t *testing.T) {
	b := holding(t, at(0, 1, 0))
	if err := b.Add(at(0, 2, 400)); err != nil {
		t.Fatal(err)
	}
	if taken, _ := b.Merge(at(0, 1, 0)); taken != 0 {
		t.Error("the case that it replaced came back")
	}
	wantScores(t, b.All(), 2)
}

func TestNearestFavoursRecentCasesAndKeepsToTheKey(t *testing.T) {
	other, longer := at(0, 8, 0), at(0, 9, 0)
	other.Key, longer.Context = "another camera", []float64{0, 0}
	b := holding(t, at(-1, 1, 300), at(1.2, 2, 0), at(5, 3, 0), other, longer)
	wantScores(t, b.Nearest("camera", []float64{0}, today), 2, 1, 3)
}

func TestOneAircraftCannotCrowdOutAnother(t *testing.T) {
	b := holding(t, at(0, -1, 999))
	for i := range 3 * MaxCases {
		c := at(float64(i), float64(i), -i)
		c.Origin = "busy"
		if _, err := b.Merge(c); err != nil {
			t.Fatal(err)
		}
	}
	if all := b.All(); len(all) != MaxCases {
		t.Errorf("%d cases", len(all))
	} else {
		wantScores(t, []Case{all[0], all[1], all[MaxCases-1]}, -1, 2*MaxCases+1, 3*MaxCases-1)
	}
}

func TestUnsoundCasesAreRefusedAndTheRestTaken(t *testing.T) {
	for want, spoil := range map[string]func(*Case){
		"key or origin": func(c *Case) { c.Origin = strings.Repeat("x", 1000) },
		"has 0 numbers": func(c *Case) { c.Context = nil },
		"within":        func(c *Case) { c.Context[0] = math.NaN() },
		"year":          func(c *Case) { c.Time = today.AddDate(9000, 0, 0) },
		"longer than":   func(c *Case) { c.Rules += strings.Repeat(" ", MaxRulesBytes) },
		"line 7":        func(c *Case) { c.Rules += "FLY INTO THE GROUND" },
	} {
		bad := at(3, 2, 0)
		spoil(&bad)
		b := new(Base)
		if taken, err := b.Merge(bad, at(0, 1, 0)); taken != 1 || !strings.Contains(fmt.Sprint(err), want) || b.Add(bad) == nil {
			t.Errorf("%s: took %d, %v", want, taken, err)
		}
	}
	if _, err := new(Base).Merge(make([]Case, MaxCases+1)...); !strings.Contains(fmt.Sprint(err), "the limit is 256") {
		t.Errorf("too many: %v", err)
	}
}

func TestMergingLeavesNoDuplicatesAndASecondMergeTakesNothing(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var all []Case
		for i, context := range rapid.SliceOfN(rapid.Float64Range(0, 4), 0, 20).Draw(r, "contexts") {
			all = append(all, at(context, float64(i), rapid.IntRange(0, 9).Draw(r, "age")))
		}
		b := holding(t, all...)
		held := b.All()
		for i, c := range held {
			if slices.ContainsFunc(held[:i], c.duplicates) {
				r.Fatalf("%v has a duplicate", c.Context)
			}
		}
		if taken, _ := b.Merge(held...); taken != 0 {
			r.Fatalf("took %d of its own cases", taken)
		}
	})
}
