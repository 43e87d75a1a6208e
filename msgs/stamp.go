package msgs

import "time"

// NewTime converts t to a stamp. A time before 1970, such as the zero time,
// gives the zero stamp.
func NewTime(t time.Time) Time {
	if t.Unix() < 0 {
		return Time{}
	}
	return Time{Sec: int32(t.Unix()), Nanosec: uint32(t.Nanosecond())}
}

// Time converts the stamp. The zero stamp is the start of 1970.
func (t Time) Time() time.Time { return time.Unix(int64(t.Sec), int64(t.Nanosec)) }

// NewHeader returns the header of a message about time t in a frame.
func NewHeader(t time.Time, frame string) Header {
	return Header{Stamp: NewTime(t), FrameID: frame}
}
