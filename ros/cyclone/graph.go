//go:build dds

package cyclone

import (
	"bytes"
	"sync"

	"harrier/msgs"
	"harrier/ros"
)

// graph tells ROS's tools which endpoints are the node's, on the topic that
// every ROS process reads.
type graph struct {
	writer entity
	told   []byte
	warned bool // of Fast DDS

	mu   sync.Mutex
	node msgs.NodeEntitiesInfo
}

func (t *transport) enterGraph(id ros.Identity) (err error) {
	g := &t.graph
	g.node.NodeName, g.node.NodeNamespace = id.Name, id.Namespace
	spec := endpoint{topic: "ros_discovery_info", typ: new(msgs.ParticipantEntitiesInfo).MessageType(), qos: ros.Latched}
	if g.writer, err = t.participant.newEndpoint(writing, spec); err != nil {
		return err
	}
	g.writer.wakeOn(readersChanged)
	return t.watch(g.writer, func() {
		g.writer.clear(readersChanged)
		t.announce()
	})
}

func (g *graph) add(d direction, id guid) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if d == reading {
		g.node.ReaderGidSeq = append(g.node.ReaderGidSeq, msgs.Gid{Data: id})
	} else {
		g.node.WriterGidSeq = append(g.node.WriterGidSeq, msgs.Gid{Data: id})
	}
}

func (t *transport) endpointsChanged() {
	t.waitset.trigger(false)
	t.announce()
}

// announce describes the node in the form that its readers expect. Humble's
// identifiers are wider than later releases', and the narrow ones make its
// tools fail, so nothing is said until a reader shows which release it is:
// from Iron on it carries a type hash.
func (t *transport) announce() {
	g := &t.graph
	readers := g.writer.readers()
	if len(readers) == 0 {
		return
	}
	humble := false
	for _, r := range readers {
		humble = humble || r.tag("typehash") == ""
		if r.vendor() == fastDDS {
			t.warnOfFastDDS()
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if data := describe(t.participant.guid(), g.node, humble).AppendCDR(nil); !bytes.Equal(data, g.told) {
		g.told = data
		if err := g.writer.write(data); err != nil {
			t.log.Warn("cannot list the node in the ROS graph", "cause", err)
		}
	}
}

func describe(participant guid, node msgs.NodeEntitiesInfo, humble bool) msgs.Message {
	own := msgs.Gid{Data: participant}
	if !humble {
		return &msgs.ParticipantEntitiesInfo{Gid: own, NodeEntitiesInfoSeq: []msgs.NodeEntitiesInfo{node}}
	}
	widen := func(narrow ...msgs.Gid) []msgs.HumbleGid {
		wide := make([]msgs.HumbleGid, len(narrow))
		for i := range narrow {
			copy(wide[i].Data[:], narrow[i].Data[:])
		}
		return wide
	}
	return &msgs.HumbleParticipantEntitiesInfo{Gid: widen(own)[0], NodeEntitiesInfoSeq: []msgs.HumbleNodeEntitiesInfo{{
		NodeNamespace: node.NodeNamespace, NodeName: node.NodeName,
		ReaderGidSeq: widen(node.ReaderGidSeq...), WriterGidSeq: widen(node.WriterGidSeq...),
	}}}
}

// A GUID starts with its DDS vendor's number.
const (
	fastDDS    = 0x010f
	cycloneDDS = 0x0110
)

func (p peer) vendor() int { return int(p.guid[0])<<8 | int(p.guid[1]) }

const otherRMWAdvice = "set RMW_IMPLEMENTATION=rmw_cyclonedds_cpp there, or run the build of Harrier that colcon makes, which works with any rmw"

func (t *transport) warnOfFastDDS() {
	if !t.graph.warned {
		t.graph.warned = true
		t.log.Warn("a peer uses Fast DDS: topics work with it, but services and ros2 param do not: " + otherRMWAdvice)
	}
}
