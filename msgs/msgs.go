// Package msgs holds the ROS 2 messages that Harrier uses, as Go types with
// their CDR encoding.
//
// The types are generated from harrier_msgs/ and from standard/, which lists
// the fields of other packages' messages. After changing a definition, run
// go generate ./msgs.
package msgs

//go:generate go run ./internal/generate

import "strings"

// Message is a pointer to any of the generated types.
type Message interface {
	// MessageType describes the type. It may be called on a nil pointer.
	MessageType() *Type
	// AppendCDR appends the message as it travels, with its four-byte
	// encapsulation header.
	AppendCDR(b []byte) []byte
	// DecodeCDR overwrites the message, reusing its slices. A []uint8 field
	// points into b, so that a picture is not copied. After an error the
	// message holds nothing of use.
	DecodeCDR(b []byte) error
}

// Pointer constrains a type parameter to the pointer to a message type.
type Pointer[M any] interface {
	*M
	Message
}

// Type describes a message type, or one half of a service.
type Type struct {
	// Name is such as nav_msgs/msg/Odometry or std_srvs/srv/Trigger_Request.
	Name string
	// Hash is the RIHS01 type hash of REP 2016.
	Hash string
	// New returns an empty message.
	New func() Message

	text string
	uses []string
}

// Definition is the type's .msg text followed by that of each type in it, as
// rosbag2 stores it under the encoding ros2msg.
func (t *Type) Definition() string {
	text := t.text
	for _, name := range t.uses {
		text += strings.Repeat("=", 80) + "\nMSG: " + strings.Replace(name, "/msg/", "/", 1) + "\n" + types[name].text
	}
	return text
}

var types = map[string]*Type{}

func register(t *Type) *Type {
	types[t.Name] = t
	return t
}
