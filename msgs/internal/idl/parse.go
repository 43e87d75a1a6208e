// Package idl reads ROS 2 interface definitions and writes Go for them.
package idl

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// primitive is a type that is not a message. The ids are those of
// type_description_interfaces/FieldType.
type primitive struct {
	goType     string
	id         int
	leastBytes int
}

var primitives = map[string]primitive{
	"int8": {"int8", 2, 1}, "uint8": {"uint8", 3, 1}, "char": {"uint8", 3, 1}, "byte": {"uint8", 16, 1},
	"int16": {"int16", 4, 2}, "uint16": {"uint16", 5, 2},
	"int32": {"int32", 6, 4}, "uint32": {"uint32", 7, 4},
	"int64": {"int64", 8, 8}, "uint64": {"uint64", 9, 8},
	"float32": {"float32", 10, 4}, "float64": {"float64", 11, 8},
	"bool": {"bool", 15, 1}, "string": {"string", 17, 4},
}

// shape says how many elements a field has. Its value is what FieldType adds
// to the element's id.
type shape int

const (
	single    shape = 0
	array     shape = 48
	bounded   shape = 96
	unbounded shape = 144
)

type field struct {
	name        string
	element     string // a primitive, or a message's full name
	shape       shape
	capacity    int
	stringBound int
	value       string // of a constant
	optional    bool   // marked @optional: an older writer's message ends before it
	doc         []string
}

type message struct {
	name              string // such as nav_msgs/msg/Odometry
	text              string // the definition without comments
	doc               []string
	fields, constants []field
}

// definitions holds messages by their full names.
type definitions map[string]*message

// load reads every PACKAGE/msg/NAME.msg and PACKAGE/srv/NAME.srv in a tree.
func load(tree fs.FS) (definitions, error) {
	all := definitions{}
	err := fs.WalkDir(tree, ".", func(file string, _ fs.DirEntry, err error) error {
		kind := strings.TrimPrefix(path.Ext(file), ".")
		if err != nil || kind != "msg" && kind != "srv" {
			return err
		}
		text, err := fs.ReadFile(tree, file)
		if err != nil {
			return err
		}
		name := path.Join(path.Base(path.Dir(path.Dir(file))), kind, strings.TrimSuffix(path.Base(file), "."+kind))
		if kind == "msg" {
			return all.parse(name, string(text))
		}
		request, response, found := strings.Cut("\n"+string(text), "\n---\n")
		if !found {
			return fmt.Errorf("%s: no --- between the request and the response", file)
		}
		if err := all.parse(name+"_Request", request); err != nil {
			return err
		}
		return all.parse(name+"_Response", response)
	})
	if err != nil {
		return nil, err
	}
	for _, m := range all {
		for _, f := range m.fields {
			if f.nested() && all[f.element] == nil {
				return nil, fmt.Errorf("%s: field %s has the undefined type %s", m.name, f.name, f.element)
			}
		}
	}
	return all, nil
}

var declaration = regexp.MustCompile(`^([\w/]+)(?:<=(\d+))?(\[(<=)?(\d*)\])?\s+(\w+)(?:\s*=\s*(.+)|\s+.+)?$`)

func (all definitions) parse(name, text string) error {
	m := &message{name: name}
	var doc []string
	for line := range strings.Lines(text) {
		code, comment, commented := strings.Cut(line, "#")
		code, comment = strings.TrimSpace(code), strings.TrimSpace(comment)
		optional := comment == "@optional"
		if commented && !optional {
			doc = append(doc, comment)
		}
		if code == "" {
			continue
		}
		f, err := parseField(code, path.Dir(path.Dir(name)))
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if m.text == "" {
			m.doc, doc = doc, nil
		}
		f.optional, f.doc, doc = optional, doc, nil
		m.text += code + "\n"
		if f.value != "" {
			m.constants = append(m.constants, f)
		} else {
			m.fields = append(m.fields, f)
		}
	}
	all[name] = m
	return nil
}

func parseField(code, pkg string) (field, error) {
	part := declaration.FindStringSubmatch(code)
	if part == nil {
		return field{}, fmt.Errorf("%q is neither a field nor a constant", code)
	}
	f := field{element: part[1], name: part[6], value: part[7]}
	f.stringBound, _ = strconv.Atoi(part[2]) // absent is 0
	f.capacity, _ = strconv.Atoi(part[5])
	switch {
	case part[4] != "":
		f.shape = bounded
	case part[5] != "":
		f.shape = array
	case part[3] != "":
		f.shape = unbounded
	}
	if f.nested() {
		if other, _, qualified := strings.Cut(f.element, "/"); qualified {
			pkg = other
		}
		f.element = path.Join(pkg, "msg", path.Base(f.element))
	}
	return f, nil
}

func (f field) nested() bool {
	_, ok := primitives[f.element]
	return !ok
}

// uses lists, in order, the messages inside m at any depth.
func (all definitions) uses(m *message) []string {
	found := map[string]bool{}
	var visit func(*message)
	visit = func(m *message) {
		for _, f := range m.fields {
			if f.nested() && !found[f.element] {
				found[f.element] = true
				visit(all[f.element])
			}
		}
	}
	visit(m)
	return slices.Sorted(maps.Keys(found))
}

// leastBytes is the fewest bytes that an element can take on the wire.
func (all definitions) leastBytes(element string) int {
	if p, ok := primitives[element]; ok {
		return p.leastBytes
	}
	total := 0
	for _, f := range all[element].fields {
		switch {
		case f.optional:
		case f.shape == single:
			total += all.leastBytes(f.element)
		case f.shape == array:
			total += f.capacity * all.leastBytes(f.element)
		default:
			total += 4
		}
	}
	return max(total, 1)
}
