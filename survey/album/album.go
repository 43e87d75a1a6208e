// Package album judges picture files: it measures each, and finds what "good
// enough" means from those that an operator accepts.
package album

import (
	"context"
	"fmt"
	"image"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"harrier/algo/quality"
	"harrier/algo/sight"
	"harrier/formats/picture"
)

// Picture is the reading of one file, or why there is none.
type Picture struct {
	File string
	Size image.Point
	quality.Reading
	// Preview is nil unless it was asked for.
	Preview *sight.Preview
	Err     error
}

// maxWorkers bounds the memory: each holds a decoded picture.
const maxWorkers = 8

// Measure reads the named files, and the pictures below the named folders,
// with the named quality measure. The results are in the order given.
func Measure(ctx context.Context, paths []string, measure string, previews bool) ([]Picture, error) {
	newMeasure, err := quality.Measures.Get(measure)
	if err != nil {
		return nil, err
	}
	pictures := list(paths)
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers) {
		workers.Go(func() {
			m := newMeasure()
			for i := taken.Add(1) - 1; i < int64(len(pictures)) && ctx.Err() == nil; i = taken.Add(1) - 1 {
				if p := &pictures[i]; p.Err == nil {
					p.Err = p.read(m, previews)
				}
			}
		})
	}
	workers.Wait()
	return pictures, ctx.Err()
}

func list(paths []string) (pictures []Picture) {
	for _, path := range paths {
		files := []string{path}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			if files, err = picture.FilesIn(path); err != nil {
				pictures = append(pictures, Picture{File: path, Err: err})
			}
		}
		for _, file := range files {
			pictures = append(pictures, Picture{File: file})
		}
	}
	return pictures
}

func (p *Picture) read(m quality.Measure, preview bool) error {
	decoded, err := picture.Read(p.File)
	if err != nil {
		return err
	}
	if p.Size = decoded.Bounds().Size(); min(p.Size.X, p.Size.Y) < quality.MinSidePx {
		return fmt.Errorf("%s: %d×%d pixels are too few to judge: the least is %d a side", p.File, p.Size.X, p.Size.Y, quality.MinSidePx)
	}
	frame := quality.FromImage(decoded)
	if p.Reading = m.Measure(&frame, quality.Hints{}); preview {
		p.Preview = new(sight.Preview)
		quality.Preview(&frame, p.Preview)
	}
	return nil
}
