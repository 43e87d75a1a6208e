//go:build dds

package cyclone

/*
#cgo LDFLAGS: -lddsc
#include "raw.h"
*/
import "C"

import (
	"fmt"
	"strings"
	"time"
	"unsafe"

	"harrier/msgs"
	"harrier/ros"
)

// entity is a handle of Cyclone's. Its methods are the C calls in Go's terms;
// on a deleted entity they fail harmlessly.
type entity C.dds_entity_t

type (
	guid = [16]byte
	// handle names a matched endpoint within this process.
	handle = C.dds_instance_handle_t
)

func check(code C.int32_t) (entity, error) {
	if code < 0 {
		return 0, fmt.Errorf("DDS: %s", C.GoString(C.dds_strretcode(code)))
	}
	return entity(code), nil
}

// cText is NUL-terminated text that C may read during a call.
func cText(s string) *C.char { return (*C.char)(unsafe.Pointer(unsafe.StringData(s + "\x00"))) }

func (e entity) c() C.dds_entity_t { return C.dds_entity_t(e) }

func newDomain(id uint32, config string) (entity, error) {
	return check(C.dds_create_domain(C.dds_domainid_t(id), cText(config)))
}

func newQoS(userData string) *C.dds_qos_t {
	qos := C.dds_create_qos()
	C.dds_qset_userdata(qos, unsafe.Pointer(cText(userData)), C.size_t(len(userData)))
	return qos
}

func newParticipant(domain uint32, userData string, properties map[string]string) (entity, error) {
	qos := newQoS(userData)
	defer C.dds_delete_qos(qos)
	for name, value := range properties {
		C.dds_qset_prop(qos, cText(name), cText(value))
	}
	return check(C.dds_create_participant(C.dds_domainid_t(domain), qos, nil))
}

type direction int

const (
	reading direction = iota
	writing
)

// endpoint describes a reader or writer by its DDS topic.
type endpoint struct {
	topic string
	typ   *msgs.Type
	qos   ros.QoS
	// tag is user data to go after the type's hash.
	tag string
}

// typeName turns pkg/msg/T into pkg::msg::dds_::T_.
func typeName(t *msgs.Type) string {
	last := strings.LastIndex(t.Name, "/")
	return strings.ReplaceAll(t.Name[:last], "/", "::") + "::dds_::" + t.Name[last+1:] + "_"
}

// newEndpoint makes a reader or writer in a participant.
func (e entity) newEndpoint(d direction, spec endpoint) (entity, error) {
	topic, err := check(C.raw_topic(e.c(), cText(spec.topic), cText(typeName(spec.typ))))
	if err != nil {
		return 0, err
	}
	qos := newQoS("typehash=" + spec.typ.Hash + ";" + spec.tag)
	defer C.dds_delete_qos(qos)
	depth := C.int32_t(max(spec.qos.Depth, 1))
	// A writer that keeps the last few overwrites them, and so never blocks.
	C.dds_qset_history(qos, C.DDS_HISTORY_KEEP_LAST, depth)
	C.dds_qset_writer_data_lifecycle(qos, false)
	C.dds_qset_reliability(qos, C.DDS_RELIABILITY_BEST_EFFORT, 0)
	if spec.qos.Reliable {
		C.dds_qset_reliability(qos, C.DDS_RELIABILITY_RELIABLE, C.dds_duration_t(100*time.Millisecond))
	}
	if spec.qos.Latched {
		C.dds_qset_durability(qos, C.DDS_DURABILITY_TRANSIENT_LOCAL)
		C.dds_qset_durability_service(qos, 0, C.DDS_HISTORY_KEEP_LAST, depth, C.DDS_LENGTH_UNLIMITED, C.DDS_LENGTH_UNLIMITED, C.DDS_LENGTH_UNLIMITED)
	}
	if d == writing {
		return check(C.dds_create_writer(e.c(), topic.c(), qos, nil))
	}
	return check(C.dds_create_reader(e.c(), topic.c(), qos, nil))
}

func (e entity) delete() error {
	_, err := check(C.dds_delete(e.c()))
	return err
}

func (e entity) guid() guid {
	var g C.dds_guid_t
	C.dds_get_guid(e.c(), &g)
	return *(*guid)(unsafe.Pointer(&g))
}

func (e entity) write(data []byte) error {
	_, err := check(C.raw_write(e.c(), (*C.uchar)(unsafe.SliceData(data)), C.size_t(len(data))))
	return err
}

// take passes a reader's oldest sample, if it has one, without copying it.
func (e entity) take(use func(data []byte, writer handle)) {
	if s := C.raw_take(e.c()); s.bytes != nil {
		use(unsafe.Slice((*byte)(s.bytes), s.size), s.writer)
		C.raw_release(s)
	}
}

// peer is a matched reader or writer.
type peer struct {
	guid     guid
	userData string
}

// tag is the value of a key in user data of the form key=value;key=value;.
func (p peer) tag(key string) string {
	_, rest, _ := strings.Cut(";"+p.userData, ";"+key+"=")
	value, _, _ := strings.Cut(rest, ";")
	return value
}

func takePeer(data *C.dds_builtintopic_endpoint_t) (peer, bool) {
	if data == nil {
		return peer{}, false
	}
	defer C.dds_builtintopic_free_endpoint(data)
	var text unsafe.Pointer
	var size C.size_t
	C.dds_qget_userdata(data.qos, &text, &size)
	defer C.dds_free(text)
	return peer{*(*guid)(unsafe.Pointer(&data.key)), C.GoStringN((*C.char)(text), C.int(size))}, true
}

// writer describes the writer of a sample, unless it has gone.
func (e entity) writer(h handle) (peer, bool) {
	return takePeer(C.dds_get_matched_publication_data(e.c(), h))
}

// writers lists those that a reader has matched.
func (e entity) writers() []peer {
	return peers(func(h *handle, n C.size_t) C.int32_t { return C.dds_get_matched_publications(e.c(), h, n) }, e.writer)
}

// readers lists those that a writer has matched.
func (e entity) readers() []peer {
	return peers(func(h *handle, n C.size_t) C.int32_t { return C.dds_get_matched_subscriptions(e.c(), h, n) },
		func(h handle) (peer, bool) { return takePeer(C.dds_get_matched_subscription_data(e.c(), h)) })
}

func peers(list func(*handle, C.size_t) C.int32_t, describe func(handle) (peer, bool)) (found []peer) {
	var handles []handle
	count := int(list(nil, 0))
	for count > len(handles) {
		handles = make([]handle, count)
		count = int(list(&handles[0], C.size_t(count)))
	}
	for _, h := range handles[:max(count, 0)] {
		if p, ok := describe(h); ok {
			found = append(found, p)
		}
	}
	return found
}

// The statuses on which an endpoint can wake a waitset.
const (
	readersChanged  = C.DDS_PUBLICATION_MATCHED_STATUS
	writerIsTooWeak = C.DDS_REQUESTED_INCOMPATIBLE_QOS_STATUS
)

func (e entity) wakeOn(status uint32) { C.dds_set_status_mask(e.c(), C.uint32_t(status)) }

func (e entity) clear(status uint32) {
	var was C.uint32_t
	C.dds_take_status(e.c(), &was, C.uint32_t(status))
}

// hasSamples makes the condition that holds while a reader has samples.
func (e entity) hasSamples() (entity, error) {
	return check(C.dds_create_readcondition(e.c(), C.DDS_ANY_STATE))
}

// waitset blocks until something attached to it needs attention.
type waitset struct {
	entity
	woken [64]C.dds_attach_t
}

func (e entity) newWaitset() (*waitset, error) {
	set, err := check(C.dds_create_waitset(e.c()))
	return &waitset{entity: set}, err
}

func (w *waitset) attach(e entity, id int) error {
	_, err := check(C.dds_waitset_attach(w.c(), e.c(), C.dds_attach_t(id)))
	return err
}

// trigger makes the waitset itself need attention, or no longer.
func (w *waitset) trigger(on bool) { C.dds_waitset_set_trigger(w.c(), C.bool(on)) }

// wait returns the ids of what needs attention, which it overwrites next time.
func (w *waitset) wait(timeout time.Duration) []C.dds_attach_t {
	count := int(C.dds_waitset_wait(w.c(), &w.woken[0], C.size_t(len(w.woken)), C.dds_duration_t(timeout)))
	return w.woken[:min(max(count, 0), len(w.woken))]
}
