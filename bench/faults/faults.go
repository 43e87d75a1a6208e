// Package faults flies the whole loop through failures of its inputs, its
// clock, its network and its own nodes, and checks each flight against the
// promise in docs/safety.md.
package faults

import (
	"fmt"
	"math"
	"slices"
	"time"

	"harrier/msgs"
	"harrier/ros/lockstep"
	"harrier/worlds/helicopter"
)

// A fault is something that goes wrong in mid-flight.
type fault struct {
	name   string
	lastsS float64 // usualS when 0
	params map[string]any
	// begin and end are called once, and each at every tick between.
	begin, each, end func(*trial) error
	// spoil is asked about each message while the fault lasts, but for the
	// seconds since its onset for which lets is true.
	spoil func(*trial, *lockstep.Message) (delay time.Duration, drop bool)
	lets  func(sinceS float64) bool

	// starves is the input that the aircraft has to hold without.
	starves input
	// says has to appear in a warning on /diagnostics.
	says string
	// blinds says that pictures taken meanwhile show nothing of the ground, and
	// spoils that they do but are useless from any height.
	blinds, spoils bool
	// mayFail says that the survey cannot be expected to pass afterwards.
	mayFail bool
	// beyond says that the fault is a known limit, shown but not promised against.
	beyond bool
}

const usualS, longS = 20, 60

const missedPeriods = 3

var forever = math.Inf(1)

// An input is a topic, with the longest silence before a hold is commanded.
type input struct {
	topic     string
	patienceS float64
}

// The inputs, at the default periods. Nothing watches the vehicle node but the aircraft.
var (
	odometry  = input{"/odom", missedPeriods * 0.2}
	pictures  = input{"/camera/image_raw", missedPeriods}
	verdicts  = input{"/camera_quality", missedPeriods}
	values    = input{"/value", missedPeriods}
	goals     = input{"/goal", missedPeriods}
	setpoints = input{"/setpoint", odometry.patienceS}
	commands  = input{"/cmd_vel", helicopter.CommandTimeout.Seconds()}
)

func catalogue() []fault {
	return slices.Concat([]fault{{name: "none"}}, odometryFaults(), cameraFaults(), clockFaults(), nodeFaults(), networkFaults(), ruleFaults())
}

// on limits a spoiler to some topics.
func on(spoil func(*trial, *lockstep.Message) (time.Duration, bool), topics ...string) func(*trial, *lockstep.Message) (time.Duration, bool) {
	return func(t *trial, m *lockstep.Message) (time.Duration, bool) {
		if !slices.Contains(topics, m.Topic) {
			return 0, false
		}
		return spoil(t, m)
	}
}

func lose(*trial, *lockstep.Message) (time.Duration, bool) { return 0, true }

func delay(d time.Duration) func(*trial, *lockstep.Message) (time.Duration, bool) {
	return func(*trial, *lockstep.Message) (time.Duration, bool) { return d, false }
}

// alter changes each message.
func alter[M any, P msgs.Pointer[M]](change func(*trial, P)) func(*trial, *lockstep.Message) (time.Duration, bool) {
	return func(t *trial, m *lockstep.Message) (time.Duration, bool) {
		decoded := read[M, P](slices.Clone(m.Data))
		change(t, decoded)
		m.Data = decoded.AppendCDR(nil)
		return 0, false
	}
}

// read decodes a message that a node of this process has just encoded.
func read[M any, P msgs.Pointer[M]](data []byte) P {
	m := P(new(M))
	if err := m.DecodeCDR(data); err != nil {
		panic(fmt.Sprintf("a %s cannot be read back: %v", m.MessageType().Name, err))
	}
	return m
}

// lastOf lets the last openS of every cycle through.
func lastOf(cycleS, openS float64) func(float64) bool {
	return func(sinceS float64) bool { return math.Mod(sinceS+0.05, cycleS) >= cycleS-openS }
}

// absurd returns a number that breaks arithmetic, or one that is merely wrong.
func (t *trial) absurd() float64 {
	all := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e30, -1e30, 0, 1000 * t.random.NormFloat64(), 20 * t.random.NormFloat64()}
	return all[t.random.IntN(len(all))]
}
