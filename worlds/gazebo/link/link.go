// Package link is the lockstep between Harrier and its plugin inside Gazebo,
// over a pair of pipes. The plugin holds the simulation still until Harrier
// asks for a step, so a flight does not depend on how fast either of them runs.
package link

import (
	"encoding/gob"
	"fmt"
	"io"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/worlds/helicopter"
)

// Gazebo finds Version in the environment variable Env when Harrier has
// started it, and the pipes at these descriptors.
const (
	Env       = "HARRIER_LINK"
	Version   = "1"
	RequestFD = 3
	ReplyFD   = 4
)

// Request asks Gazebo to run for a while, or else for a picture.
type Request struct {
	// Duration is rounded up to whole steps of the physics, and at least one.
	Duration time.Duration
	// Command is nil when none has arrived since the last request.
	Command *helicopter.Command
	Wind    r3.Vec
	// Armed is false when the rotors are to stand still.
	Armed bool
	// Shoot asks for a picture of the present, and the rest is ignored. The next request must not.
	Shoot bool
}

// Reply ends a Request. One more comes first, when the world has loaded.
type Reply struct {
	// State and Controls end a run.
	State    helicopter.State
	Controls helicopter.Controls
	// RGB is a picture: sRGB, row by row from the top.
	RGB []byte
}

// End is one end of the link.
type End[Out, In any] struct {
	out *gob.Encoder
	in  *gob.Decoder
}

// Harrier returns the end that asks.
func Harrier(requests io.Writer, replies io.Reader) End[Request, Reply] {
	return End[Request, Reply]{gob.NewEncoder(requests), gob.NewDecoder(replies)}
}

// Plugin returns the end that answers.
func Plugin(requests io.Reader, replies io.Writer) End[Reply, Request] {
	return End[Reply, Request]{gob.NewEncoder(replies), gob.NewDecoder(requests)}
}

// Receive waits for the other end's next message.
func (e End[Out, In]) Receive() (in In, err error) {
	if err := e.in.Decode(&in); err != nil {
		return in, fmt.Errorf("receiving: %w", err)
	}
	return in, nil
}

// Exchange sends a message and waits for the next one back.
func (e End[Out, In]) Exchange(out Out) (in In, err error) {
	if err := e.out.Encode(out); err != nil {
		return in, fmt.Errorf("sending: %w", err)
	}
	return e.Receive()
}
