package planner

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"harrier/algo/flight"
	"harrier/algo/fuzzy"
	"harrier/algo/pilot"
	"harrier/msgs"
	"harrier/ros"
)

func init() {
	Methods.Register("rules", newRules)
	AllParams = append(AllParams, rulesParams{})
}

type rulesParams struct {
	File string `param:"rules_file" default:"" doc:"The operator's rule file; with none, the built-in rules. Setting it reads the file again."`
	Text string `param:"rules_text" default:"" doc:"Rules learned from the operator's, which run in their place. The anytime node sets it."`
}

// rules is Harrier's own method.
type rules struct {
	shared *Params
	params rulesParams
	pilot  pilot.Pilot
	// applied is what params were when the rules were last loaded.
	applied  rulesParams
	operator *fuzzy.Base

	operatorOut, runningOut *ros.Publisher[msgs.String]
}

func newRules(n *ros.Node, shared *Params) (Method, error) {
	r := &rules{shared: shared}
	if err := n.Declare(&r.params, r.load); err != nil {
		return nil, err
	}
	r.operatorOut = n.NewPublisher[msgs.String]("rules/operator", ros.Latched)
	r.runningOut = n.NewPublisher[msgs.String]("rules/running", ros.Latched)
	return r, r.load()
}

// load changes nothing unless all is well.
func (r *rules) load() error {
	operator, learned := r.operator, r.params.Text
	reread := operator == nil || learned == r.applied.Text || r.params.File != r.applied.File
	if reread {
		var err error
		if operator, err = ReadRules(r.params.File); err != nil {
			return err
		}
	}
	running := operator
	if learned != "" {
		base, err := fuzzy.Parse(learned)
		switch {
		case err != nil:
			return fmt.Errorf("rules_text: %w", err)
		case learned == r.applied.Text && operator.String() != r.operator.String():
			learned = "" // What was learned from the old file gives way to the new one.
		case !base.Descends(operator):
			return errors.New("rules_text must keep the variables, terms and FIXED rules of the operator's rules: use rules_file to change those")
		default:
			running = base
		}
	}
	engine, err := running.Bind(pilot.Inputs, pilot.Outputs)
	if err != nil {
		return fmt.Errorf("rules_text: %w", err)
	}
	engine.Texts()
	r.params.Text = learned
	r.operator, r.pilot.Rules, r.applied = operator, engine, r.params
	if reread {
		r.operatorOut.Publish(&msgs.String{Data: operator.String()})
	}
	r.runningOut.Publish(&msgs.String{Data: running.String()})
	return nil
}

// ReadRules reads a rule file, and checks that it names only the planner's
// inputs and outputs. With no path it returns the built-in rules.
func ReadRules(path string) (*fuzzy.Base, error) {
	if path == "" {
		return pilot.DefaultRules(), nil
	}
	// A pipe or a device could keep the planner waiting, in flight.
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("rules_file: %w", err)
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("rules_file: %s is not an ordinary file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("rules_file: %w", err)
	}
	defer file.Close()
	decoded := transform.NewReader(io.LimitReader(file, info.Size()), unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, fuzzy.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	base, err := fuzzy.Parse(string(text))
	if err == nil {
		_, err = base.Bind(pilot.Inputs, pilot.Outputs)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return base, nil
}

func (r *rules) Decide(o *pilot.Observation) flight.Setting {
	r.pilot.Config = r.shared.PilotConfig()
	return r.pilot.Decide(o)
}

func (r *rules) Engine() *fuzzy.Engine { return r.pilot.Rules.(*fuzzy.Engine) }
