// Command detail is harrier with one more reward, from a module of its own.
//
//	go run . survey --scenario paddock -p reward:=detail
package main

import (
	"harrier/algo/reward"
	"harrier/cmd/cli"
)

// detail prizes fine pictures, where the usual reward prizes covering ground.
type detail struct{}

func (detail) Source() reward.Source { return reward.FromQuality }

// Of is 1 for a perfect picture from the lowest altitude allowed.
func (detail) Of(p *reward.Picture) float64 {
	finest, taken := p.Camera.ResolutionM(p.Limits.MinAltitudeM), p.Camera.ResolutionM(p.State.HeightM)
	return p.Quality * finest / max(taken, finest)
}

func main() {
	reward.Plugins.Register("detail", func() reward.Reward { return detail{} })
	cli.Main()
}
