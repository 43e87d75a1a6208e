package ros

import (
	"errors"
	"log/slog"
	"time"

	"harrier/msgs"
)

// MaxMessageBytes is the largest message that a node reads. It holds a raw
// 30-megapixel picture with four bytes to a pixel.
const MaxMessageBytes = 128 << 20

// QoS says how a topic's messages are delivered. Each queue keeps the newest
// Depth messages, so a slow node drops old ones instead of falling behind.
type QoS struct {
	Reliable bool
	// Latched gives a late subscriber the messages that the publisher has kept.
	Latched bool
	Depth   int
}

// The profiles, by intent.
var (
	// Reliable is for goals, commands and events.
	Reliable = QoS{Reliable: true, Depth: 10}
	// Sensor is for streams in which the next message replaces a lost one. As
	// a subscription it hears every kind of publisher.
	Sensor = QoS{Depth: 5}
	// Latched is for state that a node needs whenever it starts.
	Latched = QoS{Reliable: true, Latched: true, Depth: 1}
)

// Keep returns the profile with another depth.
func (q QoS) Keep(depth int) QoS {
	q.Depth = depth
	return q
}

// Topic describes one end of a topic. Name is absolute, with remaps applied.
type Topic struct {
	Name string
	Type *msgs.Type
	QoS  QoS
}

// Service describes one end of a service. Name is absolute, with remaps applied.
type Service struct {
	Name              string
	Request, Response *msgs.Type
}

// Transport moves one node's bytes: CDR with its four-byte header, which is
// valid only during the call that passes it.
//
// A transport may call back from any goroutine, and a callback may block
// while the node is busy. It must not call back from within one of its own
// methods, nor hold during a callback a lock that those methods take, because
// callbacks publish, call services and create endpoints.
type Transport interface {
	// Advertise returns the function that publishes on a topic.
	Advertise(t Topic) (write func(message []byte) error, err error)
	Subscribe(t Topic, deliver func(message []byte)) error
	// Serve answers each request with what handle returns, unless that is nil.
	// The response is valid until handle is called again.
	Serve(s Service, handle func(request []byte) (response []byte)) error
	// Connect returns a client whose replies go to deliver.
	Connect(s Service, deliver func(sequence int64, response []byte)) (Caller, error)
	// Close gives reliable messages a moment to arrive and leaves the graph.
	// No callback runs after it has returned.
	Close() error
}

// Caller is a transport's client of one service.
type Caller interface {
	// Ready reports whether a server has been discovered.
	Ready() bool
	// Send returns the number that the request's reply will carry.
	Send(request []byte) (sequence int64, err error)
}

// Identity is what a transport needs in order to enter a node in the graph.
type Identity struct {
	// Namespace starts with a slash. Enclave is "" unless one was given.
	Name, Namespace, Enclave string
	// Log takes the transport's warnings, from any goroutine.
	Log *slog.Logger
}

// Open connects one node to a ROS graph.
type Open func(Identity) (Transport, error)

// ErrNoTransport is what the build that needs Go alone gives in place of a transport.
var ErrNoTransport = errors.New("this build has no ROS transport: use make build for Cyclone DDS, or colcon build in a ROS 2 workspace")

// Scheduler is a node's source of time and of other threads. Like a Transport,
// it never calls back from within one of its methods.
type Scheduler interface {
	Now() time.Time
	// Alarm returns a function that has ring called once after a delay, in
	// place of any call still to come.
	Alarm(ring func()) (set func(time.Duration))
	// Background starts work, and calls done some time after it has returned.
	Background(work, done func())
}
