package param

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// CheckNames refuses the names given to the node that it has not declared,
// except those in known, which other nodes have.
//
// A file's section for /** may also be meant for other packages' nodes. There
// a name is refused only if it looks like one of ours, and otherwise
// draws a warning, as does a section that seems to have missed the node.
func (s *Set) CheckNames(known []Spec) (warnings []string, err error) {
	var ignored []string
	own := Names(s.specs)
	all := Names(union(slices.Clone(s.specs), known))
	keys := s.given.AllKeys()
	slices.Sort(keys)
	refused := 0
	for _, key := range keys {
		given, allowed := s.given.Get(key).(Setting), all
		if given.addressed() {
			allowed = own
		}
		switch {
		case slices.ContainsFunc(allowed, func(name string) bool { return strings.EqualFold(name, key) }):
		case strings.HasPrefix(key, "qos_overrides.") || key == "start_type_description_service":
			// rclcpp's own, which launch files and dumps carry.
		case given.Node != "" && !given.addressed() && nearest(key, all) == "" && len(siblings(key, all)) == 0:
			ignored = append(ignored, given.Name)
		default:
			err = errors.Join(err, given.blame(unknown(given.Name, allowed)))
			if refused++; refused == maxRefusals {
				return nil, err
			}
		}
	}
	if len(ignored) > 0 {
		warnings = append(warnings, fmt.Sprintf("ignoring parameters that no Harrier node has: %.500s", strings.Join(ignored, ", ")))
	}
	for _, miss := range s.files.misses {
		if _, ok := Find(s.specs, miss.Name); ok {
			return append(warnings, miss.blame(fmt.Errorf("the section for %s does not apply to %s: write /**/%s for that name in any namespace",
				miss.Node, s.files.node, path.Base(s.files.node))).Error()), err
		}
	}
	return warnings, err
}

const maxRefusals = 5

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
