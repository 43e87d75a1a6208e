package ros

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"harrier/msgs"
	"harrier/ros/param"
)

// Declare makes the tagged fields of *params parameters of the node (package
// param describes the tags), and sets them from their defaults and the node's
// Options. A constructor may declare several structs.
//
// When a parameter is later set, the field changes between callbacks and
// onChange, if not nil, runs. If it returns an error the change is refused and
// the fields get their old values back. Declare itself does not run onChange.
func (n *Node) Declare[P any](params *P, onChange func() error) error {
	return n.parameters.set.Declare(params, onChange)
}

// Defaults returns P with each parameter at its default.
func Defaults[P any]() P { return param.Defaults[P]() }

// parameters connects a node's parameters to the graph.
type parameters struct {
	node    *Node
	set     *param.Set
	events  *Publisher[msgs.ParameterEvent]
	clients map[string]*setClient
}

type setClient = Client[msgs.SetParametersAtomicallyRequest, msgs.SetParametersAtomicallyResponse]

func (p *parameters) open(n *Node, o Options) (err error) {
	p.node, p.clients = n, map[string]*setClient{}
	p.set, err = param.NewSet(n.FullName(), o.ParamFiles, o.Params)
	return err
}

// serve runs once the node has declared everything.
func (p *parameters) serve(known []param.Spec) error {
	warnings, err := p.set.CheckNames(known)
	if err != nil {
		return err
	}
	n := p.node
	for _, text := range warnings {
		n.log.Warn(text)
	}
	n.Serve("~/list_parameters", p.list)
	n.Serve("~/get_parameters", p.get)
	n.Serve("~/get_parameter_types", p.types)
	n.Serve("~/describe_parameters", p.describe)
	n.Serve("~/set_parameters", p.setEach)
	n.Serve("~/set_parameters_atomically", p.setAll)
	p.events = n.NewPublisher[msgs.ParameterEvent]("/parameter_events", Reliable.Keep(100))
	p.announce(&msgs.ParameterEvent{NewParameters: p.current(param.Names(p.set.Specs()))})
	return nil
}

func (p *parameters) announce(e *msgs.ParameterEvent) {
	e.Stamp, e.Node = msgs.NewTime(p.node.Now()), p.node.FullName()
	p.events.Publish(e)
}

const setTimeout = 5 * time.Second

// SetParametersOf sets parameters of another node, all or none. A relative
// name is in this node's namespace. Later done runs as a callback.
func (n *Node) SetParametersOf(node string, values map[string]any, done func(error)) {
	var request msgs.SetParametersAtomicallyRequest
	for _, name := range slices.Sorted(maps.Keys(values)) {
		request.Parameters = append(request.Parameters, msgs.Parameter{Name: name, Value: param.Encode(values[name])})
	}
	client := n.parameters.clients[node]
	if client == nil {
		client = n.NewClient[msgs.SetParametersAtomicallyRequest, msgs.SetParametersAtomicallyResponse](node + "/set_parameters_atomically")
		n.parameters.clients[node] = client
	}
	client.Call(&request, setTimeout, func(r *msgs.SetParametersAtomicallyResponse, err error) {
		if err == nil && !r.Result.Successful {
			err = fmt.Errorf("%s %w: %s", node, ErrRefused, r.Result.Reason)
		}
		done(err)
	})
}

// ErrRefused is in the error of a change that reached a node and was not accepted.
var ErrRefused = errors.New("refused the change")
