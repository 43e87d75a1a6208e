package bag

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"os"
)

// row is a row of the table of messages.
type row struct {
	topic, time, length int64
	data                []byte
}

// pages reads an SQLite file without its trees
// (https://sqlite.org/fileformat2.html). A tree's upper pages are written after
// its leaves, so SQLite itself can lose every message of a file that is cut off.
type pages struct {
	file *os.File
	// size is that of a page, and usable that less what extensions reserve.
	size, usable, count int64
	// cut is whether the file is shorter than its header says.
	cut            bool
	payload, spill []byte
}

var big = binary.BigEndian

func openPages(path string) (*pages, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	var header [100]byte
	length, err := file.Seek(0, io.SeekEnd)
	if err == nil {
		_, err = file.ReadAt(header[:], 0)
	}
	// The largest size, 65536, is written as 1.
	size := int64(header[16])<<8 | int64(header[17])<<16
	if err != nil || size < 512 || bits.OnesCount64(uint64(size)) != 1 {
		return nil, errors.Join(errCut, err, file.Close())
	}
	p := &pages{file: file, size: size, usable: size - int64(header[20]), count: length / size, spill: make([]byte, size)}
	p.cut = p.count < int64(big.Uint32(header[28:]))
	return p, nil
}

// salvage visits each whole message in the file's leaves, in the file's order.
func (p *pages) salvage(ctx context.Context, visit func(row) error) error {
	const tableLeaf = 0x0d
	page := make([]byte, p.size)
	// No page belongs to two messages, so a sound file never runs out of these.
	spills := p.count
	for number := int64(1); number < p.count; number++ {
		if _, err := p.file.ReadAt(page, number*p.size); err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		cells := int64(big.Uint16(page[3:]))
		if page[0] != tableLeaf || 8+2*cells > p.usable {
			continue
		}
		for i := range cells {
			offset := min(int64(big.Uint16(page[8+2*i:])), p.usable)
			if r, ok := messageIn(p.cell(page[offset:p.usable], &spills)); ok {
				if err := visit(r); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// cell returns a leaf cell's payload, or nil if it is not all there.
func (p *pages) cell(cell []byte, spills *int64) []byte {
	length, cell := varint(cell)
	_, cell = varint(cell) // the row's id
	local, least := length, (p.usable-12)*32/255-23
	if most := p.usable - 35; length > most {
		if local = least + (length-least)%(p.usable-4); local > most {
			local = least
		}
	}
	if length <= 0 || length > MaxMessageBytes+64 || local > int64(len(cell)) {
		return nil
	}
	p.payload = append(p.payload[:0], cell[:local]...)
	for link := cell[local:]; int64(len(p.payload)) < length; link = p.spill {
		if *spills--; len(link) < 4 || *spills < 0 {
			return nil
		}
		if _, err := p.file.ReadAt(p.spill, (int64(big.Uint32(link))-1)*p.size); err != nil {
			return nil
		}
		p.payload = append(p.payload, p.spill[4:min(p.usable, 4+length-int64(len(p.payload)))]...)
	}
	return p.payload
}

// messageIn reads a record of the columns id, topic_id, timestamp and data. No
// other table of a bag has records of that shape.
func messageIn(record []byte) (r row, ok bool) {
	headerBytes, header := varint(record)
	var kinds [4]int64
	for i := range kinds {
		kinds[i], header = varint(header)
	}
	const null, firstBlob = 0, 12
	if int64(len(record)-len(header)) != headerBytes || kinds[0] != null || kinds[3] < firstBlob || kinds[3]%2 != 0 {
		return r, false
	}
	body := fields{rest: header}
	integer := func(kind int64) (v int64) {
		switch kind {
		case 1, 2, 3, 4, 5, 6:
			for _, b := range body.take([]uint64{1, 2, 3, 4, 6, 8}[kind-1]) {
				v = v<<8 | int64(b)
			}
		case 8, 9: // the constants 0 and 1
			v = kind - 8
		default:
			body.short = true
		}
		return v
	}
	r = row{topic: integer(kinds[1]), time: integer(kinds[2]), length: (kinds[3] - firstBlob) / 2}
	r.data = body.take(uint64(r.length))
	return r, !body.short
}

// varint reads SQLite's big-endian integer of up to 8 bytes, or gives -1.
func varint(b []byte) (v int64, rest []byte) {
	for i, digit := range b[:min(len(b), 8)] {
		if v = v<<7 | int64(digit&0x7f); digit < 0x80 {
			return v, b[i+1:]
		}
	}
	return -1, nil
}
