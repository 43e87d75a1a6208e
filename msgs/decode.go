package msgs

import (
	"errors"
	"hash/crc32"
	"slices"
	"sync/atomic"
	"unsafe"
)

var (
	errEncapsulation = errors.New("the message does not start with a plain CDR header")
	errShort         = errors.New("the message is shorter than its fields")
	errBound         = errors.New("a list in the message is longer than its type allows")
)

// decoder reads zeros after its first error, so that generated code need not
// check each field.
type decoder struct {
	b    []byte
	at   int
	swap bool
	err  error
}

func newDecoder(b []byte) decoder {
	if len(b) < headerBytes || b[0] != 0 || b[1] > 1 {
		return decoder{err: errEncapsulation}
	}
	return decoder{b: b[headerBytes:], swap: b[1] != nativeOrder}
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
	d.at = len(d.b)
}

// take returns the next n bytes after aligning, or nil if there are fewer.
func (d *decoder) take(align, n int) []byte {
	start := (d.at + align - 1) &^ (align - 1)
	if n > len(d.b)-start {
		d.fail(errShort)
		return nil
	}
	d.at = start + n
	return d.b[start:d.at:d.at]
}

// ended reports whether nothing but padding can be left.
func (d *decoder) ended() bool { return len(d.b)-d.at < 4 }

// count reads a sequence's length. Each element takes at least leastBytes, so
// a length that the message cannot hold is refused before anything is
// allocated. A bound of 0 is no bound.
func (d *decoder) count(leastBytes, bound int) int {
	var n uint32
	get(d, &n)
	switch {
	case uint64(n)*uint64(leastBytes) > uint64(len(d.b)-d.at):
		d.fail(errShort)
	case bound > 0 && int(n) > bound:
		d.fail(errBound)
	default:
		return int(n)
	}
	return 0
}

// resize keeps the elements beyond the length, and so their slices, for reuse.
func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		s = slices.Grow(s[:cap(s)], n-cap(s))
	}
	return s[:n]
}

func get[T number](d *decoder, v *T) {
	size := int(unsafe.Sizeof(*v))
	from := d.take(size, size)
	if from == nil {
		*v = 0
		return
	}
	to := unsafe.Slice((*byte)(unsafe.Pointer(v)), size)
	copy(to, from[:size])
	if d.swap {
		slices.Reverse(to)
	}
}

func getAll[T number](d *decoder, v []T) {
	if len(v) == 0 {
		return
	}
	size, to := int(unsafe.Sizeof(v[0])), memory(v)
	copy(to, d.take(size, len(to)))
	for ; d.swap && len(to) > 0; to = to[size:] {
		slices.Reverse(to[:size])
	}
}

func getBool(d *decoder, v *bool) {
	var b uint8
	get(d, &b)
	*v = b != 0
}

func getString(d *decoder, s *string) {
	text := d.take(1, d.count(1, 0))
	if n := len(text); n > 0 && text[n-1] == 0 {
		text = text[:n-1]
	}
	if *s != string(text) {
		*s = intern(text)
	}
}

// interned holds short strings seen lately. Messages repeat a few, such as the
// rules that fired, in changing order; finding them here saves an allocation.
var interned [4096]atomic.Pointer[string]

const longestInterned = 256

func intern(text []byte) string {
	if len(text) > longestInterned {
		return string(text)
	}
	slot := &interned[crc32.ChecksumIEEE(text)%uint32(len(interned))]
	if s := slot.Load(); s != nil && *s == string(text) {
		return *s
	}
	s := string(text)
	slot.Store(&s)
	return s
}
