package td

import (
	"fmt"

	"harrier/algo/experts"
)

// MaxExperts is the most experts that a model can have.
const MaxExperts = 16

// Settings shape a model. The tags declare ROS parameters.
type Settings struct {
	Gamma   float64 `json:"gamma" param:"gamma" default:"0.7" range:"0,0.999" doc:"Discount on each later reward."`
	Experts int     `json:"max_experts" param:"experts" default:"4" range:"1,16" doc:"Most experts. One is added for each new context; 1 turns contexts off."`
	Memory  int     `json:"memory" param:"memory" default:"600" range:"60,20000" doc:"Steps kept to learn from in flight, shared among the contexts."`
	Expert  string  `json:"expert" param:"expert" default:"network" readonly:"true" doc:"Expert plugin."`
	Hidden  int     `json:"hidden_units" param:"hidden_units" default:"4" range:"1,64" readonly:"true" doc:"Hidden units in each expert."`
}

// Defaults returns the settings that the tags declare.
func Defaults() Settings {
	return Settings{Gamma: 0.7, Experts: 4, Memory: 600, Expert: "network", Hidden: 4}
}

// Validate names the first setting that is not allowed.
func (s Settings) Validate() error {
	_, err := s.form(1)
	return err
}

// form checks the settings, and returns the form of their experts.
func (s Settings) form(inputs int) (experts.Expert, error) {
	switch {
	case !(s.Gamma >= 0 && s.Gamma <= 0.999):
		return nil, fmt.Errorf("gamma is %v: it must be from 0 to 0.999", s.Gamma)
	case s.Experts < 1 || s.Experts > MaxExperts:
		return nil, fmt.Errorf("the number of experts is %d: it must be from 1 to %d", s.Experts, MaxExperts)
	case s.Memory < 60 || s.Memory > 20000:
		return nil, fmt.Errorf("the memory is %d steps: it must be from 60 to 20000", s.Memory)
	case s.Hidden < 1 || s.Hidden > 64:
		return nil, fmt.Errorf("the number of hidden units is %d: it must be from 1 to 64", s.Hidden)
	}
	build, err := experts.Plugins.Get(s.Expert)
	if err != nil {
		return nil, err
	}
	return build(inputs, s.Hidden), nil
}
