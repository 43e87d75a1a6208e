package bag

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"

	"harrier/msgs"
)

// Writer writes a bag as indexed MCAP with zstd chunks. A chunk goes to the
// file as soon as it is full, so a bag that is never closed is still read.
type Writer struct {
	file *os.File
	// folder is where metadata.yaml goes, or "" for a file on its own.
	folder  string
	written uint64
	err     error
	encoder *zstd.Encoder

	channels []*channel
	byTopic  map[string]*channel
	// The summary's records, as they accrue.
	schemas, channelRecords, chunkIndexes, metadataIndexes []byte
	chunks, metadatas                                      uint32

	records, packed, out []byte
	chunk, whole         span
}

type channel struct {
	id          uint16
	topic       string
	messageType *msgs.Type
	qos         string
	count       uint64
	// index has the time and offset of each message in the open chunk.
	index []byte
}

// span is the times of some messages.
type span struct{ start, end, messages uint64 }

func (s *span) add(at uint64) {
	if s.messages++; s.messages == 1 {
		s.start = at
	}
	s.start, s.end = min(s.start, at), max(s.end, at)
}

// A chunk is closed at either of these, which bound what a power loss takes.
const chunkBytes, chunkTime = 1 << 20, 10 * time.Second

// Create starts a bag: one file if path ends in .mcap, and otherwise a folder
// as ros2 bag makes. It never replaces a recording.
func Create(path string) (*Writer, error) {
	w := &Writer{byTopic: map[string]*channel{}}
	if !strings.EqualFold(filepath.Ext(path), ".mcap") {
		if entries, _ := os.ReadDir(path); len(entries) > 0 {
			return nil, fmt.Errorf("cannot record to %s: the folder is not empty", path)
		}
		w.folder, path = path, filepath.Join(path, filepath.Base(path)+"_0.mcap")
	}
	var err error
	if w.encoder, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1)); err != nil {
		return nil, err
	}
	if err = os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	if w.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	w.write(appendRecord([]byte(mcapMagic), opHeader, "ros2", "harrier"))
	return w, nil
}

func (w *Writer) write(b []byte) {
	if w.err == nil {
		_, w.err = w.file.Write(b)
	}
	w.written += uint64(len(b))
}

// Metadata adds a named set of values, which Bag.Metadata gives back.
func (w *Writer) Metadata(name string, values map[string]string) {
	var pairs []byte
	for _, key := range slices.Sorted(maps.Keys(values)) {
		pairs = appendFields(pairs, key, values[key])
	}
	record := appendRecord(nil, opMetadata, name, pairs)
	w.metadataIndexes = appendRecord(w.metadataIndexes, opMetadataIndex, w.written, uint64(len(record)), name)
	w.metadatas++
	w.write(record)
}

// Offer is how a topic is published, so that a player can do the same.
type Offer struct {
	Type              *msgs.Type
	Reliable, Latched bool
}

// Write adds a message. A topic keeps the offer of its first. Close reports
// any error.
func (w *Writer) Write(m Message, offer Offer) {
	at := uint64(m.Time.UnixNano())
	if w.chunk.messages > 0 && (len(w.records) >= chunkBytes || at >= w.chunk.start+uint64(chunkTime)) {
		w.flush()
	}
	c := w.byTopic[m.Topic]
	if c == nil {
		c = w.addChannel(m.Topic, offer)
	}
	c.index = appendFields(c.index, at, uint64(len(w.records)))
	w.records = appendRecord(w.records, opMessage, c.id, uint32(c.count), at, at, bare(m.Data))
	c.count++
	w.chunk.add(at)
	w.whole.add(at)
}

func (w *Writer) addChannel(topic string, offer Offer) *channel {
	if len(w.channels) >= MaxTopics {
		w.err = cmp.Or(w.err, overLimit("there are more than %d topics", MaxTopics))
	}
	c := &channel{id: uint16(len(w.channels) + 1), topic: topic, messageType: offer.Type, qos: offer.profile()}
	w.channels, w.byTopic[topic] = append(w.channels, c), c
	schema := appendRecord(nil, opSchema, c.id, offer.Type.Name, "ros2msg", offer.Type.Definition())
	record := appendRecord(nil, opChannel, c.id, c.id, topic, "cdr", appendFields(nil, "offered_qos_profiles", c.qos, "topic_type_hash", offer.Type.Hash))
	w.schemas, w.channelRecords = append(w.schemas, schema...), append(w.channelRecords, record...)
	// Outside the chunks, they outlive damage to any one.
	w.write(append(schema, record...))
	return c
}

// flush writes the open chunk and its indexes.
func (w *Writer) flush() {
	w.packed = w.encoder.EncodeAll(w.records, w.packed[:0])
	size, packedSize := uint64(len(w.records)), uint64(len(w.packed))
	w.out = appendRecord(w.out[:0], opChunk, w.chunk.start, w.chunk.end, size, crc32.ChecksumIEEE(w.records), "zstd", packedSize, bare(w.packed))
	length := uint64(len(w.out))
	var offsets []byte
	for _, c := range w.channels {
		if len(c.index) > 0 {
			offsets = appendFields(offsets, c.id, w.written+uint64(len(w.out)))
			w.out, c.index = appendRecord(w.out, opMessageIndex, c.id, c.index), c.index[:0]
		}
	}
	w.chunkIndexes = appendRecord(w.chunkIndexes, opChunkIndex, w.chunk.start, w.chunk.end, w.written, length,
		offsets, uint64(len(w.out))-length, "zstd", packedSize, size)
	w.write(w.out)
	w.records, w.chunk, w.chunks = w.records[:0], span{}, w.chunks+1
}

// Close finishes the bag, and returns the first error since Create.
func (w *Writer) Close() error {
	if w.chunk.messages > 0 {
		w.flush()
	}
	w.write(appendRecord(nil, opDataEnd, uint32(0)))
	w.write(w.summary())
	if err := errors.Join(w.err, w.file.Sync(), w.file.Close()); err != nil || w.folder == "" {
		return err
	}
	return w.writeMetadataFile()
}

// summary is everything from the summary section to the end of the file.
func (w *Writer) summary() (summary []byte) {
	var counts, offsets []byte
	for _, c := range w.channels {
		counts = appendFields(counts, c.id, c.count)
	}
	statistics := appendRecord(nil, opStatistics, w.whole.messages, uint16(len(w.channels)), uint32(len(w.channels)),
		uint32(0), w.metadatas, w.chunks, w.whole.start, w.whole.end, counts)
	for _, group := range [][]byte{w.schemas, w.channelRecords, statistics, w.chunkIndexes, w.metadataIndexes} {
		if len(group) > 0 {
			offsets = appendRecord(offsets, opSummaryOffset, bare(group[:1]), w.written+uint64(len(summary)), uint64(len(group)))
			summary = append(summary, group...)
		}
	}
	summary = appendRecord(append(summary, offsets...), opFooter, w.written, w.written+uint64(len(summary)), uint32(0))
	checked := summary[:len(summary)-4]
	return append(appendFields(checked, crc32.ChecksumIEEE(checked)), mcapMagic...)
}
