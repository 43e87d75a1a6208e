package conformance

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"harrier/msgs"
	"harrier/ros"
	"harrier/ros/param"
)

// call makes one call from n and waits for the reply.
func call[Req, Resp any, PReq msgs.Pointer[Req], PResp msgs.Pointer[Resp]](r *trial, n *ros.Node, service string, request *Req, response *Resp) {
	r.Helper()
	var failure error
	ended := false
	n.Do(func() {
		n.NewClient[Req, Resp, PReq, PResp](service).Call(request, patience, func(reply *Resp, err error) {
			if ended, failure = true, err; err == nil {
				*response = *reply
			}
		})
	})
	r.await(n, "a reply from "+service, func() bool { return ended })
	r.must(failure)
}

func serveEcho(n *ros.Node) {
	n.Serve("echo", func(req *msgs.CommandLongRequest, resp *msgs.CommandLongResponse) {
		resp.Success, resp.Result = req.Param7 == 7.5, uint8(req.Command)
	})
}

func concurrentClients(r *trial) {
	r.start("server", ros.Options{}, serveEcho)
	const calls = 4
	var nodes [2]*ros.Node
	var answered [2]int
	for i := range nodes {
		nodes[i] = r.start(fmt.Sprint("client", i), ros.Options{}, func(n *ros.Node) {
			client := n.NewClient[msgs.CommandLongRequest, msgs.CommandLongResponse]("echo")
			for j := range calls {
				client.Call(&msgs.CommandLongRequest{Command: uint16(10*i + j), Param7: 7.5}, patience, func(resp *msgs.CommandLongResponse, err error) {
					r.equal("reply", fmt.Sprint(resp, err), fmt.Sprint(&msgs.CommandLongResponse{Success: true, Result: uint8(10*i + j)}, nil))
					answered[i]++
				})
			}
		})
	}
	for i, n := range nodes {
		r.await(n, "replies", func() bool { return answered[i] == calls })
	}
}

func lateServer(r *trial) {
	var ends []error
	n := r.start("client", ros.Options{}, func(n *ros.Node) {
		client := n.NewClient[msgs.CommandLongRequest, msgs.CommandLongResponse]("echo")
		for _, timeout := range []time.Duration{patience, 5 * step} {
			client.Call(new(msgs.CommandLongRequest), timeout, func(_ *msgs.CommandLongResponse, err error) { ends = append(ends, err) })
		}
	})
	r.await(n, "a timeout", func() bool { return len(ends) == 1 })
	r.start("server", ros.Options{}, serveEcho)
	r.await(n, "a reply", func() bool { return len(ends) == 2 })
	if !errors.Is(ends[0], ros.ErrUnavailable) || ends[1] != nil {
		r.Errorf("the calls ended with %v", ends)
	}
}

type tuning struct {
	Limits struct {
		SpeedMps float64 `param:"speed_mps" default:"8" range:"1,15" unit:"m/s" doc:"Speed."`
		Retries  int     `param:"retries" default:"2" range:"0,5"`
	} `param:"limits"`
	Frame string    `param:"frame" default:"enu" choices:"enu,ned" readonly:"true"`
	Gains []float64 `param:"gains" default:"1,0.5"`
}

// startTuned starts the node "tuned", which refuses to make 3 retries, and a
// tool with which to call it.
func (r *trial) startTuned() (tool *ros.Node) {
	r.start("tuned", ros.Options{Params: map[string]any{"limits.retries": 1}}, func(n *ros.Node) {
		p := new(tuning)
		r.must(n.Declare(p, func() error {
			if p.Limits.Retries == 3 {
				return errors.New("not three")
			}
			return nil
		}))
	})
	return r.start("tool", ros.Options{}, func(*ros.Node) {})
}

func (r *trial) values(tool *ros.Node, names ...string) (values []any) {
	var got msgs.GetParametersResponse
	call(r, tool, "tuned/get_parameters", &msgs.GetParametersRequest{Names: names}, &got)
	for _, v := range got.Values {
		values = append(values, param.Decode(v))
	}
	return values
}

func readParameters(r *trial) {
	tool := r.startTuned()
	for _, c := range []struct {
		request msgs.ListParametersRequest
		want    string
	}{
		{msgs.ListParametersRequest{}, "{Names:[use_sim_time limits.speed_mps limits.retries frame gains] Prefixes:[limits]}"},
		{msgs.ListParametersRequest{Depth: 1}, "{Names:[use_sim_time frame gains] Prefixes:[]}"},
		{msgs.ListParametersRequest{Prefixes: []string{"limits"}, Depth: 1}, "{Names:[limits.speed_mps limits.retries] Prefixes:[limits]}"},
	} {
		var listed msgs.ListParametersResponse
		call(r, tool, "tuned/list_parameters", &c.request, &listed)
		r.equal("list", listed.Result, c.want)
	}
	names := []string{"limits.speed_mps", "limits.retries", "frame", "gains", "absent"}
	r.equal("values", r.values(tool, names...), "[8 1 enu [1 0.5] <nil>]")

	var types msgs.GetParameterTypesResponse
	call(r, tool, "tuned/get_parameter_types", &msgs.GetParameterTypesRequest{Names: names}, &types)
	r.equal("types", types.Types, []uint8{msgs.ParameterDouble, msgs.ParameterInteger, msgs.ParameterString, msgs.ParameterDoubleArray, msgs.ParameterNotSet})

	var described msgs.DescribeParametersResponse
	call(r, tool, "tuned/describe_parameters", &msgs.DescribeParametersRequest{Names: names[:3]}, &described)
	r.equal("descriptors", described.Descriptors, []msgs.ParameterDescriptor{
		{Name: names[0], Type: msgs.ParameterDouble, Description: "Speed. (m/s)", FloatingPointRange: []msgs.FloatingPointRange{{FromValue: 1, ToValue: 15}}},
		{Name: names[1], Type: msgs.ParameterInteger, IntegerRange: []msgs.IntegerRange{{ToValue: 5, Step: 1}}},
		{Name: names[2], Type: msgs.ParameterString, AdditionalConstraints: "one of enu, ned", ReadOnly: true},
	})
}

func changeParameters(r *trial) {
	tool := r.startTuned()
	var request msgs.SetParametersRequest
	reasons := []string{"", "from 1 to 15", "not three", "read-only", "did you mean gains"}
	for i, name := range []string{"limits.speed_mps", "limits.speed_mps", "limits.retries", "frame", "gainz"} {
		request.Parameters = append(request.Parameters, msgs.Parameter{Name: name, Value: param.Encode([]any{12, 16.0, 3, "ned", 1}[i])})
	}
	var response msgs.SetParametersResponse
	call(r, tool, "tuned/set_parameters", &request, &response)
	if !slices.EqualFunc(response.Results, reasons, func(got msgs.SetParametersResult, reason string) bool {
		return got.Successful == (reason == "") && strings.Contains(got.Reason, reason)
	}) {
		r.Errorf("results %+v, want the reasons %q", response.Results, reasons)
	}

	var refusal error
	tool.Do(func() {
		tool.SetParametersOf("tuned", map[string]any{"limits.speed_mps": 5, "limits.retries": 3}, func(err error) { refusal = err })
	})
	r.await(tool, "a refusal", func() bool { return errors.Is(refusal, ros.ErrRefused) })
	r.equal("values", r.values(tool, "limits.speed_mps", "limits.retries", "frame"), "[12 1 enu]")

	announced, gain := false, 0.0
	tool.Do(func() {
		tool.Subscribe("/parameter_events", ros.Reliable, func(e *msgs.ParameterEvent) {
			announced = announced || e.Node == r.namespace+"/tuned" && len(e.ChangedParameters) == 1 && e.ChangedParameters[0].Name == "gains"
		})
		tool.Every(5*step, func() {
			gain++
			tool.SetParametersOf("tuned", map[string]any{"gains": []float64{gain}}, func(error) {})
		})
	})
	r.await(tool, "an event", func() bool { return announced })
}
