// Package album judges picture files: it measures each, and finds what "good
// enough" means from those that an operator accepts.
package album

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"harrier/algo/quality"
	"harrier/formats/picture"
)

// Picture is the reading of one file, or why there is none.
type Picture struct {
	File string
	quality.Reading
	Err error
}

// maxWorkers bounds the memory: each holds a decoded picture.
const maxWorkers = 8

// Measure reads the named files, and the pictures below the named folders,
// with the named quality measure. The results are in the order given.
func Measure(ctx context.Context, paths []string, measure string) ([]Picture, error) {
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
					p.Reading, p.Err = read(p.File, m)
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

func read(file string, m quality.Measure) (quality.Reading, error) {
	decoded, err := picture.Read(file)
	if err != nil {
		return quality.Reading{}, err
	}
	frame := quality.FromImage(decoded)
	if width, height := frame.Size(); min(width, height) < quality.MinSidePx {
		return quality.Reading{}, fmt.Errorf("%s: %d×%d pixels are too few to judge: the least is %d a side", file, width, height, quality.MinSidePx)
	}
	return m.Measure(&frame, quality.Hints{}), nil
}
