package logbook

import (
	"image"

	"harrier/algo/quality"
	"harrier/formats/picture"
	"harrier/msgs"
)

// An album keeps a few pictures, evenly spread over a flight of any length.
type album struct {
	kept []keepsake
	// Every picture whose count is a multiple of 1<<thinned is kept.
	count, thinned int
	latest         msgs.Time
	// preview is the last one to arrive, which may be before its picture.
	preview msgs.Image
}

type keepsake struct {
	stamp          msgs.Time
	frame, preview image.Image
}

const mostPictures, widthPx, heightPx = 24, 640, 480

func (a *album) onFrame(m *msgs.Image) {
	a.offer(m.Header.Stamp, func() image.Image { return middle(m) })
}

func (a *album) onCompressed(m *msgs.CompressedImage) {
	a.offer(m.Header.Stamp, func() image.Image {
		decoded, err := picture.Decode(m.Data)
		if err != nil {
			return nil
		}
		frame := quality.FromImage(decoded)
		return frame.Middle(widthPx, heightPx)
	})
}

func (a *album) onPreview(m *msgs.Image) {
	if n := len(a.kept); n > 0 && a.kept[n-1].stamp == m.Header.Stamp {
		a.kept[n-1].preview = middle(m)
	}
	data := append(a.preview.Data[:0], m.Data...)
	a.preview = *m
	a.preview.Data = data
}

// offer keeps a picture if its turn has come. One that cannot be read is the quality node's to report.
func (a *album) offer(stamp msgs.Time, read func() image.Image) {
	if a.count > 0 && stamp == a.latest {
		return
	}
	a.latest = stamp
	if a.count++; (a.count-1)%(1<<a.thinned) != 0 {
		return
	}
	k := keepsake{stamp: stamp, frame: read()}
	if k.frame == nil {
		return
	}
	if a.preview.Header.Stamp == stamp {
		k.preview = middle(&a.preview)
	}
	if a.kept = append(a.kept, k); len(a.kept) > mostPictures {
		for i := 0; i < len(a.kept); i += 2 {
			a.kept[i/2] = a.kept[i]
		}
		a.kept, a.thinned = a.kept[:(len(a.kept)+1)/2], a.thinned+1
	}
}

func middle(m *msgs.Image) image.Image {
	frame, err := quality.NewFrame(m.Encoding, int(m.Width), int(m.Height), int(m.Step), m.IsBigendian != 0, m.Data)
	if err != nil {
		return nil
	}
	return frame.Middle(widthPx, heightPx)
}
