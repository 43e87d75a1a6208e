package aircraft

import "harrier/msgs"

// blankContrast is less than any ground shows through any haze that can be flown in.
const blankContrast = 0.002

// Blank reports a covered lens or a whiteout, from which nothing may be learned.
// A verdict that comes from a detector has no measures, and so no noise.
func Blank(m *msgs.CameraQuality) bool { return !m.Usable && m.Noise > 0 && m.Contrast < blankContrast }
