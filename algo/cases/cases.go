// Package cases remembers which rules did well in which context, so that
// learning can start from them when a similar context comes again.
package cases

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"gonum.org/v1/gonum/floats"

	"harrier/algo/fuzzy"
)

// The limits on one case, and on a base.
const (
	MaxContext    = 32       // numbers
	MaxRulesBytes = 32 << 10 // of text
	MaxLabelBytes = 256      // of a key or an origin
	MaxCases      = 256
)

const (
	// DuplicateDistance is how near two contexts must be to count as one.
	DuplicateDistance = 0.5
	// An old case counts as up to agePenalty further away, and as half of
	// that at halfAge.
	agePenalty = 0.5
	halfAge    = 30 * 24 * time.Hour
)

// Case is the best rule base known for one context.
type Case struct {
	// Key names all that must be equal for the rules to apply, such as the camera.
	Key string `json:"key"`
	// Context is scaled so that a distance of 1 is about the least that calls
	// for other rules.
	Context []float64 `json:"context"`
	Rules   string    `json:"rules"`
	// Score is the rules' mean payoff in the model that they were learned in.
	Score float64   `json:"score"`
	Time  time.Time `json:"time"`
	// Origin names the aircraft that learned the case.
	Origin string `json:"origin"`
}

// Check reports why c cannot be stored.
func (c Case) Check() error {
	unusable := func(x float64) bool { return !(math.Abs(x) <= fuzzy.MaxNumber) }
	switch {
	case len(c.Key) > MaxLabelBytes || len(c.Origin) > MaxLabelBytes:
		return fmt.Errorf("its key or origin is longer than %d bytes", MaxLabelBytes)
	case len(c.Context) == 0 || len(c.Context) > MaxContext:
		return fmt.Errorf("its context has %d numbers, and must have 1 to %d", len(c.Context), MaxContext)
	case slices.ContainsFunc(c.Context, unusable) || unusable(c.Score):
		return fmt.Errorf("its context and score must be numbers within ±%g", fuzzy.MaxNumber)
	case c.Time.Year() < 0 || c.Time.Year() > 9000:
		return fmt.Errorf("its time is in the year %d", c.Time.Year())
	case len(c.Rules) > MaxRulesBytes:
		return fmt.Errorf("its rules are longer than %d KiB", MaxRulesBytes>>10)
	}
	if _, err := fuzzy.Parse(c.Rules); err != nil {
		return fmt.Errorf("its rules: %w", err)
	}
	return nil
}

func (c Case) applies(key string, context []float64) bool {
	return c.Key == key && len(c.Context) == len(context)
}

// duplicates keeps origins apart. Scores from two aircraft's models cannot be
// compared, so neither's case may displace the other's: the model decides.
func (c Case) duplicates(d Case) bool {
	return c.Origin == d.Origin && c.applies(d.Key, d.Context) && floats.Distance(c.Context, d.Context, 2) < DuplicateDistance
}

// Base holds up to MaxCases cases. Its zero value is empty, and it is safe for
// concurrent use. Callers must not change the contexts that it returns.
type Base struct {
	mu    sync.Mutex
	cases []Case // oldest first
}

// Add stores a case that has just been learned, in place of its near-duplicates.
// It is dated after them even if the clock has been set back since.
func (b *Base) Add(c Case) error {
	if err := c.Check(); err != nil {
		return fmt.Errorf("case refused: %w", err)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, old := range b.cases {
		if old.duplicates(c) && !c.Time.After(old.Time) {
			c.Time = old.Time.Add(time.Nanosecond)
		}
	}
	b.insert(c)
	return nil
}

// Merge takes in cases from a file or another aircraft. Of near-duplicates the
// newest stays. It returns how many were new, and why any were refused; the
// sound ones are taken all the same.
func (b *Base) Merge(others ...Case) (taken int, err error) {
	if len(others) > MaxCases {
		return 0, fmt.Errorf("%d cases refused: the limit is %d", len(others), MaxCases)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, c := range others {
		if slices.ContainsFunc(b.cases, func(old Case) bool { return old.duplicates(c) && !c.Time.After(old.Time) }) {
			continue
		}
		if refusal := c.Check(); refusal != nil {
			err = errors.Join(err, fmt.Errorf("case %d from %.40q refused: %w", i+1, c.Origin, refusal))
		} else if b.insert(c) {
			taken++
		}
	}
	return taken, err
}

// insert reports whether c stayed. A full base gives up the oldest case of the
// origin that has most, so that one aircraft cannot crowd out the rest.
func (b *Base) insert(c Case) bool {
	c.Context = slices.Clone(c.Context)
	b.cases = slices.DeleteFunc(b.cases, c.duplicates)
	at := len(b.cases)
	for at > 0 && b.cases[at-1].Time.After(c.Time) {
		at--
	}
	if b.cases = slices.Insert(b.cases, at, c); len(b.cases) <= MaxCases {
		return true
	}
	counts, most := map[string]int{}, 0
	for _, held := range b.cases {
		counts[held.Origin]++
		most = max(most, counts[held.Origin])
	}
	oldest := slices.IndexFunc(b.cases, func(held Case) bool { return counts[held.Origin] == most })
	b.cases = slices.Delete(b.cases, oldest, oldest+1)
	return oldest != at
}

// Nearest returns the cases of that key, nearest to the context first. Older
// cases count as somewhat further away.
func (b *Base) Nearest(key string, context []float64, now time.Time) []Case {
	found := slices.DeleteFunc(b.All(), func(c Case) bool { return !c.applies(key, context) })
	remoteness := func(c Case) float64 {
		age := now.Sub(c.Time).Abs().Hours()
		return floats.Distance(c.Context, context, 2) + agePenalty*age/(age+halfAge.Hours())
	}
	slices.SortStableFunc(found, func(c, d Case) int { return cmp.Compare(remoteness(c), remoteness(d)) })
	return found
}

// All returns the cases, oldest first.
func (b *Base) All() []Case {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.cases)
}
