// Package picture decodes JPEG and PNG files, and refuses those that would
// take more memory than any survey camera's picture.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // registers the format
	_ "image/png"  // registers the format
	"io"
	"os"
)

// The limits on one picture.
const (
	MaxPixels = 160_000_000
	MaxBytes  = 512 << 20
	// A picture of more than smallPixels must have a byte for every
	// maxPixelsPerByte. A JPEG of real ground has ten.
	smallPixels      = 25_000_000
	maxPixelsPerByte = 100
	// Each scan of a progressive JPEG is a pass over the picture. Encoders make ten.
	maxScans = 200
)

// Size is that of a JPEG or PNG picture which is within the limits.
func Size(data []byte) (size image.Point, err error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if errors.Is(err, image.ErrFormat) {
		return size, errors.New("not a JPEG or PNG picture")
	} else if err != nil {
		return size, fmt.Errorf("damaged %s picture: %w", format, err)
	}
	pixels := int64(config.Width) * int64(config.Height)
	if pixels > MaxPixels {
		return size, fmt.Errorf("the picture has %d×%d pixels, and the limit is %d megapixels", config.Width, config.Height, MaxPixels/1_000_000)
	}
	if pixels > smallPixels && pixels > int64(len(data))*maxPixelsPerByte {
		return size, fmt.Errorf("the picture claims %d×%d pixels in %d bytes, and the limit is %d pixels a byte", config.Width, config.Height, len(data), maxPixelsPerByte)
	}
	// The marker also turns up by chance in what cameras append, once in 64 KiB.
	if format == "jpeg" && bytes.Count(data, []byte{0xff, 0xda}) > maxScans+len(data)>>15 {
		return size, fmt.Errorf("the picture has more than %d scans", maxScans)
	}
	return image.Pt(config.Width, config.Height), nil
}

// Decode decodes a JPEG or PNG picture.
func Decode(data []byte) (image.Image, error) {
	if _, err := Size(data); err != nil {
		return nil, err
	}
	picture, format, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("damaged %s picture: %w", format, err)
	}
	return picture, nil
}

// LeastNoise is the noise, as a share of mid-grey, that a file's compression is
// worth. JPEG hides the sensor's noise, but erases faint detail along with it.
func LeastNoise(data []byte) float64 {
	if bytes.HasPrefix(data, []byte("\xff\xd8")) {
		return 0.035 // two grey levels
	}
	return 0
}

// Read decodes the picture in a file. Its errors name the file.
func Read(path string) (image.Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s: the file is over the limit of %d MiB", path, MaxBytes>>20)
	}
	picture, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return picture, nil
}
