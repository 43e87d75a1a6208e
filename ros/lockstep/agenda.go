package lockstep

import (
	"container/heap"
	"time"
)

// event is something to run at a time since the graph's start.
type event struct {
	at    time.Duration
	order uint64
	place int // in the heap, counted from 1; 0 when not scheduled
	run   func()
}

// agenda is the clock, and a heap of what is to come.
type agenda struct {
	now       time.Duration
	scheduled uint64
	events    []*event
}

// schedule adds e, or moves it if it is already there.
func (a *agenda) schedule(e *event, after time.Duration) {
	a.scheduled++
	e.at, e.order = a.now+max(after, 0), a.scheduled
	if e.place > 0 {
		heap.Fix(a, e.place-1)
	} else {
		heap.Push(a, e)
	}
}

// runNext runs the first event, unless there is none by the end.
func (a *agenda) runNext(end time.Duration) bool {
	if len(a.events) == 0 || a.events[0].at > end {
		return false
	}
	e := heap.Pop(a).(*event)
	a.now = e.at
	e.run()
	return true
}

func (a *agenda) Len() int { return len(a.events) }

func (a *agenda) Less(i, j int) bool {
	x, y := a.events[i], a.events[j]
	return x.at < y.at || x.at == y.at && x.order < y.order
}

func (a *agenda) Swap(i, j int) {
	a.events[i], a.events[j] = a.events[j], a.events[i]
	a.events[i].place, a.events[j].place = i+1, j+1
}

func (a *agenda) Push(x any) {
	e := x.(*event)
	a.events = append(a.events, e)
	e.place = len(a.events)
}

func (a *agenda) Pop() any {
	last := len(a.events) - 1
	e := a.events[last]
	a.events[last], a.events, e.place = nil, a.events[:last], 0
	return e
}
