package ros

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"harrier/msgs"
)

// The ways in which a call ends without a reply.
var (
	ErrUnavailable = errors.New("no server was found")
	ErrTimeout     = errors.New("the server did not reply in time")
	ErrBusy        = errors.New("too many calls are waiting")
)

// MaxCalls is how many calls one client may have waiting.
const MaxCalls = 64

// maxServiceBytes is the largest request or response that is read.
const maxServiceBytes = 2 << 20

// discoveryPoll is how often an unsent call looks for its server.
const discoveryPoll = 20 * time.Millisecond

// Serve answers a service. The response starts empty.
func (n *Node) Serve[Req, Resp any, PReq msgs.Pointer[Req], PResp msgs.Pointer[Resp]](service string, handle func(*Req, *Resp)) {
	n.endpoint(service, func(name string) error {
		faults := complaint{node: n, text: "dropped a request to " + name}
		return n.transport.Serve(Service{name, PReq(nil).MessageType(), PResp(nil).MessageType()}, func(data []byte) (reply []byte) {
			n.Do(func() {
				request, response := PReq(new(Req)), PResp(new(Resp))
				if !faults.report(decode(request, data, maxServiceBytes)) {
					handle(request, response)
					reply = response.AppendCDR(nil)
				}
			})
			return reply
		})
	})
}

// Client calls one service.
type Client[Req, Resp any] struct {
	calls  *callQueue
	encode func(*Req) []byte
	decode func(*Resp, []byte) error
}

// NewClient makes a client. If that fails, the node does not start.
func (n *Node) NewClient[Req, Resp any, PReq msgs.Pointer[Req], PResp msgs.Pointer[Resp]](service string) *Client[Req, Resp] {
	q := &callQueue{node: n}
	q.wake = n.scheduler.Alarm(func() { n.doUntil(closed, q.expire) })
	n.endpoint(service, func(name string) (err error) {
		q.name = name
		q.caller, err = n.transport.Connect(Service{name, PReq(nil).MessageType(), PResp(nil).MessageType()}, q.deliver)
		return err
	})
	return &Client[Req, Resp]{
		calls:  q,
		encode: func(r *Req) []byte { return PReq(r).AppendCDR(nil) },
		decode: func(r *Resp, data []byte) error { return decode(PResp(r), data, maxServiceBytes) },
	}
}

// Call sends a request, once, as soon as a server is found. Later, done runs
// as a callback with the response or an error. The timeout does not follow
// use_sim_time, since it is a wait for another process.
func (c *Client[Req, Resp]) Call(request *Req, timeout time.Duration, done func(*Resp, error)) {
	c.calls.add(c.encode(request), timeout, func(data []byte, err error) {
		response := new(Resp)
		if err == nil {
			err = c.decode(response, data)
		}
		if err != nil {
			response, err = nil, fmt.Errorf("service %s: %w", c.calls.name, err)
		}
		done(response, err)
	})
}

type call struct {
	request  []byte // nil once sent or refused
	sequence int64
	deadline time.Time
	failure  error // what the call ends with at its deadline
	done     func([]byte, error)
}

// callQueue holds a client's calls until they end.
type callQueue struct {
	node    *Node
	name    string
	caller  Caller
	wake    func(time.Duration)
	waiting []*call
}

func (q *callQueue) add(request []byte, timeout time.Duration, done func([]byte, error)) {
	now := q.node.scheduler.Now()
	c := &call{request: request, deadline: now.Add(timeout), failure: ErrUnavailable, done: done}
	if len(q.waiting) >= MaxCalls {
		c.request, c.deadline, c.failure = nil, now, ErrBusy
	}
	q.node.calls.Add(1)
	q.waiting = append(q.waiting, c)
	q.send(now)
}

// send passes on the calls that can go, and sets the alarm for what is next.
func (q *callQueue) send(now time.Time) {
	if len(q.waiting) == 0 {
		return
	}
	next := q.waiting[0].deadline.Sub(now)
	for _, c := range q.waiting {
		if c.request != nil && q.caller != nil && q.caller.Ready() {
			sequence, err := q.caller.Send(c.request)
			c.request, c.sequence, c.failure = nil, sequence, ErrTimeout
			if err != nil {
				c.deadline, c.failure = now, err
			}
		}
		if next = min(next, c.deadline.Sub(now)); c.request != nil {
			next = min(next, discoveryPoll)
		}
	}
	q.wake(next)
}

func (q *callQueue) expire() {
	now := q.node.scheduler.Now()
	for _, c := range slices.Clone(q.waiting) {
		if !c.deadline.After(now) {
			q.end(c, nil, c.failure)
		}
	}
	q.send(now)
}

func (q *callQueue) deliver(sequence int64, response []byte) {
	q.node.doUntil(closed, func() {
		for _, c := range q.waiting {
			if c.sequence == sequence && errors.Is(c.failure, ErrTimeout) {
				q.end(c, response, nil)
				return
			}
		}
	})
}

func (q *callQueue) end(c *call, response []byte, err error) {
	q.waiting = slices.DeleteFunc(q.waiting, func(other *call) bool { return other == c })
	c.done(response, err)
	q.node.calls.Done()
}
