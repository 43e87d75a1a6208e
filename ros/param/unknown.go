package param

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"
)

// CheckNames refuses the names given to the node that it has not declared,
// except those in known, which other nodes or unused plugins have.
//
// A file's section for /** may also be meant for other packages' nodes. There
// a name is refused only if it looks like one of ours. Whatever is passed over
// although it may have been meant for this node draws a warning.
func (s *Set) CheckNames(known []Spec) (warnings []string, err error) {
	all := union(slices.Clone(s.specs), known)
	names := Names(all)
	var ignored []string
	var refusals []error
	for _, key := range slices.Sorted(slices.Values(s.given.AllKeys())) {
		given := s.given.Get(key).(Setting)
		spec, isKnown := Find(all, key)
		switch {
		case isKnown:
			if value, err := spec.convert(given.Value); given.addressed() && s.Value(key) == nil && (err != nil || !reflect.DeepEqual(value.Interface(), spec.Default)) {
				ignored = append(ignored, given.Name)
			}
		case strings.HasPrefix(key, "qos_overrides.") || key == "start_type_description_service":
			// rclcpp's own, which launch files and dumps carry.
		case given.Node != "" && !given.addressed() && nearest(key, names) == "" && len(siblings(key, names)) == 0:
			ignored = append(ignored, given.Name)
		case len(refusals) < maxRefusals:
			refusals = append(refusals, given.blame(unknown(given.Name, names)))
		}
	}
	if len(ignored) > 0 {
		warnings = append(warnings, fmt.Sprintf("ignoring parameters that this node does not use: %.500s", strings.Join(ignored, ", ")))
	}
	if i := slices.IndexFunc(s.files.misses, func(miss Setting) bool { return s.Value(miss.Name) != nil }); i >= 0 {
		miss, node := s.files.misses[i], s.files.node
		warnings = append(warnings, fmt.Sprintf("%s:%d: the section for %s does not apply to %s: write /**/%s for that name in any namespace",
			miss.File, miss.Line, miss.Node, node, path.Base(node)))
	}
	return warnings, errors.Join(refusals...)
}

const maxRefusals = 5

// CheckSections is for a program that runs all the nodes itself, by these names
// and in no namespace. It refuses a section that reaches none of them, yet sets
// one of their parameters. Other packages' sections pass.
func CheckSections(files, nodes []string, known []Spec) error {
	for _, file := range files {
		text, err := readFile(file)
		if err != nil {
			return err
		}
		settings, err := Parse(file, text)
		if err != nil {
			return err
		}
		for _, s := range settings {
			if _, ours := Find(known, strings.ToLower(s.Name)); !ours || slices.ContainsFunc(nodes, func(n string) bool { return matches(s.Node, "/"+n) }) {
				continue
			}
			// Another package may have a plain name, such as use_sim_time, too.
			if strings.Contains(s.Name, ".") || nearest(strings.ToLower(path.Base(s.Node)), nodes) != "" {
				return s.blame(fmt.Errorf("%s would be ignored, as no node here is named %s: put it under /**, or under /**/ and one of %s",
					s.Name, s.Node, strings.Join(nodes, ", ")))
			}
		}
	}
	return nil
}

// unknown names a mistyped parameter and what is allowed in its place.
func unknown(name string, allowed []string) error {
	hint := ""
	if near := nearest(strings.ToLower(name), allowed); near != "" {
		hint = " (did you mean " + near + "?)"
	}
	options := siblings(strings.ToLower(name), allowed)
	if len(options) == 0 {
		for _, other := range allowed {
			if group, _, nested := strings.Cut(other, "."); nested {
				other = group + ".*"
			}
			options = append(options, other)
		}
	}
	slices.Sort(options)
	return fmt.Errorf("unknown parameter %.80q%s: allowed are %s", name, hint, strings.Join(slices.Compact(options), ", "))
}

// siblings are the names in the same top-level group.
func siblings(name string, names []string) []string {
	group, _, _ := strings.Cut(name, ".")
	return slices.DeleteFunc(slices.Clone(names), func(other string) bool { return !strings.HasPrefix(other, group+".") })
}

// nearest is the name that was probably meant, or "": one that differs by a
// slip of the finger, by its unit, or by its group.
func nearest(name string, names []string) string {
	best, least := "", 1+min(2, len(name)/5)
	for _, other := range names {
		if max(len(name)-len(other), len(other)-len(name)) < least {
			if d := editDistance(name, other); d < least {
				best, least = other, d
			}
		}
	}
	for _, other := range names {
		unitless := other[:max(0, strings.LastIndex(other, "_"))]
		if best == "" && (strings.Contains(name, ".") && name == unitless || strings.Contains(name, "_") && strings.HasSuffix(other, "."+name)) {
			best = other
		}
	}
	return best
}

// editDistance is Levenshtein's.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
