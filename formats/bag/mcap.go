package bag

import (
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"slices"
	"time"
)

// mcapFile is read from start to end, so that it needs no index or footer.
type mcapFile struct {
	path string
	note func(error)
}

func (f *mcapFile) close() error { return nil }

func (f *mcapFile) survey(ctx context.Context) (*contents, error) {
	// The summary at the end of a whole file spares unpacking its chunks.
	quick := mcapScan{mcapFile: f, skipChunks: true}
	if err := quick.run(ctx); err != nil || quick.summed || !quick.skipped {
		return quick.contents, err
	}
	full := mcapScan{mcapFile: f}
	err := full.run(ctx)
	return full.contents, err
}

func (f *mcapFile) read(ctx context.Context, wanted []string, yield func(Message) error) error {
	return (&mcapScan{mcapFile: f, wanted: wanted, yield: yield}).run(ctx)
}

// mcapScan is one pass over a file.
type mcapScan struct {
	*mcapFile
	skipChunks bool
	wanted     []string
	yield      func(Message) error

	*contents
	// skipped is whether a chunk was skipped, and summed whether the file's own
	// statistics have given the counts.
	skipped, summed bool
	schemas         map[uint16]string
	channels        map[uint16]*Topic
	metadataBytes   int

	in *source
	// body is what is left of the record at hand.
	body                    io.LimitedReader
	plain, chunks, messages unpacker
	waiting                 []Message
}

func (s *mcapScan) run(ctx context.Context) (err error) {
	if s.in, err = openSource(s.path); err != nil {
		return err
	}
	defer s.in.file.Close()
	s.contents, s.schemas, s.channels = newContents(), map[uint16]string{}, map[uint16]*Topic{}
	s.chunks.left, s.messages.left = s.in.left, s.in.left
	for err = s.in.skip(int64(len(mcapMagic))); err == nil; {
		var op byte
		if op, err = s.next(); op == opFooter {
			return nil
		}
		err = cmp.Or(err, ctx.Err())
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || isDamage(err) {
		s.note(errCut)
		return nil
	}
	return err
}

// next reads one record of the file.
func (s *mcapScan) next() (op byte, err error) {
	head, err := s.in.Peek(recordHeadBytes)
	if err != nil {
		return 0, err
	}
	op, length := head[0], little.Uint64(head[1:])
	// A file system may fill what it lost with zeros.
	if op == 0 || length > math.MaxInt64 {
		return 0, errCut
	}
	if err := s.in.skip(recordHeadBytes); err != nil {
		return 0, err
	}
	s.body = io.LimitedReader{R: s.in, N: int64(length)}
	switch op {
	case opMessage:
		err = s.looseMessage()
	case opChunk:
		err = s.chunk()
	case opSchema, opChannel, opStatistics, opMetadata:
		var record fields
		if record, err = s.take(min(s.body.N, maxNoteBytes)); err == nil {
			err = s.describe(op, record)
		}
	}
	if err != nil {
		return op, err
	}
	return op, s.in.skip(s.body.N)
}

// take reads the next n bytes of the record at hand.
func (s *mcapScan) take(n int64) (fields, error) {
	data, err := s.plain.unpack("", &s.body, int(n)-1)
	if err == nil && int64(len(data)) < n {
		err = errCut
	}
	return fields{rest: data}, err
}

// describe takes in a record that is not a message or a chunk.
func (s *mcapScan) describe(op byte, r fields) (err error) {
	switch op {
	case opSchema:
		id, name := uint16(r.number(2)), r.take(r.number(4))
		s.schemas[id] = string(name[:min(len(name), maxNameBytes+1)])
	case opChannel:
		id, schema, name := uint16(r.number(2)), uint16(r.number(2)), r.text()
		if !r.short {
			s.channels[id], err = s.topic(name, s.schemas[schema])
		}
	case opMetadata:
		if s.metadataBytes += len(r.rest); s.metadataBytes < maxNoteBytes {
			name, pairs, values := r.text(), r.nested(), map[string]string{}
			for len(pairs.rest) > 0 {
				key := pairs.text()
				values[key] = pairs.text()
			}
			s.metadata[name] = values
		}
	case opStatistics:
		if s.skipped {
			s.takeCounts(r)
		}
	}
	return err
}

// takeCounts takes the counts from a statistics record, if they add up.
func (s *mcapScan) takeCounts(r fields) {
	total := r.number(8)
	r.take(2 + 4*4 + 2*8)
	for _, t := range s.topics {
		t.Count = 0
	}
	for counts := r.nested(); len(counts.rest) > 0; {
		if t, n := s.channels[uint16(counts.number(2))], counts.number(8); t != nil {
			t.Count, total = t.Count+int64(n), total-n
		}
	}
	s.summed = total == 0 && !r.short
}

// messageHead reads what comes before a message's data. Its topic is nil if
// its channel was lost.
func (s *mcapScan) messageHead(r *fields) (t *Topic, nanoseconds int64) {
	t, _, nanoseconds, _ = s.channels[uint16(r.number(2))], r.number(4), int64(r.number(8)), r.number(8)
	if t == nil || r.short {
		s.note(damage("messages of no known topic were passed over"))
		return nil, 0
	}
	return t, nanoseconds
}

// looseMessage reads a message that is in no chunk.
func (s *mcapScan) looseMessage() error {
	head, err := s.take(messageHeadBytes)
	if err != nil {
		return err
	}
	t, at := s.messageHead(&head)
	length := s.body.N
	if t != nil && slices.Contains(s.wanted, t.Name) && length <= MaxMessageBytes {
		data, err := s.take(length)
		if err != nil {
			return err
		}
		return s.deliver(Message{t.Name, time.Unix(0, at), data.rest})
	}
	// Only a message that is there to its end counts.
	if err := s.in.skip(length); err != nil {
		return err
	}
	if s.body.N = 0; length > MaxMessageBytes {
		return errLongMessage
	}
	if t != nil {
		t.Count++
		s.cover(at, at)
	}
	return nil
}

func (s *mcapScan) deliver(m Message) error {
	return deliver(m, &s.messages, s.note, s.yield)
}

func (s *mcapScan) chunk() error {
	head, err := s.take(8 + 8 + 8 + 4 + 4)
	if err != nil {
		return err
	}
	start, end, size, sum, nameBytes := int64(head.number(8)), int64(head.number(8)), head.number(8), uint32(head.number(4)), head.number(4)
	if head, err = s.take(int64(min(nameBytes, maxNameBytes)) + 8); err != nil {
		return err
	}
	method, packed := string(head.take(nameBytes)), &io.LimitedReader{R: &s.body, N: int64(head.number(8))}
	if head.short || packed.N > s.body.N || packed.N < 0 {
		return errCut
	}
	if size > MaxChunkBytes {
		return overLimit("a chunk unpacks to %d MiB, and the limit is %d", size>>20, MaxChunkBytes>>20)
	}
	if s.skipChunks {
		if s.skipped = true; end != 0 {
			s.cover(start, end)
		}
		return nil
	}
	records, err := s.chunks.unpack(method, packed, int(size))
	switch whole := uint64(len(records)) == size; {
	case err != nil && !isDamage(err):
		return err
	case uint64(len(records)) > size:
		return overLimit("a chunk unpacks to more than the %d bytes that it declares", size)
	case whole && sum != 0 && sum != crc32.ChecksumIEEE(records):
		s.note(damage("a chunk with a wrong checksum was passed over"))
		return nil
	case !whole:
		s.note(cmp.Or(err, error(errCut)))
	}
	return s.chunkRecords(fields{rest: records})
}

// chunkRecords reads the records that are whole, and puts the messages in order.
func (s *mcapScan) chunkRecords(records fields) error {
	s.waiting = s.waiting[:0]
	start, end := int64(math.MaxInt64), int64(math.MinInt64)
	for len(records.rest) > 0 {
		op, r := byte(records.number(1)), fields{rest: records.take(records.number(8))}
		if records.short || op == 0 {
			break
		}
		if op != opMessage {
			if err := s.describe(op, r); err != nil {
				return err
			}
		} else if t, at := s.messageHead(&r); t != nil {
			t.Count++
			start, end = min(start, at), max(end, at)
			if slices.Contains(s.wanted, t.Name) {
				s.waiting = append(s.waiting, Message{t.Name, time.Unix(0, at), r.rest})
			}
		}
	}
	if start <= end {
		s.cover(start, end)
	}
	slices.SortStableFunc(s.waiting, func(a, b Message) int { return a.Time.Compare(b.Time) })
	for _, m := range s.waiting {
		if err := s.deliver(m); err != nil {
			return err
		}
	}
	return nil
}
