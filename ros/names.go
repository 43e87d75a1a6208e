package ros

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

// Remap is the rule From:=To. Both may be relative, absolute or start with ~.
type Remap struct{ From, To string }

const nameRule = "letters, digits and underscores, not starting with a digit"

// longestName is rmw's limit, which leaves room for DDS's prefixes.
const longestName = 247

var token = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func validPath(absolute string) bool {
	for part := range strings.SplitSeq(absolute[1:], "/") {
		if !token.MatchString(part) {
			return false
		}
	}
	return len(absolute) <= longestName
}

func checkNodeName(name, namespace string) error {
	if !token.MatchString(name) {
		return fmt.Errorf("%q is not a node name: use %s", name, nameRule)
	}
	if namespace != "/" && !validPath(namespace) {
		return fmt.Errorf("%q is not a namespace: between slashes use %s", namespace, nameRule)
	}
	return nil
}

func (n *Node) expand(name string) string {
	switch {
	case strings.HasPrefix(name, "/"):
		return name
	case name == "~" || strings.HasPrefix(name, "~/"):
		return n.FullName() + name[1:]
	}
	return strings.TrimSuffix(n.namespace, "/") + "/" + name
}

// Resolve gives the absolute name that a topic or service has for this node,
// after remapping.
func (n *Node) Resolve(name string) string {
	name = n.expand(name)
	for _, r := range n.remaps {
		if n.expand(r.From) == name {
			return path.Clean(n.expand(r.To))
		}
	}
	return name
}

// endpoint makes one end of a topic or service under its resolved name.
func (n *Node) endpoint(name string, create func(resolved string) error) {
	name = n.Resolve(name)
	if !validPath(name) {
		n.fail(name, fmt.Errorf("not a ROS name: between slashes use %s, and at most %d in all", nameRule, longestName))
	} else if err := create(name); err != nil {
		n.fail(name, err)
	}
}
