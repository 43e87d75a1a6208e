package msgs

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"harrier/internal/shared"
	"harrier/msgs/internal/idl"
)

func TestGeneratedCodeMatchesTheDefinitions(t *testing.T) {
	want, err := idl.Generate(os.DirFS("."))
	if err != nil {
		t.Fatal(err)
	}
	if have, _ := filepath.Glob("*" + idl.Suffix); len(have) != len(want) {
		t.Errorf("%d generated files for %d definitions: run go generate ./msgs", len(have), len(want))
	}
	for name, source := range want {
		if have, _ := os.ReadFile(name); !bytes.Equal(have, source) {
			t.Errorf("%s is out of date: run go generate ./msgs", name)
		}
	}
}

// vector is a message as real ROS 2 serialized it.
type vector struct {
	Type   string
	Hash   string `json:"type_hash"`
	Fields json.RawMessage
	Hex    string
}

func golden(t testing.TB) (jazzy, humble []vector) {
	text, err := os.ReadFile(shared.Path(t, "ros2/cdr-golden.json"))
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		Vectors []vector
		Humble  []vector `json:"humble_vectors"`
	}
	if err := json.Unmarshal(text, &file); err != nil || len(file.Vectors) == 0 {
		t.Fatalf("no vectors: %v", err)
	}
	return file.Vectors, file.Humble
}

// fill sets m from the vector's fields, whose names differ from Go's in
// letter case and underscores alone, and returns the vector's bytes.
func (v vector) fill(t testing.TB, m Message) []byte {
	parts := strings.Split(string(v.Fields), `"`)
	for i := 1; i+1 < len(parts); i += 2 {
		if strings.HasPrefix(parts[i+1], ":") {
			parts[i] = strings.ReplaceAll(parts[i], "_", "")
		}
	}
	in := json.NewDecoder(strings.NewReader(strings.Join(parts, `"`)))
	in.DisallowUnknownFields()
	if err := in.Decode(m); err != nil {
		t.Fatal(err)
	}
	wire, err := hex.DecodeString(v.Hex)
	if err != nil {
		t.Fatal(err)
	}
	return wire
}

func TestBytesAndHashesMatchJazzy(t *testing.T) {
	vectors, _ := golden(t)
	for _, v := range vectors {
		t.Run(v.Type, func(t *testing.T) {
			typ := types[v.Type]
			if typ.Hash != v.Hash {
				t.Errorf("hash %s, want %s", typ.Hash, v.Hash)
			}
			m := typ.New()
			wire := v.fill(t, m)
			if got := m.AppendCDR([]byte("odd"))[3:]; !bytes.Equal(got, wire) {
				t.Errorf("encoded\n%x, want\n%x", got, wire)
			}
			decoded := typ.New()
			if err := decoded.DecodeCDR(append(wire[:len(wire):len(wire)], 0xff, 0xff, 0xff)); err != nil {
				t.Fatal(err)
			}
			if got := decoded.AppendCDR(nil); !bytes.Equal(got, wire) {
				t.Errorf("decoded %+v, want %+v", decoded, m)
			}
		})
	}
}

func TestHumblesShortRangeAndWideGidAreRead(t *testing.T) {
	_, vectors := golden(t)
	for i, pair := range [][2]Message{
		{&Range{Variance: 9}, &Range{}},
		{&HumbleParticipantEntitiesInfo{}, &HumbleParticipantEntitiesInfo{}},
	} {
		got, want := pair[0], pair[1]
		if err := got.DecodeCDR(vectors[i].fill(t, want)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("decoded %+v (%v), want %+v", got, err, want)
		}
	}
}
