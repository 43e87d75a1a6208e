package bag

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const sqliteMagic = "SQLite format 3\x00"

// sqliteFile is a .db3 file. Nothing beside the original is ever written.
type sqliteFile struct {
	db   *sql.DB
	path string
	size int64
	// scratch is the folder of an unpacked or recovered copy, or "".
	scratch string
	note    func(error)
	names   map[int64]string
	// broken is whether SQLite cannot reach all the messages.
	broken bool
}

func openSQLite(ctx context.Context, in *source, note func(error)) (storage, error) {
	f := &sqliteFile{path: in.file.Name(), size: in.size, note: note}
	// A recorder that lost power leaves its last messages in a write-ahead log,
	// and SQLite reads one only by writing beside it.
	log, err := os.Stat(f.path + "-wal")
	logged, mode := err == nil && log.Size() > 0, "mode=ro&immutable=1"
	if logged || in.packed {
		if err := f.copyToScratch(ctx, in, logged); err != nil {
			return nil, errors.Join(err, f.close())
		}
		mode = "mode=rw"
	}
	absolute, err := filepath.Abs(f.path)
	if err == nil {
		// With writable_schema, SQLite opens a file that is shorter than it claims.
		address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: mode + "&_pragma=writable_schema(1)"}
		f.db, err = sql.Open("sqlite", address.String())
	}
	if err != nil {
		return nil, errors.Join(err, f.close())
	}
	return f, nil
}

func (f *sqliteFile) copyToScratch(ctx context.Context, in *source, withLog bool) (err error) {
	if f.scratch, err = os.MkdirTemp("", "harrier-bag-"); err != nil {
		return err
	}
	original := f.path
	f.path = filepath.Join(f.scratch, "bag.db3")
	if err = copyFile(ctx, f.path, in); isDamage(err) {
		f.note(err)
	} else if err != nil {
		return err
	}
	if !withLog {
		return nil
	}
	log, err := os.Open(original + "-wal")
	if err != nil {
		return err
	}
	defer log.Close()
	return copyFile(ctx, f.path+"-wal", log)
}

func copyFile(ctx context.Context, path string, from io.Reader) error {
	to, err := os.Create(path)
	if err != nil {
		return err
	}
	for err == nil {
		if _, err = io.CopyN(to, from, 16<<20); err == nil {
			err = ctx.Err()
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return errors.Join(err, to.Close())
}

func (f *sqliteFile) close() (err error) {
	if f.db != nil {
		err = f.db.Close()
	}
	return errors.Join(err, os.RemoveAll(f.scratch))
}

// each runs a query, and calls visit with each row in dst.
func (f *sqliteFile) each(ctx context.Context, query string, dst []any, visit func() error) error {
	rows, err := f.db.QueryContext(ctx, query)
	if err != nil {
		return explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dst...); err != nil {
			return errCut
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return explain(rows.Err())
}

// explain tells damage from SQLite's other errors.
func explain(err error) error {
	var failure *sqlite.Error
	if !errors.As(err, &failure) {
		return err
	}
	switch failure.Code() & 0xff {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return errCut
	case sqlite3.SQLITE_ERROR:
		return damage("not a rosbag2 database: " + err.Error())
	}
	return err
}

func (f *sqliteFile) survey(ctx context.Context) (*contents, error) {
	// A view of either name could run without end.
	var tables int
	err := f.each(ctx, "SELECT count(*) FROM pragma_table_list WHERE type = 'table' AND name IN ('topics', 'messages')", []any{&tables}, func() error { return nil })
	if err == nil && tables != 2 {
		err = damage("not a rosbag2 database: it lacks the table topics or messages")
	}
	c, byID := newContents(), map[int64]*Topic{}
	var id int64
	var name, messageType string
	if err == nil {
		err = f.each(ctx, "SELECT id, name, type FROM topics", []any{&id, &name, &messageType}, func() (err error) {
			byID[id], err = c.topic(name, messageType)
			return err
		})
	}
	if errors.Is(err, errCut) {
		return nil, damage("the file is damaged or cut off before its list of topics")
	} else if err != nil {
		return nil, err
	}
	f.names = map[int64]string{}
	for id, t := range byID {
		f.names[id] = t.Name
	}
	return c, f.count(ctx, c, byID)
}

// count counts the messages, and finds whether the file is broken.
func (f *sqliteFile) count(ctx context.Context, c *contents, byID map[int64]*Topic) error {
	add := func(r row) error {
		if r.length > MaxMessageBytes {
			return errLongMessage
		}
		if t := byID[r.topic]; t != nil {
			t.Count++
			c.cover(r.time, r.time)
		}
		return nil
	}
	pages, err := openPages(f.path)
	if err != nil {
		return err
	}
	defer pages.file.Close()
	if f.broken = pages.cut; !f.broken {
		var r row
		err := f.each(ctx, "SELECT topic_id, timestamp, length(data) FROM messages", []any{&r.topic, &r.time, &r.length}, func() error { return add(r) })
		if f.broken = errors.Is(err, errCut); !f.broken {
			return err
		}
	}
	f.note(errCut)
	for _, t := range c.topics {
		t.Count = 0
	}
	return pages.salvage(ctx, add)
}

func (f *sqliteFile) read(ctx context.Context, wanted []string, yield func(Message) error) error {
	u := unpacker{left: allowanceFor(f.size)}
	give := func(r row) error {
		if name, known := f.names[r.topic]; known && slices.Contains(wanted, name) {
			return deliver(Message{name, time.Unix(0, r.time), r.data}, &u, f.note, yield)
		}
		return nil
	}
	if f.broken {
		pages, err := openPages(f.path)
		if err != nil {
			return err
		}
		defer pages.file.Close()
		return pages.salvage(ctx, give)
	}
	var ids []string
	for id, name := range f.names {
		if slices.Contains(wanted, name) {
			ids = append(ids, strconv.FormatInt(id, 10))
		}
	}
	var r row
	query := fmt.Sprintf("SELECT topic_id, timestamp, data FROM messages WHERE topic_id IN (%s)", strings.Join(ids, ","))
	err := f.each(ctx, query, []any{&r.topic, &r.time, (*sql.RawBytes)(&r.data)}, func() error { return give(r) })
	if isDamage(err) {
		f.note(err)
		return nil
	}
	return err
}
