package report

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"image"
	"image/jpeg"
	"image/png"

	"harrier/survey/logbook"
)

const maxPictures = 8

type picture struct {
	*logbook.Sample
	Frame, Preview template.URL
}

// samplePictures returns pictures spread over those of the flight.
func samplePictures(f *logbook.Flight) ([]picture, error) {
	pictures := make([]picture, min(maxPictures, len(f.Pictures)))
	for i := range pictures {
		from, to := f.Pictures[i*len(f.Pictures)/len(pictures)], &pictures[i]
		to.Sample = &f.Samples[from.Sample]
		var err error
		if to.Frame, err = jpegURL(from.Frame); err != nil {
			return nil, err
		}
		if from.Preview != nil {
			if to.Preview, err = pngURL(from.Preview); err != nil {
				return nil, err
			}
		}
	}
	return pictures, nil
}

func jpegURL(img image.Image) (template.URL, error) {
	var file bytes.Buffer
	err := jpeg.Encode(&file, img, &jpeg.Options{Quality: 85})
	return dataURL("image/jpeg", file.Bytes()), err
}

func pngURL(img image.Image) (template.URL, error) {
	var file bytes.Buffer
	err := png.Encode(&file, img)
	return dataURL("image/png", file.Bytes()), err
}

func dataURL(kind string, data []byte) template.URL {
	return template.URL("data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data))
}
