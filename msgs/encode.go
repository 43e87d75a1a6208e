package msgs

import (
	"encoding/binary"
	"unsafe"
)

// headerBytes is the size of the encapsulation header. Alignment is counted
// from its end.
const headerBytes = 4

// nativeOrder is the header's second byte for this processor: 1 for
// little-endian. CDR lets the writer choose, so numbers are copied as they
// lie in memory.
var nativeOrder = byte(binary.NativeEndian.Uint16([]byte{1, 0}))

type number interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64
}

func memory[T number](v []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(v))), len(v)*int(unsafe.Sizeof(v[0])))
}

type encoder struct {
	b      []byte
	origin int
}

func newEncoder(b []byte) encoder {
	return encoder{b: append(b, 0, nativeOrder, 0, 0), origin: len(b) + headerBytes}
}

func (e *encoder) align(size int) {
	for (len(e.b)-e.origin)&(size-1) != 0 {
		e.b = append(e.b, 0)
	}
}

func put[T number](e *encoder, v T) {
	e.align(int(unsafe.Sizeof(v)))
	e.b = append(e.b, unsafe.Slice((*byte)(unsafe.Pointer(&v)), unsafe.Sizeof(v))...)
}

func putAll[T number](e *encoder, v []T) {
	if len(v) > 0 {
		e.align(int(unsafe.Sizeof(v[0])))
		e.b = append(e.b, memory(v)...)
	}
}

func putBool(e *encoder, v bool) {
	var b byte
	if v {
		b = 1
	}
	e.b = append(e.b, b)
}

func putString(e *encoder, s string) {
	put(e, uint32(len(s)+1))
	e.b = append(append(e.b, s...), 0)
}
