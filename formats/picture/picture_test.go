package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func samples(t testing.TB) (asPNG, asJPEG []byte) {
	var p, j bytes.Buffer
	small := image.NewGray(image.Rect(0, 0, 16, 8))
	if png.Encode(&p, small) != nil || jpeg.Encode(&j, small, nil) != nil {
		t.Fatal("cannot encode")
	}
	return p.Bytes(), j.Bytes()
}

func TestBombsAndDamageAreRefusedByName(t *testing.T) {
	asPNG, asJPEG := samples(t)
	claiming := func(side uint32) []byte {
		file := slices.Clone(asPNG)
		binary.BigEndian.PutUint32(file[16:], side)
		binary.BigEndian.PutUint32(file[20:], side)
		binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
		return file
	}
	hugeJPEG := slices.Clone(asJPEG)
	copy(hugeJPEG[bytes.Index(hugeJPEG, []byte{0xff, 0xc0})+5:], "\xff\xff\xff\xff")
	for want, file := range map[string][]byte{
		"100000×100000 pixels, and the limit is 160 megapixels": claiming(100_000),
		"claims 12000×12000 pixels":                             claiming(12_000),
		"65535×65535 pixels":                                    hugeJPEG,
		"more than 200 scans":                                   slices.Concat(asJPEG[:len(asJPEG)-2], bytes.Repeat(asJPEG[bytes.Index(asJPEG, []byte{0xff, 0xda}):len(asJPEG)-2], 300)),
		"damaged png":                                           asPNG[:len(asPNG)-20],
		"damaged jpeg":                                          asJPEG[:len(asJPEG)-20],
		"not a JPEG or PNG":                                     []byte("GIF89a"),
	} {
		if _, err := Decode(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAFolderListsItsPicturesInAnyLetterCase(t *testing.T) {
	dir := t.TempDir()
	if _, err := FilesIn(dir); err == nil {
		t.Error("an empty folder was accepted")
	}
	asPNG, _ := samples(t)
	if err := os.Mkdir(filepath.Join(dir, "day 2"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"a.JPG", "._a.JPG", "notes.txt", "day 2/b.png"} {
		if err := os.WriteFile(filepath.Join(dir, name), asPNG, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	files, err := FilesIn(dir)
	if want := []string{filepath.Join(dir, "a.JPG"), filepath.Join(dir, "day 2", "b.png")}; err != nil || !slices.Equal(files, want) {
		t.Fatalf("got %v, %v", files, err)
	}
	if p, err := Read(files[0]); err != nil || p.Bounds().Dx() != 16 {
		t.Errorf("a PNG under a JPEG's name: %v", err)
	}
}
