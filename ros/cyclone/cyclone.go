//go:build dds

package cyclone

import (
	"errors"
	"log/slog"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"harrier/ros"
)

// transport is one DDS participant, holding one node. A single goroutine takes
// its samples, one from each reader in turn, so the readers' own histories are
// the only queues and no topic can starve another.
type transport struct {
	log         *slog.Logger
	domain      uint32
	participant entity
	waitset     *waitset
	graph       graph
	replies     []reply      // for the loop alone
	services    atomic.Int64 // clients and servers made so far

	mu       sync.Mutex
	handlers []func() // by waitset id

	closing atomic.Bool
	loop    sync.WaitGroup
}

// Open is the ros.Open of Cyclone DDS. It follows ROS's environment variables
// for the domain, discovery and security, and then CYCLONEDDS_URI.
func Open(id ros.Identity) (ros.Transport, error) {
	enclave, properties, err := security(id.Enclave, id.Log)
	if err != nil {
		return nil, err
	}
	t := &transport{log: id.Log}
	if t.domain, err = joinDomain(); err != nil {
		return nil, err
	}
	if t.participant, err = newParticipant(t.domain, "enclave="+enclave+";", properties); err != nil {
		return nil, errors.Join(err, leaveDomain(t.domain))
	}
	if t.waitset, err = t.participant.newWaitset(); err == nil {
		err = errors.Join(t.watch(t.waitset.entity, t.endpointsChanged), t.enterGraph(id))
	}
	if err != nil {
		return nil, errors.Join(err, t.Close())
	}
	t.loop.Go(t.run)
	return t, nil
}

// watch has the loop call handle whenever e needs attention.
func (t *transport) watch(e entity, handle func()) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.handlers = append(t.handlers, handle)
	return t.waitset.attach(e, len(t.handlers)-1)
}

func (t *transport) run() {
	for !t.closing.Load() {
		timeout := time.Duration(math.MaxInt64)
		if len(t.replies) > 0 {
			timeout = replyPoll
		}
		for _, id := range t.waitset.wait(timeout) {
			t.mu.Lock()
			handle := t.handlers[id]
			t.mu.Unlock()
			handle()
		}
		t.sendReplies()
	}
}

// open makes an endpoint and lists it in the graph.
func (t *transport) open(d direction, spec endpoint) (entity, error) {
	e, err := t.participant.newEndpoint(d, spec)
	if err == nil {
		t.graph.add(d, e.guid())
		t.waitset.trigger(true)
	}
	return e, err
}

// read has the loop pass each of a reader's samples to use.
func (t *transport) read(reader entity, use func(data []byte, writer handle)) error {
	condition, err := reader.hasSamples()
	if err != nil {
		return err
	}
	return t.watch(condition, func() { reader.take(use) })
}

func (t *transport) Advertise(topic ros.Topic) (func([]byte) error, error) {
	writer, err := t.open(writing, endpoint{topic: "rt" + topic.Name, typ: topic.Type, qos: topic.QoS})
	return writer.write, err
}

func (t *transport) Subscribe(topic ros.Topic, deliver func([]byte)) error {
	reader, err := t.open(reading, endpoint{topic: "rt" + topic.Name, typ: topic.Type, qos: topic.QoS})
	if err != nil {
		return err
	}
	reader.wakeOn(writerIsTooWeak)
	return errors.Join(
		t.read(reader, func(data []byte, _ handle) { deliver(data) }),
		t.watch(reader, func() {
			reader.clear(writerIsTooWeak)
			t.log.Warn("cannot hear a publisher on "+topic.Name+": it offers less than the subscription's QoS",
				"reliable", topic.QoS.Reliable, "transient_local", topic.QoS.Latched)
		}))
}

// Close relies on Cyclone's writers, which linger for up to a second until
// their samples are acknowledged.
func (t *transport) Close() error {
	t.closing.Store(true)
	t.waitset.trigger(true)
	t.loop.Wait()
	return errors.Join(t.participant.delete(), leaveDomain(t.domain))
}
