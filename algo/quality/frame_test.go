package quality_test

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"harrier/algo/quality"
	"harrier/algo/srgb"
	"harrier/formats/picture"
)

var encodings = strings.Fields(`mono8 mono16 rgb8 bgr8 rgba8 bgra8 rgb16 bgr16 rgba16 bgra16 yuyv yuv422_yuy2 uyvy yuv422
	bayer_rggb8 bayer_grbg8 bayer_gbrg8 bayer_bggr8 bayer_rggb16 bayer_grbg16 bayer_gbrg16 bayer_bggr16`)

// encode lays a picture out by the encoding's name alone, with rows padded by
// white. It shares no table with the code under test.
func encode(t *testing.T, p *image.RGBA, encoding string, bigEndian bool) quality.Frame {
	var data []byte
	name, wide := strings.CutSuffix(encoding, "16")
	name = strings.TrimSuffix(name, "8")
	for y := range p.Rect.Dy() {
		for x := range p.Rect.Dx() {
			c := p.RGBAAt(x, y)
			luma, cb, cr := color.RGBToYCbCr(c.R, c.G, c.B)
			samples := map[rune]byte{'r': c.R, 'g': c.G, 'b': c.B, 'a': 255, 'y': luma, 'u': cb, 'v': cr}
			order := name
			switch {
			case name == "mono":
				order = "y"
			case name == "yuyv" || name == "yuv422_yuy2":
				order = "yuyv"[x%2*2:][:2]
			case name == "uyvy" || name == "yuv422":
				order = "uyvy"[x%2*2:][:2]
			case strings.HasPrefix(name, "bayer_"):
				order = name[6+y%2*2+x%2:][:1]
			}
			for _, letter := range order {
				switch v := samples[letter]; {
				case !wide:
					data = append(data, v)
				case bigEndian:
					data = append(data, v, 0x80)
				default:
					data = append(data, 0x80, v)
				}
			}
		}
		data = append(data, bytes.Repeat([]byte{255}, 7)...)
	}
	f, err := quality.NewFrame(encoding, p.Rect.Dx(), p.Rect.Dy(), len(data)/p.Rect.Dy(), bigEndian, data)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestEveryEncodingGivesTheSameReading(t *testing.T) {
	p := tinted(shoot(rough, 384, 288, conditions{smearPx: 5, smearRad: 0.6, transmission: 0.7}))
	frames := map[string]quality.Frame{}
	for _, encoding := range encodings {
		frames[encoding] = encode(t, p, encoding, false)
	}
	frames["big-endian"] = encode(t, p, "mono16", true)
	var asPNG, asJPEG bytes.Buffer
	if png.Encode(&asPNG, p) != nil || jpeg.Encode(&asJPEG, p, &jpeg.Options{Quality: 92}) != nil {
		t.Fatal("cannot encode")
	}
	for name, file := range map[string][]byte{"png": asPNG.Bytes(), "jpeg": asJPEG.Bytes()} {
		decoded, err := picture.Decode(file)
		if err != nil {
			t.Fatal(err)
		}
		frames[name] = quality.FromImage(decoded)
	}

	plain, grey := quality.FromImage(p), frames["mono8"]
	var m quality.Spectral
	var wantPreview, preview [quality.PreviewWidth * quality.PreviewHeight]float32
	quality.Preview(&plain, &wantPreview)
	for name, f := range frames {
		want := m.Measure(&plain, quality.Hints{})
		if strings.HasPrefix(name, "mono") || name == "big-endian" {
			want = m.Measure(&grey, quality.Hints{})
		}
		got := m.Measure(&f, quality.Hints{})
		if math.Abs(got.BlurPx.Value-5) > 0.6 || math.Abs(got.Transmission-want.Transmission) > 0.04 || math.Abs(got.Brightness/want.Brightness-1) > 0.03 {
			t.Errorf("%s reads %+v, want about %+v", name, got, want)
		}
		quality.Preview(&f, &preview)
		for i, v := range preview {
			if math.Abs(float64(v/wantPreview[i]-1)) > 0.18 { // green, luma and a mosaic weigh the tint differently
				t.Fatalf("%s: bin %d of the preview is %v, want about %v", name, i, v, wantPreview[i])
			}
		}
	}
}

func TestASensorsTwelveBitsAreLinearAndNotBlack(t *testing.T) {
	coded := shoot(rough, 288, 192, conditions{smearPx: 4, transmission: 0.6})
	raw := image.NewGray16(coded.Rect)
	for i, v := range coded.Pix {
		raw.SetGray16(i%coded.Stride, i/coded.Stride, color.Gray16{uint16(4095*srgb.Linear8[v] + 0.5)})
	}
	if got, want := measure(raw), measure(coded); math.Abs(got.Quality-want.Quality) > 0.01 || math.Abs(got.Brightness-want.Brightness) > 0.001 {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestABadImageIsRefusedByName(t *testing.T) {
	for _, c := range []struct {
		encoding                   string
		width, height, step, bytes int
		want                       string
	}{
		{"32FC1", 4, 4, 16, 64, `unknown image encoding "32FC1"`},
		{"mono8", 0, 4, 4, 16, "empty"},
		{"rgb8", 4, 4, 11, 64, "step of 11 bytes"},
		{"rgb8", 4, 4, 16, 59, "59 bytes are too few"},
	} {
		_, err := quality.NewFrame(c.encoding, c.width, c.height, c.step, false, make([]byte, c.bytes))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestAnyAcceptedImageGivesFiniteFigures(t *testing.T) {
	var m quality.Spectral
	var preview [quality.PreviewWidth * quality.PreviewHeight]float32
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.OneOf(rapid.IntRange(1, 130), rapid.IntRange(300, 420))
		width, height := side.Draw(t, "width"), side.Draw(t, "height")
		encoding, pattern := rapid.SampledFrom(encodings).Draw(t, "encoding"), rapid.SliceOfN(rapid.Byte(), 1, 300).Draw(t, "pattern")
		for size := 1; ; size++ { // The tightest rows that are accepted.
			data := bytes.Repeat(pattern, width*height*size/len(pattern)+1)[:width*height*size]
			f, err := quality.NewFrame(encoding, width, height, width*size, false, data)
			if err != nil {
				continue
			}
			r := m.Measure(&f, quality.Hints{SmearPx: rapid.Float64().Draw(t, "smear"), WindowPx: rapid.SampledFrom([]int{0, 48, 64}).Draw(t, "window")})
			quality.Preview(&f, &preview)
			sum := r.BlurPx.Value + r.BlurPx.Err + r.SoftnessPx.Value + r.SoftnessPx.Err + r.Noise + r.Contrast + float64(preview[0])
			if math.IsNaN(sum-sum) || !(r.Quality >= 0 && r.Quality <= 1 && r.Transmission >= 0 && r.Transmission <= 1) {
				t.Fatalf("%+v", r)
			}
			return
		}
	})
}
