// Package nodes lists Harrier's nodes by name. Each is a package below this one.
package nodes

import (
	"fmt"
	"strings"

	"harrier/nodes/anytime"
	"harrier/nodes/guide"
	"harrier/nodes/planner"
	"harrier/nodes/quality"
	"harrier/nodes/value"
	"harrier/nodes/vehicle"
	"harrier/ros"
	"harrier/ros/param"
)

// Node is a kind of node that can be started.
type Node struct {
	Name string
	// Doc says in a sentence what it does.
	Doc string
	New func(*ros.Node) error
	// Params holds a value of each struct that it may declare.
	Params []any
}

// All lists the nodes in the order in which data flows. A program may append
// its own from init.
var All = []Node{
	{Name: "quality", Doc: "Judges each picture, and fits the haze, light and optics.", New: quality.New, Params: []any{quality.Params{}}},

	{Name: "value", Doc: "Scores each picture, and forecasts the rewards to come and their context.", New: value.New, Params: []any{value.Params{}}},

	{Name: "planner", Doc: "Chooses the speed and altitude goals by fuzzy rules.", New: planner.New, Params: planner.AllParams},

	{Name: "anytime", Doc: "Watches for changes of context, and learns better rules for the planner.", New: anytime.New, Params: []any{anytime.Params{}}},

	{Name: "guide", Doc: "Flies the survey's lines, and maps the ground that has a usable picture.", New: guide.New, Params: []any{guide.Params{}}},

	{Name: "vehicle", Doc: "Passes goals or setpoints through the guard to an autonomy stack.", New: vehicle.New, Params: []any{vehicle.Params{}}},
}

// Find returns the node of that name.
func Find(name string) (Node, error) {
	var names []string
	for _, n := range All {
		if n.Name == name {
			return n, nil
		}
		names = append(names, n.Name)
	}
	return Node{}, fmt.Errorf("unknown node %q: the nodes are %s", name, strings.Join(names, ", "))
}

// Parameters lists every node's parameters, for ros.Options.Known.
func Parameters() []param.Spec {
	structs := []any{ros.Common{}}
	for _, n := range All {
		structs = append(structs, n.Params...)
	}
	return param.Describe(structs...)
}
