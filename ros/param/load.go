package param

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"github.com/spf13/viper"
)

// load layers the files and the overrides in viper, as a Setting for each
// dotted name.
func load(format *fileFormat, files []string, overrides map[string]any) (*viper.Viper, error) {
	// A dot is part of a ROS name, so viper must not split at it.
	v := viper.NewWithOptions(viper.KeyDelimiter("\x00"), viper.WithDecoderRegistry(format))
	v.SetConfigType("yaml")
	for _, name := range files {
		text, err := readFile(name)
		if err != nil {
			return nil, err
		}
		if format.file = name; v.MergeConfig(bytes.NewReader(text)) != nil {
			return nil, format.err
		}
	}
	override(v, "", overrides)
	return v, nil
}

// readFile reads enough for Parse to tell that a file is too long.
func readFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("parameter file: %w", err)
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
}

func override(v *viper.Viper, prefix string, values map[string]any) {
	for name, value := range values {
		if inner, ok := value.(map[string]any); ok {
			override(v, prefix+name+".", inner)
		} else {
			v.Set(prefix+name, Setting{Name: prefix + name, Value: value})
		}
	}
}

// fileFormat is viper's decoder for what a ROS parameter file gives one node.
// Viper's own YAML decoder would fold the case of node names and lose the
// order of the sections.
type fileFormat struct {
	node, file string
	err        error // as it was before viper reworded it
	// misses are settings that were probably meant for the node.
	misses []Setting
}

func (f *fileFormat) Decoder(string) (viper.Decoder, error) { return f, nil }

// Decode lets a section that names the node win over one with a wildcard.
func (f *fileFormat) Decode(text []byte, into map[string]any) error {
	var settings []Setting
	settings, f.err = Parse(f.file, text)
	for _, s := range settings {
		key := strings.ToLower(s.Name)
		switch old, _ := into[key].(Setting); {
		case !matches(s.Node, f.node):
			if nearlyMatches(s.Node, f.node) {
				f.misses = append(f.misses, s)
			}
		case s.addressed() || !old.addressed():
			into[key] = s
		}
	}
	return f.err
}

// nearlyMatches reports whether a pattern mistypes the node's name, or leaves
// out its namespace.
func nearlyMatches(pattern, node string) bool {
	written, name := path.Base(pattern), path.Base(node)
	if written == name {
		return path.Dir(pattern) == "/"
	}
	return nearest(strings.ToLower(written), []string{name}) != ""
}

// matches reports whether a node's full name fits a pattern in which * stands
// for one part and ** for any number.
func matches(pattern, node string) bool {
	parts := strings.Split(node, "/")
	// reached[i] is whether the pattern so far can cover the first i parts.
	reached := make([]bool, len(parts)+1)
	reached[0] = true
	for want := range strings.SplitSeq(path.Clean(pattern), "/") {
		next := make([]bool, len(reached))
		for i := range reached {
			if want == "**" {
				next[i] = reached[i] || i > 0 && next[i-1]
			} else {
				next[i] = i > 0 && reached[i-1] && (want == "*" || want == parts[i-1])
			}
		}
		reached = next
	}
	return reached[len(parts)]
}
