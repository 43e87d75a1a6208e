package ros

import (
	"fmt"
	"slices"
	"strings"

	"harrier/msgs"
	"harrier/ros/param"
)

// maxNames is how many names or changes a request may hold.
const maxNames = 1024

// bounded gives nothing in place of a longer list, so that the response is
// empty, as it is from rclcpp after an error.
func bounded[T any](list []T) []T {
	if len(list) > maxNames {
		return nil
	}
	return list
}

// list follows rclcpp: depth counts the dotted parts below a prefix, and 0 is any.
func (p *parameters) list(req *msgs.ListParametersRequest, resp *msgs.ListParametersResponse) {
	shallow := func(rest string) bool { return req.Depth == 0 || uint64(strings.Count(rest, ".")) < req.Depth }
	result := &resp.Result
	for _, name := range param.Names(p.set.Specs()) {
		wanted := slices.ContainsFunc(bounded(req.Prefixes), func(prefix string) bool {
			rest, below := strings.CutPrefix(name, prefix+".")
			return name == prefix || below && shallow(rest)
		})
		if !wanted && (len(req.Prefixes) > 0 || !shallow(name)) {
			continue
		}
		result.Names = append(result.Names, name)
		if dot := strings.LastIndex(name, "."); dot >= 0 && !slices.Contains(result.Prefixes, name[:dot]) {
			result.Prefixes = append(result.Prefixes, name[:dot])
		}
	}
}

// current gives a name that is not a parameter the type "not set".
func (p *parameters) current(names []string) []msgs.Parameter {
	values := make([]msgs.Parameter, len(names))
	for i, name := range names {
		values[i] = msgs.Parameter{Name: name, Value: param.Encode(p.set.Value(name))}
	}
	return values
}

func (p *parameters) get(req *msgs.GetParametersRequest, resp *msgs.GetParametersResponse) {
	for _, c := range p.current(bounded(req.Names)) {
		resp.Values = append(resp.Values, c.Value)
	}
}

func (p *parameters) types(req *msgs.GetParameterTypesRequest, resp *msgs.GetParameterTypesResponse) {
	for _, c := range p.current(bounded(req.Names)) {
		resp.Types = append(resp.Types, c.Value.Type)
	}
}

func (p *parameters) describe(req *msgs.DescribeParametersRequest, resp *msgs.DescribeParametersResponse) {
	for _, name := range bounded(req.Names) {
		descriptor := msgs.ParameterDescriptor{Name: name}
		if spec, ok := param.Find(p.set.Specs(), name); ok {
			descriptor = spec.Descriptor()
		}
		resp.Descriptors = append(resp.Descriptors, descriptor)
	}
}

func (p *parameters) setEach(req *msgs.SetParametersRequest, resp *msgs.SetParametersResponse) {
	for i := range bounded(req.Parameters) {
		resp.Results = append(resp.Results, p.change(req.Parameters[i:i+1]))
	}
}

func (p *parameters) setAll(req *msgs.SetParametersAtomicallyRequest, resp *msgs.SetParametersAtomicallyResponse) {
	resp.Result = p.change(req.Parameters)
}

func (p *parameters) change(changes []msgs.Parameter) msgs.SetParametersResult {
	if len(changes) > maxNames {
		return msgs.SetParametersResult{Reason: fmt.Sprintf("a request may hold at most %d changes", maxNames)}
	}
	changed, err := p.set.Change(changes)
	if err != nil {
		return msgs.SetParametersResult{Reason: err.Error()}
	}
	if len(changed) > 0 {
		p.announce(&msgs.ParameterEvent{ChangedParameters: p.current(changed)})
	}
	return msgs.SetParametersResult{Successful: true}
}
