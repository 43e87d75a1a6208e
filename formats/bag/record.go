package bag

import "encoding/binary"

// The terms of the MCAP format (https://mcap.dev/spec).
const mcapMagic = "\x89MCAP0\r\n"

const (
	opHeader        = 0x01
	opFooter        = 0x02
	opSchema        = 0x03
	opChannel       = 0x04
	opMessage       = 0x05
	opChunk         = 0x06
	opMessageIndex  = 0x07
	opChunkIndex    = 0x08
	opStatistics    = 0x0b
	opMetadata      = 0x0c
	opMetadataIndex = 0x0d
	opSummaryOffset = 0x0e
	opDataEnd       = 0x0f

	// An opcode and a length start every record.
	recordHeadBytes = 9
	// A channel, a sequence number and two times start a message.
	messageHeadBytes = 22
)

var little = binary.LittleEndian

// fields reads a record's fields in turn. Past the end they are zero, and
// short is set.
type fields struct {
	rest  []byte
	short bool
}

func (f *fields) take(n uint64) []byte {
	if n > uint64(len(f.rest)) {
		f.rest, f.short = nil, true
		return nil
	}
	taken := f.rest[:n]
	f.rest = f.rest[n:]
	return taken
}

// number reads an integer of so many bytes.
func (f *fields) number(bytes uint64) uint64 {
	var wide [8]byte
	copy(wide[:], f.take(bytes))
	return little.Uint64(wide[:])
}

func (f *fields) text() string { return string(f.take(f.number(4))) }

// nested reads an array or a map.
func (f *fields) nested() fields { return fields{rest: f.take(f.number(4))} }

// appendRecord adds a record of the given fields.
func appendRecord(b []byte, op byte, values ...any) []byte {
	start := len(b)
	b = appendFields(append(b, op), uint64(0))
	b = appendFields(b, values...)
	little.PutUint64(b[start+1:], uint64(len(b)-start-recordHeadBytes))
	return b
}

// bare is bytes that are written with no length before them.
type bare []byte

func appendFields(b []byte, values ...any) []byte {
	for _, value := range values {
		switch v := value.(type) {
		case uint16:
			b = little.AppendUint16(b, v)
		case uint32:
			b = little.AppendUint32(b, v)
		case uint64:
			b = little.AppendUint64(b, v)
		case string:
			b = append(little.AppendUint32(b, uint32(len(v))), v...)
		case []byte:
			b = append(little.AppendUint32(b, uint32(len(v))), v...)
		case bare:
			b = append(b, v...)
		default:
			panic("bag: a field of a type that MCAP lacks")
		}
	}
	return b
}
