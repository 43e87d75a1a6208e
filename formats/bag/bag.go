// Package bag reads rosbag2 recordings, in MCAP or SQLite, and writes them in
// MCAP. Its memory does not grow with a recording's length.
//
// Damage is not an error. A bag that was cut off gives everything before the
// cut, and Notes say what was wrong. A bag past one of the limits is refused.
package bag

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"time"
)

// Topic is one of a bag's topics.
type Topic struct {
	// Type is such as nav_msgs/msg/Odometry.
	Name, Type string
	Count      int64
}

// Message is a recorded message. Data is valid until the next one is read.
type Message struct {
	Topic string
	// Time is when it was recorded.
	Time time.Time
	Data []byte
}

// Bag is an open recording.
type Bag struct {
	// Topics are in order of name.
	Topics []Topic
	// Start and End are the times of the first and last messages.
	Start, End time.Time
	// Metadata holds the MCAP metadata records, by name.
	Metadata map[string]map[string]string
	// Notes say what was damaged or missing. Messages may add to them.
	Notes []string

	parts []part
	// shuffled is whether messages are stored far out of the order of time.
	shuffled bool
}

// storage is one file of a bag.
type storage interface {
	// survey finds what the file holds, reading as little as it can.
	survey(ctx context.Context) (*contents, error)
	// read gives the messages on the wanted topics to yield, and returns its error.
	read(ctx context.Context, wanted []string, yield func(Message) error) error
	close() error
}

type part struct {
	storage
	*contents
	name string
}

// Open surveys a bag, given its folder, its metadata.yaml or one of its files.
func Open(ctx context.Context, path string) (*Bag, error) {
	b := &Bag{Metadata: map[string]map[string]string{}}
	files, err := filesOf(path, b.note)
	if err != nil {
		return nil, err
	}
	var unreadable []error
	for _, file := range files {
		switch err := b.add(ctx, file); {
		case isDamage(err):
			if errors.Is(err, errCut) {
				err = errCutAtStart
			}
			unreadable = append(unreadable, fmt.Errorf("%s: %w", file, err))
			b.note(filepath.Base(file), err)
		case err != nil:
			return nil, errors.Join(fmt.Errorf("%s: %w", file, err), b.Close())
		}
	}
	if len(b.parts) == 0 {
		return nil, errors.Join(unreadable...)
	}
	if err := b.merge(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), b.Close())
	}
	return b, nil
}

func (b *Bag) add(ctx context.Context, file string) error {
	name := filepath.Base(file)
	s, err := openStorage(ctx, file, func(err error) { b.note(name, err) })
	if err != nil {
		return err
	}
	c, err := s.survey(ctx)
	if err != nil {
		return errors.Join(err, s.close())
	}
	b.parts = append(b.parts, part{s, c, name})
	return nil
}

// merge adds up what the files hold.
func (b *Bag) merge() error {
	slices.SortStableFunc(b.parts, func(p, q part) int { return cmp.Compare(p.start, q.start) })
	whole := newContents()
	for _, p := range b.parts {
		for _, t := range p.topics {
			sum, err := whole.topic(t.Name, t.Type)
			if err != nil {
				return err
			}
			sum.Count += t.Count
		}
		if p.start <= p.end {
			whole.cover(p.start, p.end)
		}
		b.shuffled = b.shuffled || p.shuffled || whole.shuffled
		maps.Copy(b.Metadata, p.metadata)
	}
	for _, name := range slices.Sorted(maps.Keys(whole.topics)) {
		b.Topics = append(b.Topics, *whole.topics[name])
	}
	if whole.start <= whole.end {
		b.Start, b.End = time.Unix(0, whole.start), time.Unix(0, whole.end)
	}
	return nil
}

func (b *Bag) note(file string, problem error) {
	const mostNotes = 20
	if text := file + ": " + problem.Error(); len(b.Notes) < mostNotes && !slices.Contains(b.Notes, text) {
		b.Notes = append(b.Notes, text)
	}
}

// Close releases the files, and removes any that were unpacked.
func (b *Bag) Close() (err error) {
	for _, p := range b.parts {
		err = errors.Join(err, p.close())
	}
	return err
}

// Messages gives the messages on some topics, in the order of time to within
// half a second. It ends after an error.
func (b *Bag) Messages(ctx context.Context, topics ...string) iter.Seq2[Message, error] {
	if !b.shuffled {
		return b.stored(ctx, topics)
	}
	// Programs that convert recordings often write one topic after another.
	var each []iter.Seq2[Message, error]
	for _, topic := range topics {
		each = append(each, b.stored(ctx, []string{topic}))
	}
	return interleave(each)
}

var errEnough = errors.New("no more messages are wanted")

// stored gives messages in the order in which they are stored.
func (b *Bag) stored(ctx context.Context, topics []string) iter.Seq2[Message, error] {
	return func(yield func(Message, error) bool) {
		for _, p := range b.parts {
			err := p.read(ctx, topics, func(m Message) error {
				if !yield(m, nil) {
					return errEnough
				}
				return nil
			})
			if errors.Is(err, errEnough) {
				return
			} else if err != nil {
				yield(Message{}, fmt.Errorf("%s: %w", p.name, err))
				return
			}
		}
	}
}

// interleave merges sequences that are each in the order of time.
func interleave(sequences []iter.Seq2[Message, error]) iter.Seq2[Message, error] {
	type cursor struct {
		next func() (Message, error, bool)
		head Message
		err  error
		ok   bool
	}
	return func(yield func(Message, error) bool) {
		cursors := make([]cursor, len(sequences))
		for i, sequence := range sequences {
			c := &cursors[i]
			var stop func()
			c.next, stop = iter.Pull2(sequence)
			defer stop()
			c.head, c.err, c.ok = c.next()
		}
		for {
			var first *cursor
			for i := range cursors {
				// An error has the zero time, and so comes at once.
				if c := &cursors[i]; c.ok && (first == nil || c.head.Time.Before(first.head.Time)) {
					first = c
				}
			}
			if first == nil || !yield(first.head, first.err) || first.err != nil {
				return
			}
			first.head, first.err, first.ok = first.next()
		}
	}
}
