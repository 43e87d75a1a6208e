package bag

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const metadataFile = "metadata.yaml"

// filesOf lists the storage files of a bag.
func filesOf(path string, note func(file string, problem error)) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		if !strings.EqualFold(info.Name(), metadataFile) {
			return []string{path}, nil
		}
		path = filepath.Dir(path)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var present []string
	for _, entry := range entries {
		kind := filepath.Ext(strings.TrimSuffix(strings.ToLower(entry.Name()), ".zstd"))
		if (kind == ".mcap" || kind == ".db3") && !strings.HasPrefix(entry.Name(), ".") {
			present = append(present, entry.Name())
		}
	}
	if len(present) == 0 {
		return nil, fmt.Errorf("%s is not a bag: it holds no .mcap or .db3 file", path)
	}
	listed, err := listedIn(filepath.Join(path, metadataFile))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		note(metadataFile, fmt.Errorf("passed over: %w", err))
	}
	for _, name := range listed {
		if !slices.Contains(present, name) && !slices.Contains(present, twinOf(name)) {
			note(name, errors.New("listed in "+metadataFile+", but missing"))
		}
	}
	var files []string
	for _, name := range present {
		// Both forms are left by a player, which unpacks the listed one, and by a
		// recorder that was stopped while packing, which lists nothing.
		twin := twinOf(name)
		if slices.Contains(present, twin) && !slices.Contains(listed, name) && (slices.Contains(listed, twin) || len(twin) < len(name)) {
			continue
		}
		files = append(files, filepath.Join(path, name))
	}
	return files, nil
}

// twinOf is the name of a file's packed or unpacked form.
func twinOf(name string) string {
	if plain, packed := strings.CutSuffix(name, ".zstd"); packed {
		return plain
	}
	return name + ".zstd"
}

// listedIn returns the names of the files that a metadata.yaml lists. All else
// in it is also in those files, which are there after a power loss too.
func listedIn(path string) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var metadata struct {
		Bag struct {
			Files []string `yaml:"relative_file_paths"`
		} `yaml:"rosbag2_bagfile_information"`
	}
	if err := yaml.NewDecoder(io.LimitReader(file, maxNoteBytes)).Decode(&metadata); err != nil {
		return nil, err
	}
	// Early versions put the bag's folder before each name.
	for i, name := range metadata.Bag.Files {
		metadata.Bag.Files[i] = name[strings.LastIndexAny(name, `/\`)+1:]
	}
	return metadata.Bag.Files, nil
}

// openStorage tells a file's format by its first bytes.
func openStorage(ctx context.Context, path string, note func(error)) (storage, error) {
	in, err := openSource(path)
	if err != nil {
		return nil, err
	}
	defer in.file.Close()
	head, err := in.Peek(len(sqliteMagic))
	switch magic := string(head); {
	case strings.HasPrefix(magic, mcapMagic):
		return &mcapFile{path: path, note: note}, nil
	case magic == sqliteMagic:
		return openSQLite(ctx, in, note)
	case strings.HasPrefix(magic, "#ROSBAG V"):
		return nil, errors.New("this is a ROS 1 bag: convert it with rosbags-convert")
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case magic == "":
		return nil, damage("the file is empty")
	}
	return nil, damage("not an MCAP or SQLite file")
}

// source reads a file from its start, unpacking it if it is zstd as a whole.
type source struct {
	*bufio.Reader
	file   *os.File
	size   int64
	packed bool
	left   *allowance
}

func openSource(path string) (*source, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, damage("not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	const bufferBytes = 32 << 10
	s := &source{Reader: bufio.NewReaderSize(file, bufferBytes), file: file, size: info.Size(), left: allowanceFor(info.Size())}
	if head, _ := s.Peek(len(zstdMagic)); string(head) == zstdMagic {
		decoder, err := newZstd(s.Reader)
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		s.Reader, s.packed = bufio.NewReaderSize(metered{decoder, s.left}, bufferBytes), true
	}
	return s, nil
}

// skip passes over n bytes, without reading them if it can.
func (s *source) skip(n int64) error {
	if s.packed || n <= int64(s.Buffered()) {
		_, err := s.Discard(int(n))
		return err
	}
	if n > s.size {
		return errCut
	}
	at, err := s.file.Seek(n-int64(s.Buffered()), io.SeekCurrent)
	if s.Reset(s.file); at > s.size {
		return errCut
	}
	return err
}
