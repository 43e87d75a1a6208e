//go:build dds

package cyclone

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"harrier/ros"
)

// As in rmw_cyclonedds_cpp, a request and its reply carry the same label
// between the CDR header and the body: 8 bytes that name the client, and a
// sequence number. Both endpoints of a client have the same clientid in their
// user data, and both of a server the same serviceid.
const (
	labelStart = 4
	labelEnd   = labelStart + 16
)

func labelled(label, message []byte) []byte {
	return slices.Concat(message[:labelStart], label, message[labelStart:])
}

func unlabelled(data []byte) (label, message []byte) {
	return data[labelStart:labelEnd], slices.Concat(data[:labelStart], data[labelEnd:])
}

func byteOrder(message []byte) binary.ByteOrder {
	if message[1] == 0 {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// serviceQoS is deep enough for all the calls that a client may have waiting.
var serviceQoS = ros.Reliable.Keep(ros.MaxCalls)

// halves describes a service's two topics, for the end that key names, and
// gives that end's identifier.
func (t *transport) halves(s ros.Service, key string) (requests, replies endpoint, id string) {
	id = fmt.Sprintf("%x.%d", t.participant.guid(), t.services.Add(1))
	tag := key + "=" + id + ";"
	return endpoint{"rq" + s.Name + "Request", s.Request, serviceQoS, tag}, endpoint{"rr" + s.Name + "Reply", s.Response, serviceQoS, tag}, id
}

func (t *transport) Serve(s ros.Service, handleRequest func([]byte) []byte) error {
	requests, replies, _ := t.halves(s, "serviceid")
	writer, err := t.open(writing, replies)
	if err != nil {
		return err
	}
	reader, err := t.open(reading, requests)
	if err != nil {
		return err
	}
	return t.read(reader, func(data []byte, from handle) {
		// Another rmw's request has no label, so its body would be misread.
		// Of a client that has gone there is no telling.
		client, present := reader.writer(from)
		if client.tag("clientid") == "" || len(data) < labelEnd {
			if present && client.vendor() == fastDDS {
				t.warnOfFastDDS()
			}
			return
		}
		label, request := unlabelled(data)
		if response := handleRequest(request); response != nil && len(t.replies) < maxReplies {
			label = reordered(label, byteOrder(request), byteOrder(response))
			t.replies = append(t.replies, reply{writer, client.tag("clientid"), labelled(label, response), time.Now().Add(replyPatience)})
		}
	})
}

func reordered(label []byte, from, to binary.ByteOrder) []byte {
	return newLabel(to, from.Uint64(label), from.Uint64(label[8:]))
}

func newLabel(order binary.ByteOrder, client, sequence uint64) []byte {
	label := make([]byte, labelEnd-labelStart)
	order.PutUint64(label, client)
	order.PutUint64(label[8:], sequence)
	return label
}

// reply waits until its client's reader has been discovered, since a request
// can arrive first. It waits in a list so that the node's topics do not.
type reply struct {
	writer   entity
	client   string
	data     []byte
	deadline time.Time
}

const (
	maxReplies    = 256
	replyPatience = 5 * time.Second
	replyPoll     = 5 * time.Millisecond
)

func (t *transport) sendReplies() {
	t.replies = slices.DeleteFunc(t.replies, func(r reply) bool {
		if !slices.ContainsFunc(r.writer.readers(), func(p peer) bool { return p.tag("clientid") == r.client }) {
			return time.Now().After(r.deadline)
		}
		if err := r.writer.write(r.data); err != nil {
			t.log.Warn("cannot reply to a request", "cause", err)
		}
		return true
	})
}

type caller struct {
	writer, reader entity
	name, sent     uint64
}

func (t *transport) Connect(s ros.Service, deliver func(int64, []byte)) (ros.Caller, error) {
	requests, replies, id := t.halves(s, "clientid")
	name := fnv.New64a()
	name.Write([]byte(id))
	c := &caller{name: name.Sum64()}
	var err error
	if c.reader, err = t.open(reading, replies); err != nil {
		return nil, err
	}
	if c.writer, err = t.open(writing, requests); err != nil {
		return nil, err
	}
	return c, t.read(c.reader, func(data []byte, _ handle) {
		// Every client of a service hears every reply.
		if len(data) >= labelEnd && byteOrder(data).Uint64(data[labelStart:]) == c.name {
			label, response := unlabelled(data)
			deliver(int64(byteOrder(data).Uint64(label[8:])), response)
		}
	})
}

func (c *caller) Ready() bool {
	replying := c.reader.writers()
	return slices.ContainsFunc(c.writer.readers(), func(server peer) bool {
		return slices.ContainsFunc(replying, func(p peer) bool { return p.tag("serviceid") == server.tag("serviceid") })
	})
}

var errOtherRMW = errors.New("its server does not use Cyclone DDS: " + otherRMWAdvice)

// Send refuses to reach another rmw's server, which would take the label for
// the first fields of a command.
func (c *caller) Send(request []byte) (int64, error) {
	if slices.ContainsFunc(c.writer.readers(), func(p peer) bool { return p.tag("serviceid") == "" && p.vendor() != cycloneDDS }) {
		return 0, errOtherRMW
	}
	c.sent++
	return int64(c.sent), c.writer.write(labelled(newLabel(byteOrder(request), c.name, c.sent), request))
}
