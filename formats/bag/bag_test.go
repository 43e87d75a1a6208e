package bag

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/csv"
	"errors"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"pgregory.net/rapid"

	"harrier/internal/shared"
	"harrier/msgs"
)

type failer interface{ Fatal(...any) }

func must(t failer, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

// readAll opens a bag and copies out every message.
func readAll(path string) (b *Bag, all []Message, err error) {
	if b, err = Open(context.Background(), path); err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, b.Close()) }()
	var names []string
	for _, t := range b.Topics {
		names = append(names, t.Name)
	}
	for m, err := range b.Messages(context.Background(), names...) {
		if err != nil {
			return b, all, err
		}
		m.Data = slices.Clone(m.Data)
		all = append(all, m)
	}
	return b, all, nil
}

func saved(t testing.TB, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, data, 0o600))
	return path
}

func load(t failer, path string) []byte {
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

// flight makes messages of noise on two topics, 0.1 s apart.
func flight(count, bytesEach int) (all []Message) {
	noise := rand.NewChaCha8([32]byte{})
	for i := range count {
		data := make([]byte, bytesEach+i%7)
		_, _ = noise.Read(data[4:])
		all = append(all, Message{[]string{"/a", "/b"}[i%2], time.Unix(1_700_000_000, int64(i)*1e8), data})
	}
	return all
}

func recordMCAP(t failer, path string, all []Message) string {
	w, err := Create(path)
	must(t, err)
	w.Metadata("notes", map[string]string{"pilot": "none"})
	for _, m := range all {
		w.Write(m, Offer{Type: new(msgs.String).MessageType()})
	}
	must(t, w.Close())
	return path
}

// recordSQLite writes rosbag2's tables, and leaves the database open.
func recordSQLite(t testing.TB, path, journal string, all []Message) *sql.DB {
	db, err := sql.Open("sqlite", path)
	must(t, err)
	t.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(1)
	_, err = db.Exec(`PRAGMA page_size=512; PRAGMA synchronous=OFF; PRAGMA journal_mode=` + journal + `;
		CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT NOT NULL, type TEXT NOT NULL, serialization_format TEXT NOT NULL);
		CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER NOT NULL, timestamp INTEGER NOT NULL, data BLOB NOT NULL);
		CREATE INDEX timestamp_idx ON messages (timestamp ASC);
		INSERT INTO topics VALUES (1, '/a', 'std_msgs/msg/String', 'cdr'), (2, '/b', 'std_msgs/msg/String', 'cdr'); BEGIN`)
	must(t, err)
	for _, m := range all {
		_, err = db.Exec("INSERT INTO messages(topic_id, timestamp, data) VALUES (?, ?, ?)", m.Topic[1]-'a'+1, m.Time.UnixNano(), m.Data)
		must(t, err)
	}
	_, err = db.Exec("COMMIT")
	must(t, err)
	return db
}

func zstdOf(t failer, from io.Reader) []byte {
	var packed bytes.Buffer
	w, err := zstd.NewWriter(&packed, zstd.WithEncoderLevel(zstd.SpeedFastest))
	must(t, err)
	_, err = io.Copy(w, from)
	must(t, errors.Join(err, w.Close()))
	return packed.Bytes()
}

// unindexed starts an MCAP file by hand, and recordsOf continues it.
func unindexed() []byte {
	file := appendRecord([]byte(mcapMagic), opHeader, "ros2", "")
	file = appendRecord(file, opSchema, uint16(1), "std_msgs/msg/String", "ros2msg", "string data")
	file = appendRecord(file, opChannel, uint16('a'), uint16(1), "/a", "cdr", "")
	return appendRecord(file, opChannel, uint16('b'), uint16(1), "/b", "cdr", "")
}

func recordsOf(all []Message) (records []byte) {
	for _, m := range all {
		records = appendRecord(records, opMessage, uint16(m.Topic[1]), uint32(0), uint64(m.Time.UnixNano()), uint64(0), bare(m.Data))
	}
	return records
}

func chunkOf(method string, size int, sum uint32, packed []byte) []byte {
	return appendRecord(nil, opChunk, uint64(0), uint64(0), uint64(size), sum, method, uint64(len(packed)), bare(packed))
}

var ending = append(appendRecord(nil, opFooter, uint64(0), uint64(0), uint32(0)), mcapMagic...)

// everyForm stores the same messages in each way that a recorder can.
func everyForm(t testing.TB, all []Message) map[string][]byte {
	dir, records := t.TempDir(), recordsOf(all)
	var asLZ4 bytes.Buffer
	w := lz4.NewWriter(&asLZ4)
	must(t, w.Apply(lz4.BlockSizeOption(lz4.Block64Kb)))
	_, err := w.Write(records)
	must(t, errors.Join(err, w.Close()))
	must(t, recordSQLite(t, filepath.Join(dir, "x.db3"), "MEMORY", all).Close())
	forms := map[string][]byte{
		"indexed.mcap": load(t, recordMCAP(t, filepath.Join(dir, "x.mcap"), all)),
		"loose.mcap":   slices.Concat(unindexed(), records, ending),
		"plain.mcap":   slices.Concat(unindexed(), chunkOf("", len(records), crc32.ChecksumIEEE(records), records), ending),
		"lz4.mcap":     slices.Concat(unindexed(), chunkOf("lz4", len(records), 0, asLZ4.Bytes()), ending),
		"plain.db3":    load(t, filepath.Join(dir, "x.db3")),
	}
	for _, name := range []string{"plain.mcap", "plain.db3"} {
		forms[name+".zstd"] = zstdOf(t, bytes.NewReader(forms[name]))
	}
	return forms
}

func TestBagsWrittenByOthersGiveTheirListedCounts(t *testing.T) {
	root := shared.Path(t, "data/bags")
	rows, err := csv.NewReader(bytes.NewReader(load(t, filepath.Join(root, "topics.csv")))).ReadAll()
	must(t, err)
	want := map[string][]Topic{}
	for _, row := range rows[1:] {
		count, err := strconv.ParseInt(row[3], 10, 64)
		must(t, err)
		want[row[0]] = append(want[row[0]], Topic{row[1], row[2], count})
	}
	for name, topics := range want {
		slices.SortFunc(topics, func(a, b Topic) int { return strings.Compare(a.Name, b.Name) })
		bare := filepath.Join(t.TempDir(), "no metadata")
		must(t, errors.Join(os.CopyFS(bare, os.DirFS(filepath.Join(root, name))), os.RemoveAll(filepath.Join(bare, metadataFile))))
		for _, path := range []string{filepath.Join(root, name), bare} {
			b, all, err := readAll(path)
			must(t, err)
			counts := map[string]int64{}
			for _, m := range all {
				if counts[m.Topic]++; m.Data[0] != 0 || m.Time.Before(b.Start) || m.Time.After(b.End) {
					t.Fatalf("%s: a message at %v starts with % x", path, m.Time, m.Data[:4])
				}
			}
			if !slices.Equal(b.Topics, topics) || len(b.Notes) > 0 || slices.ContainsFunc(topics, func(t Topic) bool { return t.Count != counts[t.Name] }) {
				t.Errorf("%s: topics %v, messages %v, notes %q; want %v", path, b.Topics, counts, b.Notes, topics)
			}
		}
	}
}

func TestEveryFormGivesTheMessagesInOrderHoweverTheyAreStored(t *testing.T) {
	want := flight(300, 900)
	byTopic := slices.Clone(want)
	slices.SortStableFunc(byTopic, func(a, b Message) int { return strings.Compare(b.Topic, a.Topic) })
	for _, stored := range [][]Message{want, byTopic} {
		for name, file := range everyForm(t, stored) {
			b, got, err := readAll(saved(t, name, file))
			if err != nil || !reflect.DeepEqual(got, want) || len(b.Notes) > 0 || !b.Start.Equal(want[0].Time) || !b.End.Equal(want[299].Time) {
				t.Errorf("%s: %d messages, %+v, %v", name, len(got), b, err)
			}
		}
	}
}

func TestACutBagGivesEverythingBeforeTheCut(t *testing.T) {
	all := flight(800, 1500)
	for name, file := range everyForm(t, all) {
		for _, share := range []float64{0.15, 0.5, 0.93} {
			kept := file[:int(share*float64(len(file)))]
			b, got, err := readAll(saved(t, name, kept))
			must(t, err)
			// A packed stream is good to its last whole block of up to 128 KiB.
			least := int(share*800) - 6
			if name != "loose.mcap" && name != "plain.mcap" && name != "plain.db3" {
				least -= 128 << 10 / 1500
			}
			if len(got) < least || !reflect.DeepEqual(got, all[:len(got)]) || b.Topics[0].Count+b.Topics[1].Count != int64(len(got)) ||
				!slices.Equal(b.Notes, []string{name + ": " + errCut.Error()}) {
				t.Errorf("%s cut at %v: %d messages of at least %d, %v, %q", name, share, len(got), least, b.Topics, b.Notes)
			}
		}
	}
}

func TestZerosInPlaceOfTheLostEndAreACut(t *testing.T) {
	all := flight(200, 100)
	for _, name := range []string{"loose.mcap", "plain.db3"} {
		file := everyForm(t, all)[name]
		clear(file[len(file)/2:])
		b, got, err := readAll(saved(t, name, file))
		if err != nil || len(got) < 80 || !reflect.DeepEqual(got[:80], all[:80]) || len(b.Notes) != 1 {
			t.Errorf("%s: %d messages, %+v, %v", name, len(got), b, err)
		}
	}
}

func TestAWriteAheadLogIsReadAndLeftAsItWas(t *testing.T) {
	all, live, left := flight(20, 100), t.TempDir(), t.TempDir()
	recordSQLite(t, filepath.Join(live, "x_0.db3"), "WAL", all)
	for _, name := range []string{"x_0.db3", "x_0.db3-wal"} {
		must(t, os.WriteFile(filepath.Join(left, name), load(t, filepath.Join(live, name)), 0o600))
	}
	_, got, err := readAll(left)
	entries, _ := os.ReadDir(left)
	if err != nil || !reflect.DeepEqual(got, all) || len(entries) != 2 || !bytes.Equal(load(t, left+"/x_0.db3"), load(t, live+"/x_0.db3")) {
		t.Errorf("%d messages, %v, %v", len(got), entries, err)
	}
}

func TestADamagedChunkCostsOnlyItself(t *testing.T) {
	all := flight(300, 50) // three chunks of 10 s
	file := everyForm(t, all)["indexed.mcap"]
	file[bytes.Index(file, all[150].Data[8:30])+3] ^= 1
	b, got, err := readAll(saved(t, "x.mcap", file))
	if err != nil || !reflect.DeepEqual(got, slices.Concat(all[:100], all[200:])) || len(b.Notes) != 1 {
		t.Errorf("%d messages, %+v, %v", len(got), b, err)
	}
}

func TestSplitFilesAreReadOnceInOrderAndMissingOnesNamed(t *testing.T) {
	all, dir := flight(30, 20), t.TempDir()
	recordMCAP(t, filepath.Join(dir, "x_9.mcap"), all[:10])
	packed := zstdOf(t, bytes.NewReader(load(t, recordMCAP(t, filepath.Join(dir, "x_10.mcap"), all[10:]))))
	for name, data := range map[string]string{
		"x_10.mcap.zstd": string(packed), "x_11.mcap": "",
		metadataFile: "\ufeffrosbag2_bagfile_information:\r\n  relative_file_paths: [x/x_8.mcap, x/x_9.mcap, x/x_10.mcap.zstd]\r\n",
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(data), 0o600))
	}
	b, got, err := readAll(filepath.Join(dir, metadataFile))
	if err != nil || !reflect.DeepEqual(got, all) || !slices.Equal(b.Notes, []string{"x_8.mcap: listed in metadata.yaml, but missing", "x_11.mcap: the file is empty"}) {
		t.Errorf("%d messages, %+v, %v", len(got), b, err)
	}
}

func TestWhatIsNotABagIsNamed(t *testing.T) {
	view := filepath.Join(t.TempDir(), "view.db3")
	_, err := recordSQLite(t, view, "MEMORY", nil).Exec(`DROP TABLE messages; CREATE VIEW messages AS
		WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n+1 FROM r) SELECT 1 AS topic_id, n AS timestamp, x'00' AS data FROM r`)
	must(t, err)
	for want, path := range map[string]string{
		"no .mcap or .db3 file": t.TempDir(),
		"not an MCAP or SQLite": saved(t, "x.mcap", []byte("speed,altitude\n1,2\n3,4\n")),
		"ROS 1":                 saved(t, "x.bag", []byte("#ROSBAG V2.0\n")),
		"before its list":       saved(t, "x.db3", []byte(sqliteMagic)),
		"lacks the table":       view,
	} {
		if _, _, err := readAll(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// zeros is a zstd frame of so many zero bytes, in run-length blocks of 128 KiB.
func zeros(n int) []byte {
	return slices.Concat([]byte(zstdMagic+"\x00\x38"), bytes.Repeat([]byte{0x02, 0x00, 0x10, 0}, n>>17), []byte{0x01, 0, 0})
}

func TestCompressedBombsAreRefused(t *testing.T) {
	bomb, hugeRecord := zeros(64<<30), appendFields(append(unindexed(), 0x80), uint64(1<<50))
	for want, file := range map[string][]byte{
		"a chunk unpacks to 65536 MiB": slices.Concat(unindexed(), chunkOf("zstd", 64<<30, 0, bomb)),
		"more than the 1000 bytes":     slices.Concat(unindexed(), chunkOf("zstd", 1000, 0, bomb)),
		"a message is longer":          slices.Concat(unindexed(), recordsOf([]Message{{"/a", time.Unix(1, 0), bomb}})),
		"1000 times its size":          slices.Concat(zstdOf(t, bytes.NewReader(hugeRecord)), zeros(4<<30)),
	} {
		if _, _, err := readAll(saved(t, "x.mcap", file)); !errors.Is(err, ErrLimit) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMemoryDoesNotGrowWithTheBag(t *testing.T) {
	allocated := func(count int) uint64 {
		path := recordMCAP(t, filepath.Join(t.TempDir(), "bag"), flight(count, 20_000))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		b, err := Open(t.Context(), path)
		must(t, err)
		for _, err := range b.Messages(t.Context(), "/a", "/b") {
			must(t, err)
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if short, long := allocated(200), allocated(2000); long > short+4<<20 {
		t.Errorf("4 MB took %d bytes, and 40 MB took %d", short, long)
	}
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	dir, bags := t.TempDir(), 0
	rapid.Check(t, func(t *rapid.T) {
		var want []Message
		at := time.Unix(0, rapid.Int64Range(1, 1<<62).Draw(t, "start"))
		for range rapid.IntRange(0, 20).Draw(t, "messages") {
			at = at.Add(time.Duration(rapid.Int64Range(0, 2e10).Draw(t, "gap")))
			want = append(want, Message{rapid.StringN(1, 2, -1).Draw(t, "topic"), at, append([]byte{0}, rapid.SliceOf(rapid.Byte()).Draw(t, "data")...)})
		}
		bags++
		b, got, err := readAll(recordMCAP(t, filepath.Join(dir, strconv.Itoa(bags)), want))
		if err != nil || !reflect.DeepEqual(got, want) || len(b.Notes) > 0 || b.Metadata["notes"]["pilot"] != "none" {
			t.Fatalf("%v, %+v, %v", got, b, err)
		}
	})
}

func TestARecordingIsNeverReplaced(t *testing.T) {
	for _, name := range []string{"bag", "bag.mcap"} {
		if _, err := Create(recordMCAP(t, filepath.Join(t.TempDir(), name), nil)); err == nil {
			t.Errorf("%s was replaced", name)
		}
	}
}

func FuzzBag(f *testing.F) {
	for _, file := range everyForm(f, flight(3, 600)) {
		f.Add(file)
		f.Add(file[:len(file)*9/10])
	}
	path := filepath.Join(f.TempDir(), "x")
	f.Fuzz(func(t *testing.T, file []byte) {
		must(t, os.WriteFile(path, file, 0o600))
		b, all, _ := readAll(path)
		for _, m := range all {
			if !slices.ContainsFunc(b.Topics, func(t Topic) bool { return t.Name == m.Topic }) {
				t.Errorf("a message on the unlisted topic %q", m.Topic)
			}
		}
	})
}

func TestAFileCutInItsFirstPackedBlockClaimsNothingRead(t *testing.T) {
	packed := load(t, shared.Path(t, "data/bags/zstd_file_mcap/part_0.mcap.zstd"))
	if _, _, err := readAll(saved(t, "cut.mcap.zstd", packed[:len(packed)/2])); !errors.Is(err, errCutAtStart) {
		t.Errorf("got %v", err)
	}
}
