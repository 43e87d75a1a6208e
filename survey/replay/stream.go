package replay

import (
	"image"
	"iter"
	"runtime"
	"slices"
	"time"

	"harrier/formats/bag"
	"harrier/formats/picture"
	"harrier/msgs"
)

type stream = iter.Seq2[bag.Message, error]

// thinned keeps one of a topic's messages in each period, as a survey camera's
// trigger would.
func thinned(messages stream, topic string, period time.Duration) stream {
	return func(yield func(bag.Message, error) bool) {
		var due time.Time
		for m, err := range messages {
			if m.Topic == topic {
				// One that is a little early still counts, and does not quicken the rest.
				early := due.Sub(m.Time)
				if early > period/5 && early <= 2*period {
					continue
				}
				if early.Abs() > period/5 {
					due = m.Time
				}
				due = due.Add(period)
			}
			if !yield(m, err) {
				return
			}
		}
	}
}

// decodedTopic stands for the pictures that decodedAhead has made raw. No ROS
// topic has such a name.
const decodedTopic = "\x00decoded"

// decodedAhead decodes a topic's JPEG pictures on other cores while the nodes
// run: that is most of the work of a replay.
func decodedAhead(messages stream, topic string) stream {
	const mostDecoders, mostWaiting, mostWaitingBytes = 4, 10_000, 32 << 20
	type waiting struct {
		bag.Message
		// decoded is nil for a message that needs no decoding.
		decoded chan bag.Message
	}
	return func(yield func(bag.Message, error) bool) {
		var queue []waiting
		decoding, bytes := 0, 0
		giveFirst := func() bool {
			w := queue[0]
			queue[0], queue, bytes = waiting{}, queue[1:], bytes-len(w.Data)
			if w.decoded != nil {
				w.Message, decoding = <-w.decoded, decoding-1
			}
			return yield(w.Message, nil)
		}
		for m, err := range messages {
			if err != nil {
				yield(m, err)
				return
			}
			m.Data = slices.Clone(m.Data)
			w := waiting{Message: m}
			if m.Topic == topic {
				w.decoded, decoding = make(chan bag.Message, 1), decoding+1
				go func() { w.decoded <- decoded(m) }()
			}
			queue, bytes = append(queue, w), bytes+len(m.Data)
			for decoding > min(runtime.GOMAXPROCS(0), mostDecoders) || len(queue) > mostWaiting || bytes > mostWaitingBytes {
				if !giveFirst() {
					return
				}
			}
		}
		for len(queue) > 0 && giveFirst() {
		}
	}
}

// decoded turns a CompressedImage into an Image. It leaves to the quality node
// any that is damaged, too large for a message, or not a usual JPEG.
func decoded(m bag.Message) bag.Message {
	var packed msgs.CompressedImage
	if packed.DecodeCDR(m.Data) != nil || picture.LeastNoise(packed.Data) == 0 {
		return m
	}
	size, err := picture.Size(packed.Data)
	if err != nil || 2*(size.X+1)*size.Y >= bag.MaxMessageBytes-1024 {
		return m
	}
	raw := msgs.Image{Header: packed.Header, Width: uint32(size.X), Height: uint32(size.Y)}
	switch p, _ := picture.Decode(packed.Data); p := p.(type) {
	case *image.Gray:
		raw.Encoding, raw.Step, raw.Data = "mono8", uint32(p.Stride), p.Pix
	case *image.YCbCr:
		raw.Data = yuyv(p)
		raw.Encoding, raw.Step = "yuv422_yuy2", uint32(len(raw.Data)/size.Y)
	default:
		return m
	}
	return bag.Message{Topic: decodedTopic, Time: m.Time, Data: raw.AppendCDR(nil)}
}

// yuyv interleaves a decoded JPEG, whose rows are padded to whole blocks.
func yuyv(p *image.YCbCr) []byte {
	pairs := (p.Rect.Dx() + 1) / 2
	data := make([]byte, 4*pairs*p.Rect.Dy())
	// Each pair of pixels moves on by half so many samples of colour.
	halves := p.COffset(4, 0) - p.COffset(0, 0)
	for y := range p.Rect.Dy() {
		luma, cb, cr := p.Y[y*p.YStride:], p.Cb[p.COffset(0, y):], p.Cr[p.COffset(0, y):]
		for i := range pairs {
			*(*[4]byte)(data[4*(y*pairs+i):]) = [4]byte{luma[2*i], cb[i*halves/2], luma[2*i+1], cr[i*halves/2]}
		}
	}
	return data
}
