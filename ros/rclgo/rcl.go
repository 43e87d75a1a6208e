package rclgo

// This file holds the calls that rclgo lacks, or makes with a fresh copy of
// each message.

/*
#cgo LDFLAGS: -lrcl -lrcutils -lrmw -lrmw_implementation
#include <rcl/error_handling.h>
#include <rcl/graph.h>
#include <rcl/rcl.h>
#include <rmw/rmw.h>

// ROS keeps an error's text in the thread, which a goroutine may leave between
// two calls, so each call returns its own.
typedef struct {
	rcl_ret_t code;
	rcl_error_string_t text;
} outcome;

static outcome explain(rcl_ret_t code) {
	outcome o = {.code = code};
	if (code != RCL_RET_OK) {
		o.text = rcl_get_error_string();
		rcl_reset_error();
	}
	return o;
}

static rmw_serialized_message_t view(uint8_t *bytes, size_t length) {
	return (rmw_serialized_message_t){bytes, length, length, rcl_get_default_allocator()};
}

static outcome publish(rcl_publisher_t *p, uint8_t *bytes, size_t length) {
	rmw_serialized_message_t m = view(bytes, length);
	return explain(rcl_publish_serialized_message(p, &m, NULL));
}

static outcome take(rcl_subscription_t *s, rmw_serialized_message_t *m) {
	return explain(rcl_take_serialized_message(s, m, NULL, NULL));
}

static outcome serialize(void *message, void *type, rmw_serialized_message_t *m) {
	return explain(rmw_serialize(message, type, m));
}

static outcome deserialize(uint8_t *bytes, size_t length, void *type, void *message) {
	rmw_serialized_message_t m = view(bytes, length);
	return explain(rmw_deserialize(&m, type, message));
}

static bool available(rcl_node_t *n, rcl_client_t *c) {
	bool is = false;
	return explain(rcl_service_server_is_available(n, c, &is)).code == RCL_RET_OK && is;
}

static void await(rcl_publisher_t *p, int64_t nanoseconds) {
	explain(rcl_publisher_wait_for_all_acked(p, nanoseconds));
}
*/
import "C"

import (
	"bytes"
	"fmt"
	"reflect"
	"time"
	"unsafe"

	rcl "github.com/tiiuae/rclgo/pkg/rclgo"
)

// inner returns the rcl structure behind one of rclgo's, which has no method
// for it. go.mod pins the version whose fields are named here.
func inner[T any](wrapper any, field string) *T {
	return (*T)(reflect.ValueOf(wrapper).Elem().FieldByName(field).UnsafePointer())
}

func failure(o C.outcome) error {
	if o.code == C.RCL_RET_OK {
		return nil
	}
	text := o.text // Only this copy goes to the heap.
	return fmt.Errorf("rcl error %d: %s", o.code, C.GoString(&text.str[0]))
}

func start(b []byte) *C.uint8_t { return (*C.uint8_t)(unsafe.SliceData(b)) }

// buffer is C memory that the rmw grows to fit a message.
type buffer C.rmw_serialized_message_t

func newBuffer() *buffer { return &buffer{allocator: C.rcutils_get_default_allocator()} }

func (b *buffer) c() *C.rmw_serialized_message_t { return (*C.rmw_serialized_message_t)(b) }
func (b *buffer) bytes() []byte                  { return unsafe.Slice((*byte)(b.buffer), b.buffer_length) }
func (b *buffer) free()                          { C.rcutils_uint8_array_fini(b.c()) }

func publishing(p *rcl.Publisher) func(message []byte) error {
	publisher := inner[C.rcl_publisher_t](p, "rcl_publisher_t")
	return func(message []byte) error {
		return failure(C.publish(publisher, start(message), C.size_t(len(message))))
	}
}

// taking returns a function that gives the next message, or nil if the
// subscription was woken without one. Each message overwrites the last.
func taking(s *rcl.Subscription, into *buffer) func() ([]byte, error) {
	subscription := inner[C.rcl_subscription_t](s, "rcl_subscription_t")
	return func() ([]byte, error) {
		o := C.take(subscription, into.c())
		if o.code == C.RCL_RET_SUBSCRIPTION_TAKE_FAILED {
			return nil, nil
		}
		return into.bytes(), failure(o)
	}
}

func serialize(message, support unsafe.Pointer) ([]byte, error) {
	b := newBuffer()
	defer b.free()
	err := failure(C.serialize(message, support, b.c()))
	return bytes.Clone(b.bytes()), err
}

func deserialize(cdr []byte, support, message unsafe.Pointer) error {
	return failure(C.deserialize(start(cdr), C.size_t(len(cdr)), support, message))
}

// serverIsAvailable looks at more than the graph: a request sent before both
// of the client's endpoints have matched is lost.
func serverIsAvailable(c *rcl.Client) bool {
	return bool(C.available(inner[C.rcl_node_t](c.Node(), "rcl_node_t"), inner[C.rcl_client_t](c, "rclClient")))
}

func awaitAcknowledgement(p *rcl.Publisher, timeout time.Duration) {
	C.await(inner[C.rcl_publisher_t](p, "rcl_publisher_t"), C.int64_t(timeout))
}
