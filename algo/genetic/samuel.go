package genetic

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"harrier/algo/fuzzy"
)

// samuel is a genetic algorithm after SAMUEL (Grefenstette, Ramsey and Schultz,
// "Learning sequential decision rules using simulation models and competition",
// 1990). Each rule earns a strength from the payoffs of the episodes that it
// fired in, and the strengths steer crossover and mutation.
//
// It departs from SAMUEL in that rules are fuzzy, and a generation is a race:
// all play the same episodes, and the worse half drops out after each round.
type samuel struct {
	Start
	members []*member // those still racing come first
	ranked  []*fuzzy.Base
	bred    int // generations
	round   int
	played  int // episodes that all who race have played in this round
	next    int // who plays the present episode next
	seed    uint64
}

// rounds is how many episodes each round of the first races has.
var rounds = [...]int{2, 2, 4}

// episodes is the length of the present round. Later races are up to four times
// as long, since the gains that are left are small, or show in rare episodes.
func (s *samuel) episodes() int { return rounds[s.round] * min(1+s.bred/24, 4) }

type member struct {
	engine *fuzzy.Engine
	credit []credit // for each rule
	last   float64  // payoff of the present episode
	total  float64  // of this generation
}

func newSamuel(start Start) (Optimiser, error) {
	engines, err := start.bindAll()
	if err != nil {
		return nil, err
	}
	s := &samuel{Start: start, ranked: start.Population}
	for _, engine := range engines {
		s.members = append(s.members, &member{engine: engine, credit: make([]credit, len(engine.Base().Rules))})
	}
	return s, nil
}

func (s *samuel) Ranked() []*fuzzy.Base { return s.ranked }

func (s *samuel) Close() {}

func (s *samuel) Step(payoff Payoff) bool {
	racing := s.members[:max(len(s.members)>>s.round, 1)]
	if s.next == 0 {
		s.seed = s.Random.Uint64()
	}
	m := racing[s.next]
	clear(m.engine.Activity())
	m.last = payoff(m.engine, s.seed)
	m.total += m.last
	if s.next = (s.next + 1) % len(racing); s.next > 0 {
		return false
	}
	assignCredit(racing)
	if s.played = (s.played + 1) % s.episodes(); s.played > 0 {
		return false
	}
	// The sort is stable, so a child must beat its elders to pass them.
	slices.SortStableFunc(racing, func(a, b *member) int { return cmp.Compare(b.total, a.total) })
	if s.round = (s.round + 1) % len(rounds); s.round > 0 {
		return false
	}
	s.breed()
	s.bred++
	return true
}

// breed keeps the best quarter, and replaces the rest with their children:
// their blend, some whose terms are shaken, and some whose rules are changed.
func (s *samuel) breed() {
	s.ranked = make([]*fuzzy.Base, len(s.members))
	for i, m := range s.members {
		s.ranked[i], m.total = m.engine.Base(), 0
	}
	parents := s.members[:max(len(s.members)/4, 1)]
	pick := func() *member { return parents[min(s.Random.IntN(len(parents)), s.Random.IntN(len(parents)))] }
	for i := len(parents); i < len(s.members); i++ {
		c := pick().child(s.Random, s.MaxRules)
		switch {
		case i == len(parents):
			c.blend(parents)
		case s.Random.IntN(2) == 0:
			c.shake()
		default:
			if s.Random.Float64() < crossoverRate {
				c.cross(pick())
			}
			c.reinforce()
			c.mutate()
		}
		// A child that is not a valid base leaves the elder in its place.
		if engine, err := c.base.Bind(s.Inputs, s.Outputs); err == nil {
			s.members[i] = &member{engine: engine, credit: c.credit}
		}
	}
}

const crossoverRate = 0.4

func (m *member) child(random *rand.Rand, maxRules int) *child {
	return &child{base: m.engine.Base().Clone(), credit: slices.Clone(m.credit), random: random, maxRules: maxRules}
}
