package anytime

import (
	"time"

	"harrier/msgs"
	"harrier/ros"
)

// courier keeps the planner on the rules that the learner wants, through lost
// messages and restarts.
type courier struct {
	ros *ros.Node
	// operator and running are the rules that it has published.
	operator, running string
	sending           bool
	sentAt            time.Time
	problem           error
}

// retryPeriod is the wait after rules were refused or lost.
const retryPeriod = 5 * time.Second

func (p *courier) start(n *ros.Node) {
	p.ros = n
	n.Subscribe("rules/operator", ros.Latched, func(m *msgs.String) { p.operator = m.Data })
	n.Subscribe("rules/running", ros.Latched, func(m *msgs.String) { p.running = m.Data })
}

func (p *courier) heard() bool { return p.operator != "" && p.running != "" }

// want sends the rules unless they are running already.
func (p *courier) want(rules string) {
	if rules == p.running {
		p.problem = nil
		return
	}
	if p.sending || p.problem != nil && p.ros.Now().Sub(p.sentAt).Abs() < retryPeriod {
		return
	}
	p.sending, p.sentAt = true, p.ros.Now()
	p.ros.SetParametersOf("planner", map[string]any{"rules_text": rules}, func(err error) { p.sending, p.problem = false, err })
}
