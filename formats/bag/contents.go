package bag

import (
	"math"
	"time"
)

// contents is what one file holds. Times are nanoseconds.
type contents struct {
	topics     map[string]*Topic
	metadata   map[string]map[string]string
	start, end int64
	shuffled   bool
}

// jitter is how far out of order a recorder may store messages.
const jitter = int64(500 * time.Millisecond)

func newContents() *contents {
	return &contents{topics: map[string]*Topic{}, metadata: map[string]map[string]string{}, start: math.MaxInt64, end: math.MinInt64}
}

// topic returns the topic of that name, adding it if it is new.
func (c *contents) topic(name, messageType string) (*Topic, error) {
	if c.topics[name] == nil {
		if len(c.topics) >= MaxTopics {
			return nil, overLimit("there are more than %d topics", MaxTopics)
		}
		if max(len(name), len(messageType)) > maxNameBytes {
			return nil, overLimit("a topic's name or type is longer than %d bytes", maxNameBytes)
		}
		c.topics[name] = &Topic{Name: name, Type: messageType}
	}
	return c.topics[name], nil
}

// cover notes that the next messages stored lie between two times.
func (c *contents) cover(start, end int64) {
	c.shuffled = c.shuffled || start < c.end && c.end-start > jitter
	c.start, c.end = min(c.start, start), max(c.end, end)
}
