package bag

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

const zstdMagic = "\x28\xb5\x2f\xfd"

// allowance is how many more bytes may be unpacked in one pass over a file.
type allowance int64

func allowanceFor(fileBytes int64) *allowance {
	a := allowance(FreeBytes + MaxExpansion*fileBytes)
	return &a
}

// metered counts what a decompressor gives against an allowance. What stops
// the decompressor before its end is damage.
type metered struct {
	from io.Reader
	left *allowance
}

func (m metered) Read(p []byte) (int, error) {
	n, err := m.from.Read(p)
	switch *m.left -= allowance(n); {
	case *m.left < 0:
		return n, overLimit("the file unpacks to more than %d MiB and %d times its size", FreeBytes>>20, MaxExpansion)
	case errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return n, overLimit("it takes more than %d MiB to unpack", MaxMessageBytes>>20)
	case err != nil && !errors.Is(err, io.EOF):
		return n, errCut
	}
	return n, err
}

// newZstd returns a decoder that starts no goroutine, and so needs no closing.
func newZstd(from io.Reader) (*zstd.Decoder, error) {
	return zstd.NewReader(from, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxMessageBytes))
}

// unpacker unpacks one piece after another, reusing its memory.
type unpacker struct {
	left *allowance
	zstd *zstd.Decoder
	lz4  *lz4.Reader
	out  []byte
}

// unpack returns up to most+1 bytes, so that the caller can tell that there
// were too many. With errCut it returns what came before the damage.
func (u *unpacker) unpack(method string, packed io.Reader, most int) (out []byte, err error) {
	switch method {
	case "":
	case "zstd":
		if u.zstd == nil {
			if u.zstd, err = newZstd(nil); err != nil {
				return nil, err
			}
		}
		if err := u.zstd.Reset(packed); err != nil {
			return nil, errCut
		}
		packed = metered{u.zstd, u.left}
	case "lz4":
		if u.lz4 == nil {
			u.lz4 = lz4.NewReader(nil)
		}
		u.lz4.Reset(packed)
		packed = metered{u.lz4, u.left}
	default:
		return nil, damage(fmt.Sprintf("a chunk was passed over: its compression is %.20q, not zstd or lz4", method))
	}
	// The buffer grows with what comes, not with what a header claims.
	buffer := bytes.NewBuffer(u.out[:0])
	_, err = buffer.ReadFrom(io.LimitReader(packed, int64(most)+1))
	u.out = buffer.Bytes()
	return u.out, err
}

// message undoes the compression of single messages. CDR starts with a zero,
// so it is never taken for zstd, and no metadata.yaml is needed to tell.
func (u *unpacker) message(data []byte) ([]byte, error) {
	if !bytes.HasPrefix(data, []byte(zstdMagic)) {
		return data, nil
	}
	data, err := u.unpack("zstd", bytes.NewReader(data), MaxMessageBytes)
	if len(data) > MaxMessageBytes {
		return nil, errLongMessage
	} else if isDamage(err) {
		return nil, damage("a damaged message was passed over")
	}
	return data, err
}

var errLongMessage = overLimit("a message is longer than %d MiB", MaxMessageBytes>>20)

// deliver unpacks a message and yields it, or notes that it is damaged.
func deliver(m Message, u *unpacker, note func(error), yield func(Message) error) (err error) {
	if m.Data, err = u.message(m.Data); isDamage(err) {
		note(err)
		return nil
	} else if err != nil {
		return err
	}
	return yield(m)
}
