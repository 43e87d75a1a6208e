package rclgo

import (
	"context"
	"sync"
	"time"
	"unsafe"

	rcl "github.com/tiiuae/rclgo/pkg/rclgo"
	"github.com/tiiuae/rclgo/pkg/rclgo/types"

	"harrier/ros"
)

// patience is how long a reply is listened for. It outlasts every caller's own
// timeout, and only keeps unanswered calls from piling up.
const patience = time.Minute

// serviceQoS has room for a burst of calls while the node is busy.
var serviceQoS = profile(ros.Reliable.Keep(100))

func (t *transport) Serve(service ros.Service, handle func([]byte) []byte) error {
	support, err := loadServiceType(service)
	if err != nil {
		return err
	}
	answer := func(request *payload, reply rcl.ServiceResponseSender) error {
		if request.err != nil {
			return request.err
		}
		response := handle(request.cdr)
		if response == nil {
			return nil
		}
		m, err := support.response.wrap(response)
		if err != nil {
			return err
		}
		return reply.SendResponse(m)
	}
	return t.extend(func() error {
		s, err := t.node.NewService(service.Name, support, &rcl.ServiceOptions{Qos: serviceQoS},
			func(_ *rcl.ServiceInfo, request types.Message, reply rcl.ServiceResponseSender) {
				if err := answer(request.(*payload), reply); err != nil {
					t.log.Warn("cannot answer a request to "+service.Name, "cause", brief(err))
				}
			})
		if err == nil {
			t.spinner.add(func(set *rcl.WaitSet) { set.AddServices(s) })
		}
		return err
	})
}

func (t *transport) Connect(service ros.Service, deliver func(int64, []byte)) (ros.Caller, error) {
	support, err := loadServiceType(service)
	if err != nil {
		return nil, err
	}
	c := &caller{t: t, name: service.Name, serviceType: support, deliver: deliver, sent: make(chan struct{})}
	return c, t.extend(func() (err error) {
		if c.client, err = t.node.NewClient(service.Name, c, &rcl.ClientOptions{Qos: serviceQoS}); err == nil {
			t.spinner.add(func(set *rcl.WaitSet) { set.AddClients(c.client) })
		}
		return err
	})
}

// caller turns rclgo's blocking calls into ones with a callback. Each has a
// goroutine, yet requests must leave in order: a speed and then its undoing.
// rclgo releases a request's memory once it has left, so Send waits for that.
type caller struct {
	*serviceType
	t       *transport
	name    string
	client  *rcl.Client
	deliver func(int64, []byte)

	mu       sync.Mutex
	sequence int64
	sent     chan struct{}
}

func (c *caller) Request() types.MessageTypeSupport { return sentRequests{c.request, c.sent} }

type sentRequests struct {
	*messageType
	sent chan<- struct{}
}

func (r sentRequests) ReleaseMemory(request unsafe.Pointer) {
	r.messageType.ReleaseMemory(request)
	r.sent <- struct{}{}
}

func (c *caller) Ready() (ready bool) {
	return c.t.use(func() error {
		ready = serverIsAvailable(c.client)
		return nil
	}) == nil && ready
}

func (c *caller) Send(request []byte) (int64, error) {
	m, err := c.request.wrap(request)
	if err != nil {
		return 0, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sequence++
	sequence := c.sequence
	return sequence, c.t.use(func() error {
		c.t.calls.Go(func() { c.call(sequence, m) })
		<-c.sent
		return nil
	})
}

func (c *caller) call(sequence int64, request *payload) {
	ctx, stop := context.WithTimeout(c.t.open, patience)
	defer stop()
	response, _, err := c.client.Send(ctx, request)
	if err == nil {
		err = response.(*payload).err
	}
	if err == nil {
		c.deliver(sequence, response.(*payload).cdr)
	} else if ctx.Err() == nil {
		c.t.log.Warn("a call to "+c.name+" failed", "cause", brief(err))
	}
}
