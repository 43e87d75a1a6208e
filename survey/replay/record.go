package replay

import (
	"encoding/base64"
	"os"
	"strings"

	"harrier/formats/bag"
	"harrier/msgs"
	"harrier/ros/lockstep"
	"harrier/ros/param"
)

// namesFile reports whether a parameter names a file that a node reads as it
// starts. A recording keeps the file's contents, and a replay never opens the
// path that a bag gives.
func namesFile(parameter string) bool {
	return parameter == "model" || strings.HasSuffix(parameter, "_file")
}

const (
	caseFileParameter = "learning.case_file"
	// Metadata of this name, and then a parameter's, holds that file.
	filePrefix = "harrier/v1/file/"
	// lockstepMark is the metadata of a flight whose nodes all started with the
	// first message, and saw exactly the messages recorded.
	lockstepMark = "harrier/v1/lockstep"
)

// Recorder writes every topic of a simulated flight to a bag.
type Recorder struct{ bag *bag.Writer }

// NewRecorder starts a bag, as bag.Create does.
func NewRecorder(path string) (*Recorder, error) {
	w, err := bag.Create(path)
	if err != nil {
		return nil, err
	}
	w.Metadata(lockstepMark, nil)
	return &Recorder{w}, nil
}

// See is the tap to attach to a graph, before its first node starts.
func (r *Recorder) See(m *lockstep.Message) {
	r.bag.Write(bag.Message{Topic: m.Topic, Time: m.Time, Data: m.Data}, bag.Offer{Type: m.Type, Reliable: m.QoS.Reliable, Latched: m.QoS.Latched})
	var event *msgs.ParameterEvent
	if m.Type != event.MessageType() {
		return
	}
	if event = new(msgs.ParameterEvent); event.DecodeCDR(m.Data) != nil {
		return
	}
	for _, p := range event.NewParameters {
		if path, ok := param.Decode(p.Value).(string); ok && namesFile(p.Name) {
			// A file that is not there yet was no part of the flight.
			if contents, err := os.ReadFile(path); err == nil {
				r.bag.Metadata(filePrefix+p.Name, map[string]string{"base64": base64.StdEncoding.EncodeToString(contents)})
			}
		}
	}
}

// Close finishes the bag, and returns the first error in writing it.
func (r *Recorder) Close() error { return r.bag.Close() }
