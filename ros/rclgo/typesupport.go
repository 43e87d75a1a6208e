package rclgo

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdlib.h>

static void *give(void *function) { return ((void *(*)(void))function)(); }
static void destroy(void *function, void *message) { ((void (*)(void *))function)(message); }
*/
import "C"

import (
	"bytes"
	"fmt"
	"strings"
	"unsafe"

	"github.com/tiiuae/rclgo/pkg/rclgo/types"

	"harrier/ros"
)

// lookup finds a symbol of an interface such as std_srvs/srv/Trigger, in the
// library that one of rosidl's generators made for its package. The library
// stays loaded.
func lookup(name, generator, pattern string) (unsafe.Pointer, error) {
	pkg, _, _ := strings.Cut(name, "/")
	file := C.CString(fmt.Sprintf("lib%s__rosidl_%s_c.so", pkg, generator))
	defer C.free(unsafe.Pointer(file))
	library := C.dlopen(file, C.RTLD_LAZY)
	if library == nil {
		return nil, fmt.Errorf("cannot load %s: install the ROS package %s, and source its setup file", C.GoString(file), pkg)
	}
	symbol := C.CString(fmt.Sprintf(pattern, strings.ReplaceAll(name, "/", "__")))
	defer C.free(unsafe.Pointer(symbol))
	address := C.dlsym(library, symbol)
	if address == nil {
		return nil, fmt.Errorf("the installed %s has no %s", pkg, name)
	}
	return address, nil
}

// messageType is rclgo's type support for messages kept as CDR. rcl takes
// requests and responses only as C structures, so the rmw converts those.
type messageType struct {
	name                    string
	handle, create, destroy unsafe.Pointer
}

func loadMessageType(name string) (*messageType, error) {
	handle, err := lookup(name, "typesupport", "rosidl_typesupport_c__get_message_type_support_handle__%s")
	if err != nil {
		return nil, err
	}
	t := &messageType{name: name, handle: C.give(handle)}
	if t.create, err = lookup(name, "generator", "%s__create"); err != nil {
		return nil, err
	}
	t.destroy, err = lookup(name, "generator", "%s__destroy")
	return t, err
}

// wrap checks that the rmw can read cdr, since rclgo would send whatever
// AsCStruct left behind.
func (t *messageType) wrap(cdr []byte) (*payload, error) {
	trial := t.PrepareMemory()
	defer t.ReleaseMemory(trial)
	if err := deserialize(cdr, t.handle, trial); err != nil {
		return nil, fmt.Errorf("the installed %s differs from Harrier's: %w", t.name, err)
	}
	return &payload{support: t, cdr: cdr}, nil
}

func (t *messageType) New() types.Message             { return &payload{support: t} }
func (t *messageType) TypeSupport() unsafe.Pointer    { return t.handle }
func (t *messageType) PrepareMemory() unsafe.Pointer  { return C.give(t.create) }
func (t *messageType) ReleaseMemory(p unsafe.Pointer) { C.destroy(t.destroy, p) }

func (t *messageType) AsCStruct(dst unsafe.Pointer, src types.Message) {
	p := src.(*payload)
	p.err = deserialize(p.cdr, t.handle, dst)
}

func (t *messageType) AsGoStruct(dst types.Message, src unsafe.Pointer) {
	p := dst.(*payload)
	p.cdr, p.err = serialize(src, t.handle)
}

// payload is a request or a response, or the reason why it was lost.
type payload struct {
	support *messageType
	cdr     []byte
	err     error
}

func (p *payload) CloneMsg() types.Message                  { return &payload{p.support, bytes.Clone(p.cdr), p.err} }
func (p *payload) SetDefaults()                             { p.cdr, p.err = nil, nil }
func (p *payload) GetTypeSupport() types.MessageTypeSupport { return p.support }

type serviceType struct {
	handle            unsafe.Pointer
	request, response *messageType
}

func loadServiceType(s ros.Service) (*serviceType, error) {
	name := strings.TrimSuffix(s.Request.Name, "_Request")
	handle, err := lookup(name, "typesupport", "rosidl_typesupport_c__get_service_type_support_handle__%s")
	if err != nil {
		return nil, err
	}
	t := &serviceType{handle: C.give(handle)}
	if t.request, err = loadMessageType(s.Request.Name); err != nil {
		return nil, err
	}
	t.response, err = loadMessageType(s.Response.Name)
	return t, err
}

func (t *serviceType) Request() types.MessageTypeSupport  { return t.request }
func (t *serviceType) Response() types.MessageTypeSupport { return t.response }
func (t *serviceType) TypeSupport() unsafe.Pointer        { return t.handle }
