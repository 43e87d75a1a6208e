package param

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Limits on a parameter file. Entries and bytes are counted with aliases expanded.
const (
	MaxFileBytes = 1 << 20
	maxDepth     = 32
	maxEntries   = 100_000
	maxNameBytes = 1024
)

const sectionKey = "ros__parameters"

// Setting is one value given to a parameter.
type Setting struct {
	// Node is the full name or pattern of the file's section; "" for an override.
	Node string
	// Name is dotted, in the letter case in which it was written.
	Name string
	// Value from a file is nil, a string or a []string: the text as written,
	// since it is the declaration that says what type is meant.
	Value any
	File  string
	Line  int
}

// addressed reports whether the setting is for one node by name.
func (s Setting) addressed() bool { return s.Node != "" && !strings.HasSuffix(s.Node, "*") }

// blame adds the setting's place to an error.
func (s Setting) blame(err error) error {
	if err == nil || s.File == "" {
		return err
	}
	return fmt.Errorf("%s:%d: %w", s.File, s.Line, err)
}

// Parse reads the text of a ROS 2 parameter file, in order. The file's name is
// for messages.
func Parse(file string, text []byte) ([]Setting, error) {
	if len(text) > MaxFileBytes {
		return nil, fmt.Errorf("%s: a parameter file may have at most %d bytes", file, MaxFileBytes)
	}
	if len(bytes.TrimSpace(text)) == 0 {
		// Flying on default limits is no answer to a save that failed.
		return nil, fmt.Errorf("%s: the parameter file is empty", file)
	}
	p := parser{file: file}
	for in := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := in.Decode(&document); errors.Is(err, io.EOF) {
			return p.settings, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w (a parameter file is YAML, indented with plain spaces and no tabs)", file, err)
		}
		if err := p.sections(document.Content[0], "/", 0); err != nil {
			return nil, err
		}
	}
}

// ParseValue reads the value in -p name:=value. What is not a YAML scalar or
// list of them is text.
func ParseValue(text string) any {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) == nil && len(document.Content) == 1 && document.Content[0].Style != 0 {
		if value, err := new(parser).value(document.Content[0]); err == nil {
			return value
		}
	}
	return text
}

type parser struct {
	file               string
	settings           []Setting
	entries, listBytes int
}

func (p *parser) errorf(at *yaml.Node, format string, args ...any) error {
	return Setting{File: p.file, Line: at.Line}.blame(fmt.Errorf(format, args...))
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func (p *parser) count(at *yaml.Node, entries int) error {
	if p.entries += entries; p.entries > maxEntries {
		return p.errorf(at, "a parameter file may have at most %d entries", maxEntries)
	}
	return nil
}

// each visits a mapping's entries: first those that << merges in, so that the
// mapping's own override them.
func (p *parser) each(mapping *yaml.Node, depth int, visit func(key, value *yaml.Node) error) error {
	if depth > maxDepth {
		return p.errorf(mapping, "a parameter file may nest at most %d deep", maxDepth)
	}
	if err := p.count(mapping, 1+len(mapping.Content)/2); err != nil {
		return err
	}
	for _, merging := range []bool{true, false} {
		for i := 0; i < len(mapping.Content); i += 2 {
			key, value := resolve(mapping.Content[i]), resolve(mapping.Content[i+1])
			var err error
			switch {
			case merging != (key.Tag == "!!merge"):
			case merging && value.Kind == yaml.MappingNode:
				err = p.each(value, depth+1, visit)
			case merging:
				err = p.errorf(key, "<< takes one mapping")
			case key.Kind != yaml.ScalarNode || key.Value == "" || len(key.Value) > maxNameBytes/8:
				err = p.errorf(key, "a name must be text of 1 to %d bytes", maxNameBytes/8)
			default:
				err = visit(key, value)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// sections walks namespaces and node names down to each ros__parameters.
func (p *parser) sections(n *yaml.Node, node string, depth int) error {
	if n.Tag == "!!null" {
		return nil
	}
	if n.Kind != yaml.MappingNode {
		return p.errorf(n, "%s is not under a node's name and then %q (two underscores), as in\n/**:\n  %s:\n    use_sim_time: true", node, sectionKey, sectionKey)
	}
	return p.each(n, depth, func(key, value *yaml.Node) error {
		switch {
		case !strings.EqualFold(key.Value, sectionKey):
			return p.sections(value, path.Join(node, key.Value), depth+1)
		case node == "/":
			return p.errorf(key, "%s must be under a node's name, or under /** for every node", sectionKey)
		case value.Kind != yaml.MappingNode && value.Tag != "!!null":
			return p.errorf(key, "%s must hold lines of the form name: value", sectionKey)
		}
		return p.parameters(value, node, "", depth+1)
	})
}

func (p *parser) parameters(mapping *yaml.Node, node, prefix string, depth int) error {
	return p.each(mapping, depth, func(key, n *yaml.Node) error {
		if len(node)+len(prefix) > maxNameBytes {
			return p.errorf(key, "a name with its node's may have at most %d bytes", maxNameBytes)
		}
		if n.Kind == yaml.MappingNode {
			return p.parameters(n, node, prefix+key.Value+".", depth+1)
		}
		value, err := p.value(n)
		p.settings = append(p.settings, Setting{node, prefix + key.Value, value, p.file, key.Line})
		return err
	})
}

func (p *parser) value(n *yaml.Node) (any, error) {
	switch {
	case n.Tag == "!!null":
		return nil, nil
	case n.Kind == yaml.ScalarNode:
		return n.Value, nil
	case n.Kind != yaml.SequenceNode:
		return nil, p.errorf(n, "a value must be a number, text or a list")
	}
	list := make([]string, len(n.Content))
	for i, element := range n.Content {
		if element = resolve(element); element.Kind != yaml.ScalarNode {
			return nil, p.errorf(element, "a list may hold only numbers or text")
		}
		list[i] = element.Value
		if p.listBytes += len(element.Value); p.listBytes > MaxFileBytes {
			return nil, p.errorf(n, "a parameter file's lists may hold at most %d bytes", MaxFileBytes)
		}
	}
	return list, p.count(n, len(list))
}
