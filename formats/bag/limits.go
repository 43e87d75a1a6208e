package bag

import (
	"errors"
	"fmt"
)

// The limits past which a bag is refused.
const (
	MaxMessageBytes = 128 << 20
	// MaxChunkBytes is for an MCAP chunk, once it is unpacked.
	MaxChunkBytes = 256 << 20
	MaxTopics     = 10_000
	// A file may unpack to FreeBytes, and MaxExpansion times its own size.
	FreeBytes    = 1 << 30
	MaxExpansion = 1000

	maxNameBytes = 1024
	// maxNoteBytes is for a file's MCAP metadata together, and for metadata.yaml.
	maxNoteBytes = 16 << 20
)

// ErrLimit is in the error for a bag that is past a limit.
var ErrLimit = errors.New("refused as too large")

func overLimit(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrLimit, fmt.Sprintf(format, args...))
}

// damage is a fault in a file that leaves the rest of the bag worth reading.
type damage string

func (d damage) Error() string { return string(d) }

const errCut = damage("the file is cut off or damaged; everything before that point was read")

const errCutAtStart = damage("the file is cut off or damaged before anything that can be read")

func isDamage(err error) bool {
	var d damage
	return errors.As(err, &d)
}
