package fuzzy

import (
	"math"
	"slices"
)

// ruleDistance is what adding, dropping or rewording one rule counts for: as
// much as moving a point by a fifth of its range.
const ruleDistance = 0.04

// Distance is how far b has come from a root that it descends from: the sum of
// the squared moves of the terms' points, as shares of their variables' ranges,
// and a part for each rule that differs.
func (b *Base) Distance(root *Base) float64 {
	distance := termDistance(b.Inputs, root.Inputs) + termDistance(b.Outputs, root.Outputs)
	kept := 0
	for _, r := range root.Rules {
		if i := slices.IndexFunc(b.Rules, func(s Rule) bool { return slices.Equal(r.If, s.If) && slices.Equal(r.Then, s.Then) }); i >= 0 {
			kept++
			distance += ruleDistance * math.Abs(r.Weight-b.Rules[i].Weight)
		}
	}
	return distance + ruleDistance*float64(max(len(b.Rules), len(root.Rules))-kept)
}

func termDistance(variables, originals []Variable) (distance float64) {
	for i := range variables {
		v := &variables[i]
		for j := range v.Terms {
			t, original := &v.Terms[j], &originals[i].Terms[j]
			for k, x := range t.Points[:t.Shape.Points()] {
				move := (x - original.Points[k]) / (v.Max - v.Min)
				if t.Shape.IsWidth(k) {
					move = math.Log(math.Abs(x/original.Points[k])) / 3
				}
				distance += move * move
			}
		}
	}
	return distance
}
